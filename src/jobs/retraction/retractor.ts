// Takes delivered mail back, a few mailboxes at a time. A copy is expunged only once the quarantine has it on disk, and a
// copy that the quarantine has is not stored again, so a crash at any point loses and doubles nothing.
import { type Actor, Audit } from "../../store/access/audit.js";
import type { LogEntry } from "../../store/log.js";
import { LEASE_MS, type Retraction, type Settlement, type Target } from "../../store/retractions.js";
import type { Label } from "../../store/tables.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../time.js";
import { UserError } from "../../user-error.js";
import type { PostParts } from "../post.js";
import { ImapFault, type ImapSession, saidIn } from "./imap-session.js";
import { Logins } from "./logins.js";
import { type Marker, markerOf } from "./marker.js";
import { takenCopy } from "./taken-copy.js";

const MAILBOXES_AT_ONCE = 8;
const ROWS_AT_A_TIME = 500;
const FIRST_RETRY_MS = 15 * SECOND_MS;
/** With waits that double up to an hour, about a day. */
const MAX_ATTEMPTS = 30;
/** Postfix tries deferred mail again within maximal_backoff_time and queue_run_delay, however old it is. */
const MAY_STILL_COME_MS = 75 * MINUTE_MS;
/** After so many in a row, the other mailboxes get the same result without being tried. */
const MAX_SERVER_FAULTS = 3;

const EMPTY = "The mailbox has no mail at all; Dovecot may know its user by another name";
export const NO_ACCESS = "Mail cannot be taken back until the section mailboxes is in the configuration.";

type Parts = Pick<PostParts, "config" | "store" | "policy" | "logger">;
interface Run {
  readonly now: number;
  readonly faults: ImapFault[];
  readonly entries: Map<string, Promise<LogEntry | undefined>>;
}
interface Job {
  readonly row: Retraction;
  readonly entry: LogEntry;
  readonly marker: Marker;
}

export class Retractor {
  readonly #logins: Logins | undefined;
  readonly #audit: Audit;
  readonly #closing = new AbortController();
  #running: Promise<void> = Promise.resolve();

  constructor(private readonly parts: Parts) {
    const { mailboxes, localDomains } = parts.config;
    this.#logins = mailboxes && new Logins(mailboxes, localDomains);
    this.#audit = new Audit(parts.store);
  }

  /** Only queues the work. With a label, the copies are marked as phishing too. */
  async request(by: Actor, targets: readonly Target[], label: Label | null = null): Promise<void> {
    if (!this.#logins) throw new UserError(NO_ACCESS);
    await this.parts.store.retractions.request(targets, by.holder, label);
    const ids = [...new Set(targets.map(({ log_id }) => log_id))];
    if (ids.length === 0) return;
    const about = { logId: ids.length === 1 ? ids[0] : undefined };
    await this.#audit.record(by, "retract", `copies: ${targets.length}, log entries: ${ids.join(" ")}`, about);
  }

  /** Does what is due, in the background. */
  hasten(): void {
    this.runDue(Date.now()).catch((err: unknown) => this.parts.logger.error({ err }, "mail could not be taken back"));
  }

  /** Stops between two mailboxes once `signal` is aborted. */
  runDue(now: number, signal?: AbortSignal): Promise<void> {
    const run = this.#running.then(() => this.#run({ now, faults: [], entries: new Map() }, signal));
    this.#running = run.catch(() => {});
    return run;
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#running;
  }

  async #run(run: Run, signal?: AbortSignal): Promise<void> {
    const logins = this.#logins;
    const goesOn = (): boolean => !signal?.aborted && !this.#closing.signal.aborted;
    while (logins && goesOn()) {
      const [first, ...accounts] = await this.parts.store.retractions.due(run.now, ROWS_AT_A_TIME);
      if (first === undefined) return;
      run.entries.clear();
      // Alone, so that the others know how accounts are named.
      await this.#serve(first, logins, run);
      const work = async (): Promise<void> => {
        for (let next = accounts.shift(); next !== undefined && goesOn(); next = accounts.shift())
          await this.#serve(next, logins, run);
      };
      const ends = await Promise.allSettled(Array.from({ length: MAILBOXES_AT_ONCE }, work));
      for (const end of ends) if (end.status === "rejected") throw end.reason;
    }
  }

  async #serve(account: string, logins: Logins, run: Run): Promise<void> {
    const { retractions, log } = this.parts.store;
    const jobs: Job[] = [];
    for (const row of await retractions.lease(account, run.now)) {
      const reading = run.entries.get(row.log_id) ?? log.get(row.log_id);
      run.entries.set(row.log_id, reading);
      const entry = await reading;
      const marker = entry && markerOf(entry);
      if (marker) jobs.push({ row, entry, marker });
      else await this.#settle(row, { state: "failed", reply: "Its entry has left the log", due_at: null });
    }
    if (jobs.length === 0) return;

    const found = new Set<string>();
    let hasMail = false;
    let fault = run.faults.length >= MAX_SERVER_FAULTS ? saidIn(run.faults[0]) : undefined;
    const renewal = setInterval(() => retractions.renew(account).catch(() => {}), LEASE_MS / 3);
    try {
      if (fault === undefined) {
        await logins.inMailbox(account, async (session) => {
          await this.#empty(session, jobs, found);
          hasMail ||= session.hasMail;
        });
        run.faults.length = 0;
      }
    } catch (error) {
      if (error instanceof ImapFault && error.extent === "server") run.faults.push(error);
      fault = saidIn(error);
    } finally {
      clearInterval(renewal);
    }
    for (const job of jobs) {
      const settlement = settlementOf(job, found.has(job.row.log_id), fault, run.now);
      await this.#settle(
        job.row,
        settlement.state === "absent" && !hasMail ? { ...settlement, reply: EMPTY } : settlement,
      );
    }
  }

  /** A folder that fails does not keep the copies in the others. */
  async #empty(session: ImapSession, jobs: readonly Job[], found: Set<string>): Promise<void> {
    const byMarker = new Map(jobs.map((job) => [job.marker, job]));
    const faults: unknown[] = [];
    const { retractions } = this.parts.store;
    for (const folder of await session.folders()) {
      try {
        const uids: number[] = [];
        const rows = new Set<Retraction>();
        for await (const copy of session.copiesIn(folder, [...byMarker.keys()])) {
          const { row, entry } = byMarker.get(copy.marker) as Job;
          await retractions.keep(row, await takenCopy(this.parts, entry, row, copy));
          uids.push(copy.uid);
          rows.add(row);
          found.add(row.log_id);
        }
        if (uids.length > 0) await session.expunge(uids, () => retractions.goOnWith(rows));
      } catch (error) {
        faults.push(error instanceof ImapFault ? error : new Error(`${folder}: ${saidIn(error)}`));
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  async #settle(row: Retraction, settlement: Settlement): Promise<void> {
    const { log_id: logId, account, asked_by } = row;
    const { state, reply } = settlement;
    if (!(await this.parts.store.retractions.settle(row, settlement)) || state === row.state) return;
    this.parts.logger[state === "failed" ? "warn" : "info"](
      { logId, account, state, reply: reply || undefined },
      "retraction",
    );
    const detail = `${logId} in ${account}: ${reply || state}`;
    await this.#audit.record({ holder: asked_by, client: "" }, "retract-result", detail, {
      logId,
      recipient: account,
      status: state,
      failed: state === "failed",
    });
  }
}

function settlementOf({ row, entry }: Job, isFound: boolean, fault: string | undefined, now: number): Settlement {
  const wait = Math.min(FIRST_RETRY_MS * 2 ** (row.attempts - 1), HOUR_MS);
  const retryAt = row.attempts < MAX_ATTEMPTS ? Math.max(now, Date.now()) + wait : null;
  if (fault !== undefined) return { state: "failed", reply: fault, due_at: retryAt };
  const waits = entry.outcomes.some(({ waiting }) => waiting !== undefined);
  if (isFound || row.copies > 0) return { state: "retracted", reply: "", due_at: null };
  const missedFor = row.state === "absent" ? Math.max(now, Date.now()) - row.changed_at : 0;
  const mayCome = waits || missedFor < MAY_STILL_COME_MS;
  return { state: "absent", reply: "", due_at: mayCome ? retryAt : null };
}
