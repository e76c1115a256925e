// Fills a store with a month of mail, runs the gateway on it, and times every page while mail flows. Linux only.
// Usage: node dist/bench/pages.js FOLDER [LOGGED] [NAME]. A folder that was filled before is used as it is, and with
// NAME only the pages are timed that match it.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../src/config/load-config.js";
import { createDeliver } from "../src/delivery/deliver.js";
import { clickLink } from "../src/edit/click-link.js";
import { installedPath } from "../src/installation.js";
import { Policy } from "../src/live-policy/live-policy.js";
import { fingerprintOf } from "../src/scan/fingerprint.js";
import { Passes } from "../src/store/access/passes.js";
import type { PassKind, Role } from "../src/store/access/tables.js";
import { openStore, type Store } from "../src/store/store.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../src/time.js";
import { fileOf, fillStore, HELD_ONE_IN, message, pass, SPAN_MS } from "./month-of-mail.js";

const [dataDir = "data/bench-store", logged = "1000000", only = ""] = process.argv.slice(2);
const ROUNDS = 20;
const MESSAGES_PER_SECOND = 20;
const PHISHING_ONE_IN = 10;
const TRIAL_ONE_IN = 50;
const CAMPAIGN_SIZES = [40, 1000];
const BUSY_USER = "busy@example.org";

/** Mail that was only monitored, each with a click, and one in a hundred marked. */
async function addTrialAndClicks({ log, clicks }: Store, count: number): Promise<void> {
  const enforced = { action: "quarantine", rule: "threshold" } as const;
  const passed = { verdict: "phishing", action: "deliver", rule: "monitor", enforced } as const;
  for (let n = 0, start = Date.now() - SPAN_MS; n < count; n++) {
    const { id = "", ...mail } = message(n * HELD_ONE_IN, start + (n * SPAN_MS) / count, true);
    const [recipient = "", target = ""] = [mail.envelope.recipients[0], mail.scan.assessment.links[0]?.target];
    const outcomes = [{ recipient, mailbox: recipient, ...passed }];
    log.add({ ...mail, id, raw: Buffer.alloc(4000), size: 4000, result: "accepted", outcomes });
    await clicks.record({ target, logId: id, recipient, client: "192.0.2.9", risk: 0.9, step: "continued" });
    if (n % 100 === 0) await log.label(id, "phishing");
  }
  await log.flush();
}

/** One message for each mailbox, from 20 senders, that passed as clean. Gives the newest one's ID. */
async function campaignOf(store: Store, policy: Policy, size: number): Promise<string> {
  const host = `payroll-${size}.example`;
  const newest = async () => (await store.log.search({ search: `link:${host}`, limit: 1 })).items[0]?.id;
  const fingerprint = fingerprintOf(
    randomBytes(99)
      .toString("base64")
      .replace(/[^a-z]/g, " "),
  );
  for (let n = 0, count = (await newest()) ? 0 : size; n < count; n++) {
    const at = Date.now() - HOUR_MS + n;
    const { scan, ...mail } = message(n + 1, at, false);
    const links = scan.assessment.links.slice(0, 1).map((link) => ({ ...link, target: `https://${host}/${n}` }));
    const from = { name: "Payroll", address: `pay${size}.${n % 20}@gmail.com` };
    const assessment = { ...scan.assessment, risk: 0.1, links };
    await pass(store, policy, { ...mail, scan: { ...scan, from, fingerprint, assessment } }, at);
  }
  return (await newest()) ?? "";
}

const filling = loadConfig(undefined, { MAILWEIR_DATA_DIR: dataDir });
const store = await openStore(filling);
const policy = new Policy(filling, store);
await fillStore(store, policy, Number(logged));
if ((await store.trial.count("quarantine", 0)) === 0) await addTrialAndClicks(store, Number(logged) / TRIAL_ONE_IN);
const campaigns: [string, string][] = [];
for (const size of CAMPAIGN_SIZES)
  campaigns.push([`campaign of ${size} messages`, `/campaigns/${await campaignOf(store, policy, size)}`]);
const [old] = (await store.log.search({ until: Date.now() - SPAN_MS + 2 * DAY_MS, limit: 1 })).items;
const [recent] = (await store.log.search({ verdict: "phishing", limit: 1 })).items;
const [held] = (await store.quarantine.list({ mailboxes: [BUSY_USER], limit: 1 })).items;
if (!old || !held) throw new Error(`${dataDir} holds too little mail`);

const configFile = join(dataDir, "pages.json");
const listen = "127.0.0.1:0";
const keepAll = { retention: { held: "3650d", log: "3650d" }, reports: { frequency: "never" } };
writeFileSync(
  configFile,
  JSON.stringify({
    dataDir: ".",
    maildir: "Maildir",
    smtp: { listen },
    web: { listen },
    dns: { enabled: false },
    ...keepAll,
  }),
);
const gateway = spawn(process.execPath, [installedPath("dist/src/cli/main.js"), "serve", "--config", configFile], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => gateway.kill());
const { smtp, web } = await new Promise<{ smtp: string; web: string }>((resolve) => {
  createInterface(gateway.stdout).on("line", (line) => line.includes('"listening"') && resolve(JSON.parse(line)));
});

const issue = (kind: PassKind, holder: string, role: Role): Promise<string> =>
  new Passes(store).issue(kind, { holder, role, origin: "benchmark" }, HOUR_MS);
const admin = { cookie: `mailweir-sign-in=${await issue("cookie", "admin", "admin")}` };
const user = { cookie: `mailweir-sign-in=${await issue("cookie", BUSY_USER, "user")}` };
const program = { authorization: `Bearer ${await issue("token", "benchmark", "admin")}` };
const click = clickLink(
  { url: "https://pay.odd.example/in", message: old.id },
  { publicUrl: web, key: await store.keys.secret("click") },
);
const csrf =
  /name="csrf" value="(.*?)"/.exec(await (await fetch(`${web}/check`, { headers: admin })).text())?.[1] ?? "";
const bands = {
  "thresholds.suspicious": "40",
  "thresholds.phishing": "95",
  "actions.suspicious": "rewrite",
  "actions.phishing": "quarantine",
};
const proposal = new URLSearchParams({ csrf, ...bands, userReleaseBelow: "90", monitorOnly: "false" });
console.log(`${await store.quarantine.count()} held`);
await store.close();

const samples = ["clean", "phishing"].map((name) =>
  readFileSync(installedPath("test-fixtures/samples", `${name}.eml`), "latin1").replace(/\r?\n/g, "\r\n"),
);
const SEARCHES = {
  "a link's host": "hxxps://links.sender0[.]example/1",
  "a domain": "sender0.example",
  "an old file's name": fileOf(50).name,
  "an old file's hash": fileOf(50).sha256,
  "a lure": "lure:crypto",
  "a user and a lure": `${BUSY_USER} lure:payment`,
  "a phrase": '"on its way"',
};
const PAGES: [name: string, path: string, headers?: Record<string, string>, body?: URLSearchParams | string][] = [
  ["overview, 7 days", "/overview"],
  ["overview, 30 days", "/overview?period=month"],
  ["quarantine", "/quarantine"],
  ["quarantine, oldest page", `/quarantine?cursor=${old.id}`],
  ["quarantine, words that nothing has", "/quarantine?search=zebra"],
  ["quarantine, a busy user", "/quarantine", user],
  ["held message", `/quarantine/${held.id}`, user],
  ["safe preview", `/quarantine/${held.id}/preview`, user],
  ["preferences", "/preferences", user],
  ["log", "/log"],
  ["log, an old Message-ID", `/log?search=${encodeURIComponent(old.messageId)}`],
  ["log, an old queue ID", `/log?search=${old.envelope.queueId}`],
  ["log, words that nothing has", "/log?search=zebra"],
  ...Object.entries(SEARCHES).flatMap(([name, search]) =>
    ["log", "quarantine"].map((list): [string, string] => [
      `${list}, ${name}`,
      `/${list}?${new URLSearchParams({ search })}`,
    ]),
  ),
  ["log, a target of the overview", `/log?counted=${new Date(old.at).toISOString()}&target=user7@example.org`],
  ["trial", "/trial"],
  ["trial, marked", "/trial?mark=phishing"],
  ["clicks of a user", "/clicks?search=user7@example.org"],
  ["clicks under a domain", "/clicks?search=sender0.example"],
  ["logged message", `/log/${old.id}`],
  ["campaigns", "/campaigns"],
  ["campaign of an old message", `/campaigns/${old.id}`],
  ["campaign of a new message", `/campaigns/${recent?.id}`],
  ...campaigns,
  ["reports", "/reports"],
  ["thresholds", "/settings"],
  ["thresholds of a user", `/settings?scope=${BUSY_USER}`],
  ["preview of a threshold", "/settings", admin, proposal],
  ["check a link", "/check", admin, new URLSearchParams({ csrf, url: "https://pay.odd.example/in" })],
  ["click page", click?.slice(web.length) ?? "", {}],
  ...["lists", "lists/people", "lists/feedback", "clicks", "access", "audit", "sign-in"].map(
    (path): [string, string] => [path, `/${path}`],
  ),
  ["API, quarantine", "/api/v1/quarantine", program],
  ["API, log", "/api/v1/log", program],
  ["API, scan", "/api/v1/scan", program, samples[1]],
];

const deliver = createDeliver(loadConfig(undefined, { MAILWEIR_RELAY_TO: smtp }));
const sent: Promise<number>[] = [];
const flow = setInterval(() => {
  const start = performance.now();
  const raw = Buffer.from(
    `X-Serial: ${Date.now()}\r\n${samples[Number(sent.length % PHISHING_ONE_IN === 0)]}`,
    "latin1",
  );
  sent.push(
    deliver({ sender: "news@sender1.example", recipients: ["user1@example.org"] }, raw).then(
      () => performance.now() - start,
    ),
  );
}, SECOND_MS / MESSAGES_PER_SECOND);

/** Of the gateway's main thread, which also handles the mail of the moment. Unlike wall time, it holds on a busy machine. */
const cpuMs = (): number => Number.parseInt(readFileSync(`/proc/${gateway.pid}/schedstat`, "latin1"), 10) / 1e6;
const at = (share: number, times: number[]): string =>
  (times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1] ?? 0).toFixed(0).padStart(8);

await sleep(3 * SECOND_MS);
console.log(`${"ms".padEnd(36)}  median slowest     CPU`);
for (const [name, path, headers = admin, body] of PAGES.filter(([name]) => new RegExp(only).test(name))) {
  const [wall, cpu]: [number[], number[]] = [[], []];
  let isCutShort = false;
  for (let round = 0; round < ROUNDS; round++) {
    const [start, used] = [performance.now(), cpuMs()];
    const response = await fetch(web + path, { headers, body, method: body ? "POST" : "GET", redirect: "manual" });
    isCutShort = (await response.text()).includes("Searched back to");
    if (response.status !== 200) throw new Error(`${path} gave ${response.status}`);
    wall.push(performance.now() - start);
    cpu.push(cpuMs() - used);
  }
  console.log(
    name.padEnd(36) + at(0.5, wall) + at(1, wall) + at(0.5, cpu) + (isCutShort ? "  goes on over further pages" : ""),
  );
}
clearInterval(flow);
const accepted = await Promise.all(sent);
console.log(`${accepted.length} messages accepted meanwhile`.padEnd(36) + at(0.5, accepted) + at(1, accepted));
const pids = [
  gateway.pid,
  ...readFileSync(`/proc/${gateway.pid}/task/${gateway.pid}/children`, "latin1").trim().split(" "),
];
// Pss counts the pages that the processes share, such as Node's own code, once.
for (const measure of ["Rss", "Pss"]) {
  const sizes = pids.map((pid) =>
    new RegExp(`^${measure}: +(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/smaps_rollup`, "latin1")),
  );
  console.log(
    `${measure} of the gateway and its children: ${sizes.map((size) => Number(size?.[1]) >> 10).join(" + ")} MB`,
  );
}
gateway.kill();
await once(gateway, "exit");
rmSync(join(dataDir, "Maildir"), { recursive: true });
