// Measures Mailweir beside Rspamd on a folder of mail and on office mail, then its commands, then how its time grows with a message.
// It prints the tables of docs/performance.md. Usage: npm run bench -- --help. Linux only.

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, networkInterfaces } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { installedPath } from "../src/installation.js";
import { readMessage } from "../src/mail/read-message.js";
import { readMail } from "../src/sources/read-mail.js";
import { startDnsStub } from "../tests/support/dns-stub.js";
import type { Gateway } from "../tests/support/gateway.js";
import { sample } from "../tests/support/samples.js";
import {
  commandTime,
  FRONTS,
  type Measure,
  scanTime,
  startUpTime,
  type Time,
  withFront,
  withGateway,
  withNextHop,
} from "./speed/interfaces.js";
import { madeUrls, SERIES, type Shape } from "./speed/made-mail.js";
import { officeMail, scannedDocuments } from "./speed/office-mail.js";
import { giveHistory, OFFICE_EVERY, signed, withOfficeMail } from "./speed/real-site.js";
import { Rspamd } from "./speed/rspamd.js";
import { type Cost, costOf, overMilter, overSmtp } from "./speed/stream.js";

interface Options {
  readonly after?: string[];
  readonly ham?: string[];
  readonly spam?: string[];
  readonly office?: string[];
  readonly plain?: boolean;
  readonly urls?: string;
  readonly state: string;
  readonly only: string[];
}

const PARTS = ["stream", "site", "office", "commands", "growth"];
const MADE_URLS = 100_000;
const [OFFICE_MESSAGES, SCANS_AT_ONCE] = [200, 30];
const STARTS = 5;
const EARLIER_MESSAGES = 2000;

const program = new Command("npm run bench --")
  .argument("[folder...]", "mail in any form that `mailweir scan` reads, for `stream`, `site` and `commands`")
  .option(
    "--after <folder...>",
    `other mail, of which ${EARLIER_MESSAGES} messages are sent first, for the steady state`,
  )
  .option("--plain", "leave out the messages that hold a file or a picture")
  .option("--ham <folder...>", "legitimate mail for Rspamd's Bayes filter, if it has learnt nothing yet")
  .option("--spam <folder...>", "spam and phishing for it")
  .option("--office <folder...>", "mail with attachments of real sizes (default: made-up office mail)")
  .option("--urls <file>", "addresses for check-url, one a line (default: made-up ones)")
  .option("--state <folder>", "where Rspamd keeps its compiled rules and what it learnt", installedPath("data/rspamd"))
  .addOption(new Option("--only <part...>", "the tables to make").choices(PARTS).default(PARTS))
  .parse();
const options = program.opts<Options>();

/** npm runs a script in the project's folder, wherever it was called. */
const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

/** Without repeats, with CRLF line ends, and shuffled in the same way every time. */
async function mailIn(paths: readonly string[]): Promise<Buffer[]> {
  const byHash = new Map<string, Buffer>();
  for await (const message of readMail(paths.map(asTyped))) {
    if ("cause" in message) console.error(`${message.file} is left out: ${message.cause}`);
    else
      byHash.set(
        hash("sha1", message.raw),
        Buffer.from(message.raw.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1"),
      );
  }
  return [...byHash].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, raw]) => raw);
}

function row(...cells: (string | number)[]): void {
  const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`);
}

function heading(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

async function withRspamd(work: (rspamd: Rspamd) => Promise<void>, nameServer?: string): Promise<void> {
  const rspamd = await Rspamd.start(asTyped(options.state), nameServer);
  await work(rspamd).finally(() => rspamd.stop());
}

function cells(cost: Cost): number[] {
  return [cost.cpuMs, cost.perSecond, cost.medianMs, cost.p99Ms, cost.megabytes];
}

/** Opens a table, with Rspamd's row. */
async function baseline(messages: readonly Buffer[], earlier?: readonly Buffer[], nameServer?: string): Promise<void> {
  console.error("Starting Rspamd, which takes minutes to compile its rules the first time.");
  await withRspamd(async (rspamd) => {
    if ((await rspamd.learnt()) > 0) return;
    for (const kind of ["ham", "spam"] as const) await rspamd.learn(kind, await mailIn(options[kind] ?? []));
  });
  // A second start, so that the memory of compiling and learning does not count against it.
  await withRspamd(async (rspamd) => {
    const name = `Rspamd, milter (Bayes has learnt ${await rspamd.learnt()})`;
    heading(`${messages.length} messages`, "CPU ms a message", "Messages a second", "Median ms", "p99 ms", "MB");
    row(name, ...cells(await costOf(overMilter(rspamd.milter), messages, rspamd.pids, earlier)));
  }, nameServer);
}

async function stream(messages: readonly Buffer[], earlier: readonly Buffer[]): Promise<void> {
  await baseline(messages, earlier);
  for (const front of FRONTS)
    row(`Mailweir, ${front}`, ...cells(await withFront(front, (measure) => measure(messages, earlier))));
  const straight = await withNextHop((hop) => costOf(overSmtp(hop.port), messages, []));
  row("Straight to the next hop", "", straight.perSecond, straight.medianMs, straight.p99Ms, "");
}

async function site(plain: readonly Buffer[], plainEarlier: readonly Buffer[]): Promise<void> {
  const dns = await startDnsStub();
  const documents = (await officeMail(Math.ceil((plain.length + plainEarlier.length) / OFFICE_EVERY) + 1)).values();
  const messages = await signed(withOfficeMail(plain, documents), dns.zone);
  const earlier = await signed(withOfficeMail(plainEarlier, documents), dns.zone);
  const keyQueries = (): number => dns.queries.splice(0).filter((query) => query.includes("._domainkey.")).length;
  await baseline(messages, earlier, dns.address);
  if (keyQueries() === 0) throw new Error("Rspamd has checked no signature");
  const measured = async (measure: Measure, { configFile }: Gateway): Promise<Cost> => {
    await giveHistory(configFile);
    return measure(messages, earlier);
  };
  row(
    "Mailweir, milter, as a site has it",
    ...cells(await withFront("milter", measured, { dns: { servers: [dns.address] } })),
  );
  if (keyQueries() === 0) throw new Error("Mailweir has checked no signature");
  dns.close();
}

async function office(earlier: readonly Buffer[]): Promise<void> {
  const messages = options.office ? await mailIn(options.office) : await officeMail(OFFICE_MESSAGES);
  await baseline(messages, earlier);
  for (const disabled of [["ocr"], []]) {
    const cost = await withFront("milter", (measure) => measure(messages, earlier), { plugins: { disabled } });
    row(`Mailweir, milter, ${disabled.length > 0 ? "without" : "with"} \`ocr\``, ...cells(cost));
  }
  await burst(await scannedDocuments(SCANS_AT_ONCE));
}

/** A deferral ends the run. */
function burst(scans: readonly Buffer[]): Promise<void> {
  return withGateway(async ({ addresses: { milter = "" } }) => {
    const send = overMilter(milter);
    const secondsFor = async (messages: readonly Buffer[]): Promise<number> => {
      const started = performance.now();
      await Promise.all(messages.map(send));
      return (performance.now() - started) / 1000;
    };
    const all = secondsFor(scans);
    let longest = 0;
    while (!(await Promise.race([all, sleep(50)]))) longest = Math.max(longest, await secondsFor([sample("clean")]));
    heading(`${scans.length} scanned documents at once`, "Seconds for all", "Longest wait of small mail, in seconds");
    row("Mailweir, milter, with `ocr`", await all, longest);
  });
}

async function medianOf(run: () => Promise<Time>): Promise<Time> {
  const times: Time[] = [];
  while (times.length < STARTS) times.push(await run());
  return times.sort((a, b) => a.wallMs - b.wallMs)[Math.floor(STARTS / 2)] as Time;
}

async function commands(messages: readonly Buffer[]): Promise<void> {
  const times = ({ cpuMs, wallMs }: Time, count?: number): (number | string)[] => [
    wallMs / 1000,
    cpuMs / 1000,
    count ? count / (cpuMs / 1000) : "",
  ];
  const urls = options.urls ? readFileSync(asTyped(options.urls), "utf8") : madeUrls(MADE_URLS);
  const count = urls.trim().split("\n").length;
  heading("Command, from a cold start", "Seconds", "CPU seconds", "Judged per CPU second");
  row("`serve`, until it listens", ...times(await medianOf(startUpTime)));
  row("`scan`, one message", ...times(await medianOf(() => scanTime([sample("phishing")]))));
  row(`\`scan\`, ${messages.length} messages`, ...times(await scanTime(messages), messages.length));
  row(`\`check-url -\`, ${count} addresses`, ...times(await commandTime(["check-url", "--json", "-"], urls), count));
}

/** CPU milliseconds a message, for each shape. */
async function timesOf(shapes: readonly Shape[], cpuMs: (messages: Buffer[]) => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  for (const { count, amount, make } of shapes) {
    times.push(await cpuMs(Array.from({ length: count }, (_, n) => make(`m${amount}-${n}`))));
  }
  return times;
}

async function growth(): Promise<void> {
  const start = await medianOf(() => scanTime([sample("clean")]));
  heading("CPU ms a message", ...FRONTS, "`scan`", "Worst growth for ten times as much");
  for (const shapes of SERIES) {
    const columns: number[][] = [];
    for (const front of FRONTS) {
      columns.push(await withFront(front, (measure) => timesOf(shapes, async (mail) => (await measure(mail)).cpuMs)));
    }
    columns.push(await timesOf(shapes, async (mail) => ((await scanTime(mail)).cpuMs - start.cpuMs) / mail.length));
    for (const [at, { name, amount }] of shapes.entries()) {
      const smaller = shapes[at - 1];
      const ratio = Math.max(...columns.map((times) => (times[at] as number) / (times[at - 1] as number)));
      const tenfold = smaller ? ratio ** (1 / Math.log10(amount / smaller.amount)) : "";
      row(name, ...columns.map((times) => times[at] as number), tenfold);
    }
  }
}

// A new network namespace has no interface that is up. In any other, Rspamd would fetch its maps and take real ports.
if (Object.keys(networkInterfaces()).length > 0) program.error("Start this with `npm run bench`, which isolates it.");
execFileSync("ip", ["link", "set", "lo", "up"]);
const isWanted = (raw: Buffer): boolean =>
  !options.plain || (readMessage(raw).attachments.length === 0 && !raw.includes("data:image/"));
const messages = (await mailIn(program.args)).filter(isWanted);
const needsMail = ["stream", "site", "commands"].some((part) => options.only.includes(part));
if (needsMail && messages.length < 2)
  program.error("That folder holds fewer than two messages. Name one with some hundreds.");
const earlier = (await mailIn(options.after ?? [])).filter(isWanted).slice(0, EARLIER_MESSAGES);
console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
if (options.only.includes("stream")) await stream(messages, earlier);
if (options.only.includes("site")) await site(messages, earlier);
if (options.only.includes("office")) await office(earlier);
if (options.only.includes("commands")) await commands(messages);
if (options.only.includes("growth")) await growth();
