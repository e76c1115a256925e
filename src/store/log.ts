// The message log, which answers "where is my mail?". An address, domain, link host, file, lure, Message-ID or queue ID
// is found by index; other words are searched for from the newest entry back.
import { sql } from "kysely";
import type { Authentication } from "../detect/context.js";
import type { Lure } from "../detect/lure.js";
import type { Reason } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import type { Action } from "../policy/outcome.js";
import type { Grounds } from "../policy/similar-mail.js";
import type { Events } from "./events.js";
import { timeOf } from "./ids.js";
import { withLaterFates } from "./later-fates.js";
import { LogIndex } from "./log-index.js";
import { type KeyMatch, lureKey, mailboxKey, nameKey } from "./log-keys.js";
import { keysMeantBy, type MailboxesOf } from "./log-terms.js";
import { LogWriter } from "./log-writer.js";
import { type Page, type PageRequest, type Range, readPage } from "./paging.js";
import { searchTerms } from "./search-terms.js";
import {
  type Database,
  fromJson,
  type Label,
  type LoggedOutcome,
  type Result,
  type Tables,
  type Traits,
} from "./tables.js";
import { contains } from "./text.js";

const WINDOW_ROWS = 5000;
const KEYED_WINDOW_ROWS = 1000;
const NO_TRAITS: Traits = { attachments: [], fingerprint: "", asks: {}, replyTo: "" };

export interface LogEntry extends Traits {
  readonly id: string;
  readonly at: number;
  readonly result: Result;
  readonly reply: string;
  readonly envelope: Envelope;
  readonly messageId: string;
  readonly from: Mailbox;
  readonly subject: string;
  readonly size: number;
  /** Null for mail that was not scanned. The verdict and action are the strictest of any recipient. */
  readonly risk: number | null;
  readonly verdict: Verdict | null;
  readonly action: Action | null;
  readonly lure: Lure | null;
  readonly reasons: readonly Reason[];
  readonly authentication: Authentication | undefined;
  readonly outcomes: readonly LoggedOutcome[];
  /** Link targets. Every host is there; past a limit of length, only as its origin. */
  readonly links: readonly string[];
  readonly grounds: Grounds | undefined;
  readonly outgoing: boolean;
  readonly label: Label | null;
}

export interface LogQuery extends PageRequest {
  readonly search?: string | undefined;
  /** So that a search for a user's address finds what went to their aliases. */
  readonly mailboxesOf?: MailboxesOf | undefined;
  /** Only entries that have one of these. */
  readonly keys?: readonly KeyMatch[] | undefined;
  readonly lure?: Lure | undefined;
  /** Only mail for these mailboxes. The other recipients of each entry are left out. */
  readonly mailboxes?: readonly string[] | undefined;
  readonly verdict?: Verdict | undefined;
  /** As it was taken on arrival. Mail that was then deferred, or that the next hop refused, has none. */
  readonly action?: Action | undefined;
  readonly label?: Label | "none" | undefined;
  /** Only what the counters count: incoming mail that was scanned and not deferred, and a lure only in risky mail. */
  readonly counted?: boolean | undefined;
  readonly result?: Result | undefined;
}

function entryOf(row: Tables["log"] & Tables["log_details"], mailboxes?: ReadonlySet<string>): LogEntry {
  const outcomes = fromJson(row.outcomes).filter(({ mailbox }) => mailboxes?.has(mailbox) ?? true);
  const recipients = mailboxes ? outcomes.map(({ recipient }) => recipient) : fromJson(row.recipients);
  const client = fromJson(row.client) ?? undefined;
  return {
    id: row.id,
    at: timeOf(row.id),
    result: row.result,
    reply: row.reply,
    envelope: { sender: row.sender, recipients, client, queueId: row.queue_id || undefined },
    messageId: row.message_id,
    from: { name: row.from_name, address: row.from_address },
    subject: row.subject,
    size: row.size,
    risk: row.risk,
    verdict: row.verdict,
    action: row.action,
    lure: row.lure,
    reasons: fromJson(row.reasons),
    authentication: fromJson(row.authentication) ?? undefined,
    outcomes,
    links: fromJson(row.links),
    grounds: row.grounds ? fromJson(row.grounds) : undefined,
    outgoing: row.outgoing === 1,
    label: row.label,
    ...NO_TRAITS,
    ...(row.traits && fromJson(row.traits)),
  };
}

export class Log extends LogWriter {
  readonly #db: Database;

  constructor(db: Database, events: Events, onError: (error: unknown) => void) {
    super(db, events, onError);
    this.#db = db;
  }

  async get(id: string): Promise<LogEntry | undefined> {
    await this.flush();
    return (await withLaterFates(this.#db, await this.entries([id])))[0];
  }

  /** As they were written, newest first. */
  getAll(ids: readonly string[]): Promise<LogEntry[]> {
    return this.entries(ids);
  }

  /** False if it had that label already. */
  async label(id: string, label: Label | null): Promise<boolean> {
    await this.flush();
    const other = this.#db
      .updateTable("log")
      .where("id", "=", id)
      .where(sql`coalesce(label, '')`, "!=", label ?? "");
    return (await other.set({ label }).executeTakeFirstOrThrow()).numUpdatedRows > 0;
  }

  /** Whether mail with this Message-ID has come for this mailbox since then. */
  async has(messageId: string, mailbox: string, since: number): Promise<boolean> {
    const { items } = await this.search({ since, limit: 1, mailboxes: [mailbox], keys: [nameKey(messageId)] });
    return items.length > 0;
  }

  async search(query: LogQuery = {}): Promise<Page<LogEntry>> {
    await this.flush();
    const index = await LogIndex.of(this.#db);
    const conditions: (readonly KeyMatch[])[] = query.keys ? [query.keys] : [];
    const words: string[] = [];
    for (const term of searchTerms(query.search)) {
      const keys = keysMeantBy(term, query);
      const mayBeText = term.field === "word" || term.field === "phrase" || term.field === "file";
      if (mayBeText && !(await index.hasAny(keys))) words.push(term.text);
      else conditions.push(keys);
    }
    if (query.mailboxes) conditions.push(query.mailboxes.map(mailboxKey));
    if (query.lure) conditions.push([lureKey(query.lure)]);
    const page = await this.#find(query, index, conditions, words);
    const ids = page.items.map(({ id }) => id);
    return { ...page, items: await this.entries(ids, query.mailboxes && new Set(query.mailboxes)) };
  }

  /** An entry must have a key of each condition. The first one leads the search, unless a label, which is rarer, does. */
  #find(
    query: LogQuery,
    index: LogIndex,
    conditions: (readonly KeyMatch[])[],
    words: string[],
  ): Promise<Page<{ id: string }>> {
    let matching = this.#db.selectFrom("log").select("id").orderBy("id", "desc");
    const columns = query.mailboxes ? ["search"] : ["search", "search_to"];
    for (const word of words)
      matching = matching.where(({ or }) => or(columns.map((column) => contains(column, word))));
    if (query.verdict) matching = matching.where("verdict", "=", query.verdict);
    const { action, result = action && (action === "reject" ? "refused" : "accepted"), label } = query;
    if (action) matching = matching.where("action", "=", action);
    if (result) matching = matching.where("result", "=", result);
    if (label === "none") matching = matching.where("label", "is", null);
    if (query.counted) {
      matching = matching.where("outgoing", "=", 0).where("result", "!=", "deferred");
      matching = query.lure ? matching.where("verdict", "!=", "clean") : matching.where("verdict", "is not", null);
    }

    const isLabelled = label !== undefined && label !== "none";
    const [keys, others] = isLabelled ? [undefined, conditions] : [conditions[0], conditions.slice(1)];

    return readPage(query, async (range, limit) => {
      const window = await (isLabelled
        ? this.#labelled(label, range)
        : keys && index.newest(keys, range, KEYED_WINDOW_ROWS));
      if (window) {
        let ids = window;
        for (const other of others) ids = await index.among(ids, other);
        const matches = ids.length > 0 ? await matching.where("id", "in", ids).limit(limit).execute() : [];
        return { matches, edge: window[KEYED_WINDOW_ROWS - 1] };
      }
      const edge = await this.#db
        .selectFrom("log")
        .select("id")
        .where("id", ">=", range.from)
        .where("id", "<", range.before)
        .orderBy("id", "desc")
        .limit(1)
        .offset(WINDOW_ROWS)
        .executeTakeFirst();
      const within = matching.where("id", ">=", edge?.id ?? range.from).where("id", "<", range.before);
      return { matches: await within.limit(limit).execute(), edge: edge?.id };
    });
  }

  async #labelled(label: Label, { from, before }: Range): Promise<string[]> {
    const rows = this.#db.selectFrom("log").select("id").where("label", "=", label).orderBy("id", "desc");
    const within = rows.where("id", ">=", from).where("id", "<", before).limit(KEYED_WINDOW_ROWS);
    return (await within.execute()).map(({ id }) => id);
  }

  async entries(ids: readonly string[], mailboxes?: ReadonlySet<string>): Promise<LogEntry[]> {
    if (ids.length === 0) return [];
    const rows = await this.#db
      .selectFrom("log")
      .innerJoin("log_details", "log_details.id", "log.id")
      .selectAll()
      .where("log.id", "in", ids)
      .orderBy("log.id", "desc")
      .execute();
    return rows.map((row) => entryOf(row, mailboxes));
  }
}
