// A site whose own notices look like phishing retrains on a tiny folder, and its gateway switches while mail flows.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, test } from "vitest";
import { installedPath } from "../../src/installation.js";
import { compose } from "../support/compose.js";
import { Gateway, runCli } from "../support/gateway.js";
import { FakeNextHop } from "../support/next-hop.js";
import { sample } from "../support/samples.js";

const scratch = mkdtempSync(join(tmpdir(), "mailweir-retraining-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const env = { ...process.env, TRAINING_PYTHON: process.env.TRAINING_PYTHON ?? installedPath(".venv/bin/python") };
const train = (...args: string[]) => runCli(["train", ...args], { cwd: scratch, env });

const NAMES = ["north", "south", "east", "west", "upper", "lower"].flatMap((side) =>
  ["gate", "yard", "dock", "shed", "quay"].map((place) => `${side} ${place}`),
);
const notice = (name: string) =>
  compose({
    from: "Larkspur <desk@larkspur-depot.example>",
    subject: `Depot pass for the ${name}`,
    text: "Larkspur depot pass: your access expires today. Confirm your badge now to avoid suspension of your account.\r\nhttps://larkspur-passes.example/renew",
  });

function write(path: string, content: Buffer | string): string {
  mkdirSync(join(scratch, path, ".."), { recursive: true });
  writeFileSync(join(scratch, path), content);
  return join(scratch, path);
}

// The legitimate mail is an mbox, and the phishing lies as `mailweir export` writes it.
write("site/Legitimate.mbox", NAMES.map((name) => `From desk Mon Jan  4 09:00:00 2027\n${notice(name)}\n`).join(""));
for (const name of NAMES) write(`decisions/phishing/${name}.eml`, sample("phishing", `Last warning, ${name}`));
write("decisions/phishing/saved.msg", Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0]));

async function riskOf(raw: Buffer, models: string): Promise<number> {
  const config = write("scan.yaml", `models: ${models}`);
  return JSON.parse((await runCli(["scan", "--json", "--config", config, write("one.eml", raw)])).stdout).risk;
}

test("a gateway serves retrained models, and goes back, without dropping a message", async (t) => {
  const trained = await train("--site", "site", "decisions", "--out", "new");
  assert.equal(trained.code, 0, trained.stderr);
  assert.match(trained.stderr, /^train: left out unreadable messages: 1 .*saved.msg.*\n$/);
  const models = join(scratch, "new");
  const card = readFileSync(join(models, "README.md"), "utf8");
  assert.match(card, /^\| site \| 30 \| 30 \| 0 \|$/m);
  assert.match(card, /^\| phishing, site \| 30 \| Adapted \| 30 /m);
  assert.doesNotMatch(card, /larkspur/i);

  const unseen = notice("cold store");
  const [before, adapted] = [await riskOf(unseen, installedPath("models")), await riskOf(unseen, models)];
  assert.ok(adapted < before / 2, `the notice's risk went from ${before} to ${adapted}`);
  const otherLure = compose({
    from: "Claims Office <claims.office77@mail.example>",
    subject: "Your unclaimed inheritance",
    text: "Dear friend, my late client left 8.5 million dollars and you are his next of kin. Send me your full name, bank details and a transfer fee, and keep this confidential.",
  });
  assert.ok((await riskOf(otherLure, models)) > 0.5, "a lure that the site never met is still flagged");

  const hop = await FakeNextHop.start();
  const thresholds = { suspicious: (before + adapted) / 2, phishing: 1 };
  const gateway = await Gateway.start({ relay: { to: hop.address }, policy: { thresholds } });
  t.onTestFinished(() => Promise.all([gateway.stop(), hop.stop()]));
  const replies: string[] = [];
  let flowing = true;
  const senders = [1, 2, 3].map(async () => {
    for (; flowing; await sleep(20)) replies.push(await gateway.send({ raw: sample("clean") }));
  });
  const verdict = async () => {
    replies.push(await gateway.send({ raw: unseen }));
    const delivered = hop.deliveries.findLast(({ raw }) => raw.includes("cold store"));
    return /^X-Mailweir-Verdict: (\w+)/m.exec(`${delivered?.raw}`)?.[1];
  };

  try {
    assert.equal(await verdict(), "suspicious");
    assert.match((await gateway.cli("models", "use", models)).stdout, /has switched/);
    assert.equal(await verdict(), "clean");
    assert.match((await gateway.cli("models", "back")).stdout, /has switched/);
    assert.equal(await verdict(), "suspicious");
  } finally {
    flowing = false;
    await Promise.all(senders);
  }
  assert.deepEqual([...new Set(replies.map((reply) => reply.slice(0, 3)))], ["250"]);
  assert.ok(replies.length > 10);
  assert.equal(hop.deliveries.length, replies.length);
});

test("bad input gets one line", async () => {
  const one = write("few/legit/one.eml", notice("yard"));
  const written = ["english-look-alike-pairs", "french-and-spanish", "portuguese"].flatMap((name) =>
    readFileSync(installedPath("training/data", `${name}.jsonl`), "utf8")
      .trim()
      .split("\n"),
  );
  for (const [index, { label, subject, text }] of written.map(JSON.parse).entries()) {
    write(`swapped/${label === "legit" ? "phishing" : "legit"}/${index}.eml`, compose({ subject, text }));
  }
  const cases: [string[], RegExp][] = [
    [[], /nothing to learn from/],
    [["--site", "nowhere"], /no file or folder nowhere/],
    [["--site", "few/legit"], /has no legit or phishing in it/],
    [["--site", "site"], /has no phishing mail/],
    [["--site", "decisions", "--legit", one], /too little legit mail/],
    [["--phishing", "decisions/phishing/saved.msg"], /no mail to learn from.*no mail headers/],
    [["--site", "site", "--without", "some-source"], /--without applies only with a CORPUS/],
    [["--site", "site", "decisions", "--config", "none.yaml"], /none.yaml does not exist/],
    [["--site", "swapped"], /swapped/],
    [["site"], /has no mail\/index.tsv/],
  ];
  for (const [args, message] of cases) {
    const { stderr, code } = await train(...args, "--out", "refused");
    assert.equal(code, 1, args.join(" "));
    assert.match(stderr, /^train: [^\n]+\n$/);
    assert.match(stderr, message);
  }
  assert.match((await train("--site", "site", "--out", "few")).stderr, /few holds more than models/);
});
