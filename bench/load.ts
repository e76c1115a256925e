// Measures the gateway's memory under a crowd of connections and large messages, and over a long run of small ones.
// It prints JSON, and exits with 1 if mail is not accepted, the memory passes 1 GB, or it keeps growing.
// Usage: npm run bench:load -- [crowd | steady [MESSAGES]]. Linux only.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Gateway } from "../tests/support/gateway.js";
import { FakeNextHop } from "../tests/support/next-hop.js";
import { sample } from "../tests/support/samples.js";
import { type Mail, mailOf, mixedMail, WARNED } from "./traffic/mail.js";
import { SETTINGS, Sender } from "./traffic/sender.js";

const [only, count = "100000"] = process.argv.slice(2);
const MB = 1_000_000;
const CONNECTIONS = { slow: 200, idle: 270, ordinary: 10, large: 20 };
const LARGE_BYTES = 25 * 2 ** 20;
/** Just what a connection may keep in memory, which is the worst case. */
const SLOW_BYTES = 120_000;
const MAX_MB = 1000;
/** From the second quarter of the long run to its last. Over 100,000 messages, that is 800 bytes for each. */
const MAX_GROWTH_MB = 40;
const MAX_ATTEMPTS = 5;
const SAMPLE_EVERY_MS = 100;

const failures: string[] = [];
let deferrals = 0;

/** The proportional set size of each process, the main one first. */
async function megabytesOf(gateway: Gateway): Promise<number[]> {
  const rollups = [gateway.process.pid, ...gateway.scanners()].map((pid) =>
    readFile(`/proc/${pid}/smaps_rollup`, "latin1").catch(() => ""),
  );
  return (await Promise.all(rollups)).map((text) => (Number(/^Pss: *(\d+)/m.exec(text)?.[1] ?? 0) * 1024) / MB);
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const quantile = (values: readonly number[], share: number): number =>
  Math.round(values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN);
const sendersOn = (gateway: Gateway, length: number): Sender[] =>
  Array.from({ length }, (_, n) => new Sender(gateway, n % 2 === 0 ? "proxy" : "milter"));

async function deliver(sender: Sender, mail: Mail, beforeEnd?: () => Promise<unknown>): Promise<void> {
  for (let attempt = 1; ; attempt++, deferrals++) {
    const { reply } = await sender.send(mail, beforeEnd);
    if (reply.startsWith("250")) return;
    if (attempt === MAX_ATTEMPTS) throw new Error(`${mail.from} got ${reply}`);
  }
}

/** Of each five, three are phishing and one of those is rewritten. One in three is all text, which must all be read. */
function largeMail(number: number): Mail {
  const kind = number % 5 < 2 ? "clean" : "phishing";
  const to = ["you@example.org", ...(number % 5 === 4 ? [WARNED] : [])];
  if (number % 3 > 0) return mailOf(`large${number}`, kind, to, LARGE_BYTES);
  const line = "The desks on the second floor move in February, and the lighting follows.";
  const text = Buffer.alloc(LARGE_BYTES, kind === "clean" ? `${line}\r\n` : `<p>${line}</p>\r\n`);
  return { from: `large${number}@sender.example`, to, raw: Buffer.concat([sample(kind), text, Buffer.from("\r\n")]) };
}

async function crowd(gateway: Gateway): Promise<object> {
  const large = Array.from({ length: CONNECTIONS.large }, (_, n) => largeMail(n));
  const atRestMb = Math.round(sum(await megabytesOf(gateway)));
  const idle = sendersOn(gateway, CONNECTIONS.idle);
  await Promise.all(idle.map((sender) => sender.connect()));

  let busy = true;
  let numbered = 0;
  const waits: number[] = [];
  const ordinary = sendersOn(gateway, CONNECTIONS.ordinary).map(async (sender) => {
    for (; busy; await sleep(100)) {
      const started = performance.now();
      await deliver(sender, mixedMail("crowd", numbered++, 0));
      waits.push(performance.now() - started);
    }
  });
  // Every large message is in before the first one ends, so that all twenty want memory at the same moment.
  let unfinished = large.length;
  const together = async (): Promise<void> => {
    for (unfinished--; unfinished > 0 && busy; ) await sleep(10);
  };
  const started = performance.now();
  const through = Promise.all(
    sendersOn(gateway, large.length).map((sender, n) => deliver(sender, large[n] as Mail, together)),
  ).then(() => Math.round((performance.now() - started) / 1000));
  const slow = sendersOn(gateway, CONNECTIONS.slow).map((sender, n) =>
    deliver(sender, mailOf(`slow${n}`, "clean", ["you@example.org"], SLOW_BYTES), () => through),
  );
  const all = Promise.all([through, ...slow]).finally(() => {
    busy = false;
  });

  let peak: number[] = [];
  const sampling = async (): Promise<void> => {
    for (; busy; await sleep(SAMPLE_EVERY_MS)) {
      const now = await megabytesOf(gateway);
      if (sum(now) > sum(peak)) peak = now;
    }
  };
  const [[largeThroughInS]] = await Promise.all([all, sampling(), ...ordinary]);
  await Promise.all(idle.map((sender) => deliver(sender, mixedMail("crowd", numbered++, 0))));
  if (sum(peak) >= MAX_MB) failures.push(`the crowd took ${Math.round(sum(peak))} MB`);
  const ordinaryMs = { median: quantile(waits, 0.5), p99: quantile(waits, 0.99), longest: quantile(waits, 1) };
  const memory = { atRestMb, peakMb: Math.round(sum(peak)), byProcess: peak.map(Math.round) };
  return { ...memory, largeThroughInS, ordinary: waits.length, ordinaryMs };
}

async function steady(gateway: Gateway): Promise<object> {
  const messages = Number(count);
  const samples: number[][] = [];
  let begun = 0;
  await Promise.all(
    sendersOn(gateway, CONNECTIONS.ordinary).map(async (sender) => {
      while (begun < messages) {
        const number = begun++;
        await deliver(sender, mixedMail("steady", number, 0));
        // Connections come and go too.
        if (number % 20 === 0) sender.close();
        if (number % Math.ceil(messages / 200) === 0) samples.push(await megabytesOf(gateway));
      }
    }),
  );
  const quarters = [0, 1, 2, 3].map((n) => samples.slice((samples.length * n) / 4, (samples.length * (n + 1)) / 4));
  const medians = (of: (sample: number[]) => number): number[] => quarters.map((part) => quantile(part.map(of), 0.5));
  const [, second = 0, , last = 0] = medians(sum);
  if (last - second > MAX_GROWTH_MB) failures.push(`memory grew by ${last - second} MB`);
  return {
    messages,
    mbByQuarter: medians(sum),
    mainProcess: medians(([main = 0]) => main),
    processes: medians(({ length }) => length),
  };
}

for (const run of [crowd, steady].filter(({ name }) => !only || name === only)) {
  const hop = await FakeNextHop.start();
  const gateway = await Gateway.start({ ...SETTINGS, relay: { to: hop.address } });
  const forget = setInterval(() => Object.assign(hop, { deliveries: [] }), SAMPLE_EVERY_MS).unref();
  deferrals = 0;
  try {
    const figures = await run(gateway);
    const unscanned = gateway.log.filter(({ reasons }) => reasons?.includes("not-scanned")).length;
    if (unscanned > 0) failures.push(`${unscanned} messages were not scanned`);
    console.log(JSON.stringify({ run: run.name, ...figures, deferrals }));
  } finally {
    clearInterval(forget);
    await Promise.all([gateway.stop(), hop.stop()]);
  }
}
for (const failure of failures) console.error(`Failed: ${failure}`);
process.exitCode = failures.length > 0 ? 1 : 0;
