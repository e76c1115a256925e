// Sends mail through the proxy and the milter while processes die, the next hop fails and the disk fills, and then
// accounts for every copy. It prints JSON, and exits with 1 if any was lost, damaged, refused or doubled without need.
// Usage: npm run bench:faults -- [MESSAGES] [SEED]. It mounts a tmpfs, for which the script gives it a namespace.
// As root: unshare --mount node dist/bench/faults.js MESSAGES SEED [postgres] [dovecot]. PostgreSQL is killed in place
// of the disk filling. With Dovecot, a sample of the delivered mail is taken back and put back meanwhile.

import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { loadConfig } from "../src/config/load-config.js";
import { createServices } from "../src/jobs/services.js";
import { openPolicy } from "../src/live-policy/live-policy.js";
import { openStore } from "../src/store/store.js";
import { DAY_MS, MINUTE_MS } from "../src/time.js";
import { startPostgres } from "../tests/support/postgres.js";
import { Ledger } from "./faults/ledger.js";
import { Mailboxes } from "./faults/mailboxes.js";
import { Reviewer } from "./faults/reviewer.js";
import { type Fault, Rig } from "./faults/rig.js";
import { SmallDisk } from "./faults/small-disk.js";
import { mixedMail, seeded } from "./traffic/mail.js";
import { type Route, Sender } from "./traffic/sender.js";

const [count = "10000", seed = "1", ...servers] = process.argv.slice(2);
const MESSAGES = Number(count);
const ROUTES: readonly Route[] = ["proxy", "proxy", "balanced", "milter", "milter"];
const SENDERS = 10;
/** Past the size at which a message goes to the spool. */
const LARGE_BYTES = 600_000;
const DISK_BYTES = 32_000_000 + 8000 * MESSAGES;
/** Each group of faults is gone through this often, in a new order each time. */
const ROUNDS = Math.min(15, Math.ceil(MESSAGES / 700));
const RETRY_AFTER_MS = 100;
const ONE_IN_MAILBOXES = Math.ceil(Math.max(10, MESSAGES / 1000));
const STARTED_AT = Date.now();
/** From then on no message is begun, and those under way have a minute. */
const LAST_MAIL_AT = STARTED_AT + 2 * MINUTE_MS + 100 * MESSAGES;
const GIVE_UP_AT = LAST_MAIL_AT + MINUTE_MS;

const numberOf = (sender: string): number => Number.parseInt(sender.slice(1), 10);
const mailFrom = (sender: string) => mixedMail(seed, numberOf(sender), LARGE_BYTES);
const mailboxes = servers.includes("dovecot")
  ? await Mailboxes.start((sender) => numberOf(sender) % ONE_IN_MAILBOXES === 0)
  : undefined;
const ledger = new Ledger(mailFrom, mailboxes);
const draw = seeded(`${seed} chance`);
const faults: Record<string, number> = {};
const deferrals: Record<string, number> = {};
const progress = { begun: 0, attempts: 0, over: false };
/** By group, the message that waits for its next fault, so that no speed of the machine lets mail outrun them. */
const gates: number[] = [];

const hasMoreMail = (): boolean => progress.begun < MESSAGES && !progress.over && Date.now() < LAST_MAIL_AT;

function tally(counts: Record<string, number>, key: string): void {
  counts[key] = (counts[key] ?? 0) + 1;
}

async function waitFor(condition: () => boolean, until: number = LAST_MAIL_AT): Promise<void> {
  while (!condition() && !progress.over && Date.now() < until) await sleep(5);
}

async function inflict(group: Record<string, Fault>, index: number): Promise<void> {
  const plan = seeded(`${seed} group ${index}`);
  const shuffled = (): [string, Fault][] => {
    const left = Object.entries(group);
    return Object.keys(group).flatMap(() => left.splice(plan(left.length), 1));
  };
  const schedule = Array.from({ length: ROUNDS }, shuffled).flat();
  const stretch = Math.max(1, Math.floor((MESSAGES * 0.9) / schedule.length));
  for (const [turn, [name, fault]] of schedule.entries()) {
    const at = turn * stretch + plan(stretch);
    gates[index] = at + SENDERS;
    await waitFor(() => progress.begun >= at);
    if (Date.now() >= LAST_MAIL_AT) break;
    gates[index] = (turn + 1) * stretch + SENDERS;
    tally(faults, name);
    // A lone fault has its group's whole share of the time.
    const share = Object.keys(group).length === 1 ? 5 : 1;
    const attempts = share * (SENDERS + plan(2 * SENDERS));
    await fault(() => {
      const end = progress.attempts + attempts;
      return waitFor(() => progress.attempts >= end, Date.now() + share * 1000);
    });
  }
  gates[index] = MESSAGES;
}

/** As a mail server does, it keeps a message until it has a 250, and tries others in between. */
async function sendAll(rig: Rig, sender: Sender): Promise<void> {
  const deferred: { number: number; due: number }[] = [];
  while ((hasMoreMail() || deferred.length > 0) && !progress.over && Date.now() < GIVE_UP_AT) {
    await rig.running;
    const retry = (deferred[0]?.due ?? Number.POSITIVE_INFINITY) <= Date.now() ? deferred.shift() : undefined;
    if (!retry && (!hasMoreMail() || progress.begun >= Math.min(...gates))) {
      await sleep(5);
      continue;
    }
    const number = retry?.number ?? progress.begun++;
    const mail = mixedMail(seed, number, LARGE_BYTES);
    const attempt = ledger.begin(mail);
    const { reply, queued } = await sender.send(mail, ({ socket }) => {
      Object.assign(attempt, { awaited: draw(100) > 0, endedAt: Date.now() });
      if (attempt.awaited) return;
      tally(faults, "sender breaks off");
      socket.destroy();
    });
    Object.assign(attempt, { awaited: false, accepted: reply.startsWith("250") });
    progress.attempts++;
    if (queued) ledger.delivered(mail.from, queued.recipients, queued.raw);
    if (reply.startsWith("5")) ledger.failures.push(`${mail.from}: refused with ${reply}`);
    else if (!attempt.accepted) {
      tally(deferrals, reply);
      deferred.push({ number, due: Date.now() + RETRY_AFTER_MS });
    }
    if (rig.gateway.process.exitCode && !rig.gateway.process.killed) throw new Error("The gateway crashed");
  }
  sender.close();
}

const storage = servers.includes("postgres") ? await startPostgres() : new SmallDisk(DISK_BYTES);
const rig = await Rig.start(storage, ledger, draw, mailboxes?.relay);
try {
  const senders = Array.from(
    { length: SENDERS },
    (_, n) => new Sender(rig.gateway, ROUTES[n % ROUTES.length] as Route),
  );
  const token = (await rig.gateway.cli("token", "create", "reviewer")).stdout.trim();
  const reviewer = new Reviewer(rig, token, hasMoreMail);
  await Promise.all([
    reviewer.releaseHeldMail(ledger),
    mailboxes && reviewer.retractAndUndo(mailboxes.logIds, seeded(`${seed} retraction`)),
    ...rig.faults.map(inflict),
    ...senders.map((sender) => sendAll(rig, sender)),
  ]);
  // What was promised must not need an orderly stop.
  rig.kill();
  await rig.gateway.exited;
  const config = loadConfig(rig.gateway.configFile);
  const store = await openStore(config);
  // As the next start would, once every retry is due and every lease has run out.
  const policy = await openPolicy(config, store);
  const services = createServices({ config, store, policy, logger: pino({ enabled: false }) });
  const retraction = await mailboxes?.reconcile(services, ledger.failures);
  await services.post.sendDue(Date.now() + DAY_MS);
  for (const blow of rig.struckAt) tally(faults, blow);
  await policy.close();
  await ledger.readQuarantine(store);
  await store.close();
  const copies = ledger.reconcile();
  if (progress.begun < MESSAGES) ledger.failures.push("the run took too long");
  const { failures } = ledger;
  const report = {
    messages: progress.begun,
    seed,
    seconds: Math.round((Date.now() - STARTED_AT) / 1000),
    attempts: progress.attempts,
    faults,
    deferrals,
    releases: reviewer.releases,
    retraction,
    ...copies,
    byOutbox: rig.reinject.deliveries.length,
  };
  console.log(JSON.stringify({ ...report, failures: failures.length, first: failures.slice(0, 10) }, null, 2));
  process.exitCode = failures.length > 0 ? 1 : 0;
} finally {
  progress.over = true;
  await rig.running.catch(() => {});
  await Promise.all([rig.gateway.stop(), rig.hop.stop(), rig.reinject.stop(), mailboxes?.stop()]);
  await storage.remove();
}
