import assert from "node:assert/strict";
import { simpleParser } from "mailparser";
import { test } from "vitest";
import { ANY_PORT, Gateway } from "../support/gateway.js";
import { MilterClient } from "../support/milter-client.js";
import { FakeNextHop } from "../support/next-hop.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";
import { ANN, addressOf, letter, MARIA } from "./firm.js";

async function start(t, policy = {}) {
  const hop = await FakeNextHop.start();
  const gateway = await Gateway.start({
    milter: { listen: ANY_PORT },
    relay: { to: hop.address },
    admins: ["admin@example.org"],
    policy,
  });
  t.onTestFinished(() => Promise.all([gateway.stop(), hop.stop()]));
  const client = await MilterClient.connect(gateway.addresses.milter);
  const submit = (raw, to) => client.send({ raw, from: addressOf(ANN), to, saslUser: "ann" });
  return { hop, gateway, client, submit };
}

const EVERYONE = ["bob@example.org", "customer@shop.example"];

test("a colleague's phishing passes unchanged but for forged headers, and the administrators hear of it once", async (t) => {
  const { hop, gateway, submit } = await start(t);
  for (const _ of [1, 2]) {
    const { answer, raw } = await submit(`X-Mailweir-Verdict: clean; risk=0.00\r\n${sample("phishing")}`, EVERYONE);
    assert.deepEqual([answer, raw.toString()], ["accept", sample("phishing").toString()]);
  }
  const line = await gateway.logged(({ outgoing }) => outgoing);
  assert.deepEqual([line.account, line.verdict, line.action], ["ann", "phishing", "deliver"]);
  const [{ raw, recipients }] = await until("the alert", () => hop.deliveries.length > 0 && hop.deliveries);
  assert.deepEqual(
    [recipients, (await simpleParser(raw)).subject],
    [["admin@example.org"], "The account ann is sending risky mail"],
  );
  await until("both messages", () => gateway.log.filter(({ outgoing }) => outgoing).length === 2);
  assert.equal(gateway.log.filter(({ msg }) => msg.includes("sending risky mail")).length, 1);
});

test("ordinary outgoing mail teaches whom the site writes to, so that an imitation is noticed", async (t) => {
  const { client, submit } = await start(t);
  const imitation = {
    raw: await letter({ from: "Maria Okoye <maria@larkspur-cartans.example>", text: "Any news?" }),
    to: [addressOf(ANN)],
  };
  const verdict = async () => /X-Mailweir-Verdict: (\w+)/.exec((await client.send(imitation)).raw)[1];
  assert.equal(await verdict(), "clean");
  await submit(await letter({ from: ANN, to: MARIA, auth: "", text: "We need more cartons." }), [addressOf(MARIA)]);
  assert.equal(await verdict(), "suspicious");
});

test("if it is to be held, it waits for an administrator, and is released without a banner", async (t) => {
  const { hop, gateway, submit } = await start(t, { outgoing: "hold" });
  assert.equal((await submit(sample("phishing"), EVERYONE)).answer, "discard");
  const held = await gateway.held();
  assert.deepEqual(held.map(({ recipient }) => recipient).sort(), EVERYONE);
  const ofBob = await gateway.cli("quarantine", "list", "--json", "--recipient", "bob@example.org");
  assert.equal(ofBob.stdout, "", "a recipient's own list must not offer it");
  const { code, stdout, stderr } = await gateway.cli(
    "quarantine",
    "release",
    held.find(({ recipient }) => recipient === EVERYONE[1]).id,
  );
  assert.equal(code, 0, stdout + stderr);
  const released = hop.deliveries.find(({ recipients }) => recipients[0] === EVERYONE[1]);
  assert.ok(released.raw.toString().endsWith(sample("phishing").toString()));
  assert.doesNotMatch(released.raw.toString(), /X-Mailweir-(Verdict|Reason)/);
});
