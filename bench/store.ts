// Fills a store with a month of mail, and times what the gateway and the pages ask of it.
// Usage: node dist/bench/store.js FOLDER [LOGGED]. A folder that was filled before is used as it is.
import { statSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../src/config/load-config.js";
import { Policy } from "../src/live-policy/live-policy.js";
import { storeFile } from "../src/store/sqlite.js";
import { openStore } from "../src/store/store.js";
import { DAY_MS } from "../src/time.js";
import { fillStore, HELD_ONE_IN, type Mail, message, pass, SPAN_MS } from "./month-of-mail.js";

const [dataDir = "data/bench-store", logged = "1000000"] = process.argv.slice(2);
const TIMED_MESSAGES = 20_000;

const config = loadConfig(undefined, { MAILWEIR_DATA_DIR: dataDir });
const store = await openStore(config);
const policy = new Policy(config, store);

async function cpuEach<T>(what: string, inputs: T[], work: (input: T, index: number) => unknown): Promise<void> {
  const before = process.cpuUsage();
  for (const [index, input] of inputs.entries()) await work(input, index);
  await store.log.flush();
  const { user, system } = process.cpuUsage(before);
  console.log(`${what.padEnd(44)} ${((user + system) / 1000 / inputs.length).toFixed(3)} ms CPU`);
}

async function time(what: string, query: () => Promise<unknown>): Promise<void> {
  const stall = monitorEventLoopDelay({ resolution: 1 });
  stall.enable();
  await sleep(5);
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const answer = await query();
  const [took, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  await sleep(5);
  stall.disable();
  const back = (answer as { searchedBackTo?: number } | undefined)?.searchedBackTo;
  const reach = back ? `, back ${((Date.now() - back) / DAY_MS).toFixed(1)} days` : "";
  const cost = `${((user + system) / 1000).toFixed(0)} ms CPU, mail waited ${(stall.max / 1e6).toFixed(0)} ms`;
  console.log(`${what.padEnd(44)} ${took.toFixed(0).padStart(4)} ms (${cost}${reach})`);
}

const { log, quarantine, counts } = store;
await fillStore(store, policy, Number(logged));
console.log(`${await quarantine.count()} held, ${(statSync(storeFile(config.dataDir)).size / 2 ** 20).toFixed(0)} MB`);

const month = { since: Date.now() - SPAN_MS };
const [old] = (await log.search({ until: month.since + 2 * DAY_MS, limit: 1 })).items;
const busy = ["busy@example.org"];
await time("held: first page", () => quarantine.list());
await time("held: count", () => quarantine.count());
await time("held: oldest page", () => quarantine.list({ cursor: old?.id }));
await time("held: a busy user's page", () => quarantine.list({ mailboxes: [...busy, "user7@example.org"] }));
await time("held: a quiet user's page", () =>
  quarantine.list({ mailboxes: ["user8@example.org", "user7@example.org"] }),
);
const many = Array.from({ length: 500 }, (_, n) => `user${n}@example.org`);
await time("held: a reviewer of 500 addresses, searching", () => quarantine.list({ mailboxes: many, search: "zebra" }));
await time("held: count of requests", () => quarantine.count({ releaseRequested: true }));
await time("held: requests for release", () => quarantine.list({ releaseRequested: true }));
await time("held: words that nothing has", () => quarantine.list({ search: "zebra" }));
await time("held: every mailbox", () => quarantine.mailboxes());
await time("log: first page", () => log.search());
await time("log: an old Message-ID", () => log.search({ search: old?.messageId }));
await time("log: an old queue ID", () => log.search({ search: old?.envelope.queueId }));
await time("log: a busy recipient", () => log.search({ search: busy[0] }));
await time("log: a user's own mail from one sender", () =>
  log.search({ mailboxes: busy, search: "news@sender0.example" }),
);
await time("log: words that nothing has", () => log.search({ search: "zebra" }));
await time("charts: a month by the hour", () => counts.byHour("verdict", month));
await time("charts: most targeted", () => counts.totals("target", month, 10));
await time("charts: risk histogram", () => counts.riskHistogram(month));
await time("preview of a threshold", () => policy.preview("", { "thresholds.phishing": 0.95 }));

const ordinary = (): Mail[] => Array.from({ length: TIMED_MESSAGES }, (_, n) => message(n, Date.now(), false));
await cpuEach("decide", ordinary(), (mail) => policy.decide(mail));
await cpuEach("decide and log", ordinary(), async (mail, index) => {
  await pass(store, policy, mail, Date.now());
  if (index % 250 === 0) await log.flush();
});
const risky = Array.from({ length: 500 }, (_, n) => message(n * HELD_ONE_IN, Date.now(), true));
await cpuEach("decide, hold and log", risky, (mail) => pass(store, policy, mail, Date.now()));
await store.close();
