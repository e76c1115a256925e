// Runs `mailweir retract`. The work is queued in the store first, so a gateway finishes it if this process does not.
import { setTimeout as sleep } from "node:timers/promises";
import {
  copyJson,
  FATE_NAMES,
  fatesText,
  reachedMailbox,
  targetOf,
  type Whereabouts,
  whereaboutsOf,
} from "../jobs/retraction/whereabouts.js";
import { mailboxesOf } from "../review/own-addresses.js";
import type { LogEntry } from "../store/log.js";
import { everyItem } from "../store/paging.js";
import { searchTerms } from "../store/search-terms.js";
import { counted, jsonLine, safe, table } from "../terminal/text.js";
import { SECOND_MS } from "../time.js";
import { UserError } from "../user-error.js";
import { readTime } from "./quarantine/filter.js";
import type { ConfigOption } from "./quarantine/options.js";
import { type Session, withSession } from "./quarantine/session.js";

export interface RetractOptions extends ConfigOption {
  readonly search?: string;
  readonly since?: string;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** A gateway writes its log up to a second late. */
const LOG_DELAY_MS = 1.2 * SECOND_MS;
const POLL_MS = 200;
const MAX_MESSAGES = 20_000;
const MAX_SUBJECT_CHARS = 50;

async function entriesFor(
  ids: readonly string[],
  options: RetractOptions,
  { store, config, policy }: Session,
): Promise<LogEntry[]> {
  const { search } = options;
  if (searchTerms(search).length > 0 === ids.length > 0)
    throw new UserError("name the mail either by ID or with --search WORDS");
  const since = readTime("--since", options.since, config.timeZone);
  await sleep(Math.max(0, LOG_DELAY_MS - performance.now()));
  const entries: LogEntry[] = [];
  for (const id of new Set(ids)) {
    const entry = await store.log.get(id);
    if (!entry) throw new UserError(`the message log has no entry ${safe(id)}`);
    entries.push(entry);
  }
  for await (const entry of ids.length > 0
    ? []
    : everyItem((page) => store.log.search({ ...page, search, since, mailboxesOf: mailboxesOf(policy) }))) {
    if (entries.push(entry) > MAX_MESSAGES)
      throw new UserError(
        `more than ${counted(MAX_MESSAGES, "message")} match, and nothing was done; add words, or --since`,
      );
  }
  return entries;
}

export function retract(ids: readonly string[], options: RetractOptions): Promise<void> {
  return withSession(options, async (session) => {
    const { store, policy, retractor, actor } = session;
    const entries = await entriesFor(ids, options, session);
    const look = (): Promise<Whereabouts[]> => whereaboutsOf(store, policy.ownership, entries);
    let copies = await look();
    if (!options.dryRun) {
      await retractor.request({ holder: actor.name, client: "" }, copies.filter(reachedMailbox).map(targetOf));
      // A running gateway takes its share of the mailboxes.
      for (; ; await sleep(POLL_MS)) {
        await retractor.runDue(Date.now());
        copies = await look();
        if (!copies.some(({ fate }) => fate === "queued")) break;
      }
      if (copies.some(({ fate }) => fate === "failed")) process.exitCode = 1;
    }
    process.stdout.write(options.json ? copies.map(asJson).join("") : asText(copies, entries.length));
  });
}

const asJson = (copy: Whereabouts): string => jsonLine({ ...copyJson(copy), subject: copy.entry.subject });

function asText(copies: readonly Whereabouts[], messages: number): string {
  if (copies.length === 0) return "No mail in the log matches.\n";
  const rows = copies.map(({ entry, account, fate, retraction }) => [
    entry.id,
    safe(entry.subject, MAX_SUBJECT_CHARS),
    safe(account),
    [FATE_NAMES[fate], safe(retraction?.reply ?? "")].filter(Boolean).join(": "),
  ]);
  return `${table(["Entry", "Subject", "Mailbox", "Now"], rows)}\n${counted(messages, "message")}. ${fatesText(copies)}\n`;
}
