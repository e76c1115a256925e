// Reads the quarantine: lists, searches and single copies. Only `raw` and `original` touch a message's bytes.

import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Authenticated } from "../auth/authenticator.js";
import type { Assessment } from "../detect/assessment.js";
import type { Authentication } from "../detect/context.js";
import type { Lure } from "../detect/lure.js";
import type { Reason, ReasonCode } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import type { Rule } from "../policy/outcome.js";
import { firstIdAt, timeOf } from "./ids.js";
import type { MailboxesOf } from "./log-terms.js";
import { type Page, type PageRequest, readPage } from "./paging.js";
import { searchTerms, type Term, typedHost } from "./search-terms.js";
import { type Database, fromJson, type HeldState, type Label, type Tables } from "./tables.js";
import { contains, keyText } from "./text.js";

const WINDOW_ROWS = 5000;

/** One recipient's copy of a held message. */
export interface HeldCopy {
  readonly id: string;
  /** Shared by the copies of one message. */
  readonly message: string;
  /** The message's entry in the log, which may have expired. */
  readonly logId: string;
  readonly at: number;
  readonly state: HeldState;
  readonly recipient: string;
  readonly mailbox: string;
  /** The envelope sender. */
  readonly sender: string;
  readonly from: Mailbox;
  readonly subject: string;
  readonly size: number;
  readonly risk: number;
  readonly verdict: Verdict;
  readonly rule: Rule;
  readonly lure: Lure | null;
  readonly reasons: readonly Reason[];
  /** When its recipient asked for its release. */
  readonly requestedAt: number | null;
  /** A request was declined, and no other can be made. */
  readonly declined: boolean;
  readonly label: Label | null;
  readonly changedAt: number;
  readonly changedBy: string | null;
  /** What the next hop said to the last attempt at sending it. */
  readonly reply: string | null;
}

export interface HeldMessage extends HeldCopy {
  readonly messageId: string;
  /** Names this copy's recipient only, as the others may be blind copies. */
  readonly envelope: Envelope;
  /** Our Received line, which goes above the bytes on release. */
  readonly trace: string;
  readonly assessment: Assessment;
  readonly authentication: Authentication | undefined;
}

/** What any copy of a stored message is made from. */
export interface StoredMessage extends Pick<HeldMessage, "envelope" | "trace" | "assessment"> {
  readonly raw: Buffer;
  readonly authenticated: Authenticated | undefined;
}

export interface HeldQuery extends PageRequest {
  /** "held" unless given. */
  readonly state?: HeldState | "any" | undefined;
  readonly mailboxes?: readonly string[] | undefined;
  /** Words that must all stand in the subject, sender, recipient, Message-ID, queue ID, links' hosts or files. */
  readonly search?: string | undefined;
  readonly mailboxesOf?: MailboxesOf | undefined;
  readonly verdict?: Verdict | undefined;
  readonly lure?: Lure | undefined;
  readonly reason?: ReasonCode | undefined;
  readonly releaseRequested?: boolean | undefined;
  /** Leaves out the mail of blocked senders. */
  readonly withoutBlocked?: boolean | undefined;
  readonly labelled?: boolean | undefined;
}

function copyOf(row: Tables["held_copies"]): HeldCopy {
  const { id, state, recipient, mailbox, sender, subject, size, risk, verdict, rule, lure, label, reply } = row;
  return {
    ...{
      id,
      at: timeOf(id),
      state,
      recipient,
      mailbox,
      sender,
      subject,
      size,
      risk,
      verdict,
      rule,
      lure,
      label,
      reply,
    },
    from: { name: row.from_name, address: row.from_address },
    message: row.message,
    logId: row.log_id,
    reasons: fromJson(row.reasons),
    requestedAt: row.requested_at,
    declined: Boolean(row.declined_at),
    changedAt: row.changed_at,
    changedBy: row.changed_by,
  };
}

function meets({ field, text }: Term, { mailboxesOf }: HeldQuery): RawBuilder<SqlBool> {
  if (field === "lure") return sql`lure = ${keyText(text)}`;
  const isHost = field === "link" || (field !== "phrase" && text.startsWith("*."));
  const sought = (isHost && typedHost(text)) || text;
  const columns = { from: ["lower(sender)", "from_address"], to: ["mailbox"] };
  const tests =
    field === "from" || field === "to"
      ? columns[field].map((column) => contains(sql.raw(column), sought))
      : [contains("search", sought)];
  const mailboxes = field === "word" || field === "to" ? (mailboxesOf?.(text) ?? []) : [];
  if (mailboxes.length > 0) tests.push(sql`mailbox || '' in (${sql.join(mailboxes)})`);
  return sql`(${sql.join(tests, sql` or `)})`;
}

export class HeldMail {
  constructor(protected readonly db: Database) {}

  /** The part of a query that an index answers. */
  #indexed({ state = "held", mailboxes, releaseRequested, withoutBlocked }: HeldQuery) {
    let rows = this.db.selectFrom("held_copies");
    // As an expression the state cannot choose the index, which a planner without statistics would let it do.
    const stateColumn = mailboxes || releaseRequested ? sql<HeldState>`state || ''` : "state";
    if (state !== "any") rows = rows.where(stateColumn, "=", state);
    if (releaseRequested) rows = rows.where("requested_at", "is not", null);
    if (withoutBlocked) rows = rows.where("rule", "!=", "blocked");
    // An empty list must match nothing, and PostgreSQL has no empty `in`.
    return mailboxes ? rows.where("mailbox", "in", mailboxes.length > 0 ? mailboxes : [""]) : rows;
  }

  list(query: HeldQuery = {}): Promise<Page<HeldCopy>> {
    const indexed = this.#indexed(query).orderBy("id", "desc");
    let matching = indexed.selectAll();
    for (const term of searchTerms(query.search)) matching = matching.where(meets(term, query));
    if (query.verdict) matching = matching.where("verdict", "=", query.verdict);
    if (query.lure) matching = matching.where("lure", "=", query.lure);
    if (query.reason) matching = matching.where(contains("reason_codes", ` ${query.reason} `));
    if (query.labelled) matching = matching.where("label", "is not", null);

    return readPage(query, async ({ from, before }, limit) => {
      const edge = await indexed
        .select("id")
        .where("id", ">=", from)
        .where("id", "<", before)
        .limit(1)
        .offset(WINDOW_ROWS)
        .executeTakeFirst();
      const within = matching.where("id", ">=", edge?.id ?? from).where("id", "<", before);
      return { matches: (await within.limit(limit).execute()).map(copyOf), edge: edge?.id };
    });
  }

  async count(
    query: Pick<HeldQuery, "state" | "mailboxes" | "releaseRequested" | "withoutBlocked" | "since" | "until"> = {},
  ): Promise<number> {
    let counted = this.#indexed(query).select((row) => row.fn.countAll().as("count"));
    if (query.since !== undefined) counted = counted.where("id", ">=", firstIdAt(query.since));
    if (query.until !== undefined) counted = counted.where("id", "<", firstIdAt(query.until));
    return Number((await counted.executeTakeFirstOrThrow()).count);
  }

  /** Every mailbox with mail in the quarantine, and when its newest copy came. */
  async mailboxes(): Promise<{ mailbox: string; newestAt: number }[]> {
    const rows = await this.db
      .selectFrom("held_copies")
      .select((row) => ["mailbox", row.fn.max("id").as("newest")])
      .groupBy("mailbox")
      .execute();
    return rows.map(({ mailbox, newest }) => ({ mailbox, newestAt: timeOf(newest) }));
  }

  #withMessage(id: string) {
    return this.db
      .selectFrom("held_copies")
      .innerJoin("held_messages", "held_messages.id", "held_copies.message")
      .where("held_copies.id", "=", keyText(id));
  }

  async get(id: string): Promise<HeldMessage | undefined> {
    const row = await this.#withMessage(id)
      .selectAll("held_copies")
      .select(["message_id", "envelope", "trace", "assessment", "authentication"])
      .executeTakeFirst();
    if (!row) return undefined;
    const copy = copyOf(row);
    return {
      ...copy,

      messageId: row.message_id,
      envelope: { ...fromJson(row.envelope), recipients: [copy.recipient] },
      trace: row.trace,
      assessment: { ...fromJson(row.assessment), reasons: copy.reasons },
      authentication: fromJson(row.authentication) ?? undefined,
    };
  }

  /** The message exactly as it was received. */
  async raw(id: string): Promise<Buffer | undefined> {
    return (await this.#withMessage(id).select("raw").executeTakeFirst())?.raw;
  }

  async original(message: string): Promise<StoredMessage | undefined> {
    const row = await this.db.selectFrom("held_messages").selectAll().where("id", "=", message).executeTakeFirst();
    if (!row) return undefined;
    const { raw, trace } = row;
    const authenticated = row.authenticated ? fromJson(row.authenticated) : undefined;
    return { raw, trace, envelope: fromJson(row.envelope), assessment: fromJson(row.assessment), authenticated };
  }

  /** Those of these released copies that were held again for the same recipient. */
  async cameBack(ids: readonly string[]): Promise<string[]> {
    if (ids.length === 0) return [];
    const rows = await this.db
      .selectFrom("held_copies as again")
      .innerJoin("held_copies as released", "released.id", "again.came_from")
      .select("released.id")
      .where("again.came_from", "in", ids)
      .whereRef("again.mailbox", "=", "released.mailbox")
      .execute();
    return rows.map(({ id }) => id);
  }
}
