// Changes the quarantine. `hold` returns only once the message and its copies, held or bound for the outbox, are on
// disk, and throws otherwise. Every change of state is a conditional update, so of two who act at once, one wins.

import { hash } from "node:crypto";
import { sql } from "kysely";
import type { Authenticated } from "../auth/authenticator.js";
import type { Authentication } from "../detect/context.js";
import type { Reason } from "../detect/reason.js";
import type { Edition } from "../edit/editor.js";
import type { DsnOf } from "../mail/dsn.js";
import type { Envelope } from "../mail/envelope.js";
import type { Outcome } from "../policy/outcome.js";
import { reasonsFor } from "../policy/reasons.js";
import type { Scan } from "../scan/scanner.js";
import { batchesOf, TURN_ROWS } from "./batches.js";
import { HeldMail } from "./held-mail.js";
import { newId } from "./ids.js";
import { hostsIn } from "./log-keys.js";
import { keptTargets } from "./log-rows.js";
import { newItem, type OutboxItem, queueRelease } from "./outbox.js";
import { PreparedInsert } from "./prepared-insert.js";
import { type Database, type Label, type Tables, toJson } from "./tables.js";
import { columnText, keyText, searchText } from "./text.js";
import { dropUnused } from "./unused-messages.js";

export const RELEASED_HEADER = "X-Mailweir-Released";
const RELEASED_LINE = new RegExp(`^${RELEASED_HEADER}: (\\w{20})\\r?$`, "m");
/** Our headers stand at the top, under no more than a few Received lines. */
const RELEASED_WITHIN_BYTES = 16_384;

/** RFC 5321 4.5.3.1.8: every server takes so many in one transaction. */
const BATCH_RECIPIENTS = 100;

/** Recipients who get the same bytes. */
export interface Share {
  readonly edition: Edition;
  readonly outcomes: readonly Outcome[];
}

export interface HoldInput {
  readonly logId?: string | undefined;
  readonly envelope: Envelope;
  /** As received, so that a second attempt of the client is recognised. */
  readonly raw: Buffer;
  /** Our Received line with its CRLF, or "". */
  readonly trace: string;
  readonly scan: Scan;
  readonly authentication?: Authentication | undefined;
  readonly authenticated?: Authenticated | undefined;
  /** One for each recipient whose copy is held. */
  readonly outcomes: readonly Outcome[];
  /** What the next hop said, if that is why they are held. */
  readonly reply?: string | undefined;
  /** These go to the outbox. */
  readonly ownCopies?: readonly Share[] | undefined;
  readonly dsnOf?: DsnOf | undefined;
  readonly at?: number | undefined;
}

export interface Hold {
  readonly copies: readonly { readonly id: string; readonly recipient: string }[];
  /** The items in the outbox, which wait for `Outbox.accepted`. */
  readonly queued: readonly string[];
}

const digest = (data: Buffer | string): string => hash("sha256", data, "base64url");
const oneEach = (outcomes: readonly Outcome[]): Outcome[] => [
  ...new Map(outcomes.map((outcome) => [outcome.recipient, outcome])).values(),
];
const codesOf = (reasons: readonly Reason[]): string => ` ${reasons.map(({ code }) => code).join(" ")} `;

export function messageRowOf(input: HoldInput, message: string): Tables["held_messages"] {
  return {
    id: message,
    message_id: columnText(input.scan.messageId),
    envelope: toJson(input.envelope),
    trace: input.trace.replaceAll("\0", ""),
    authentication: toJson(input.authentication ?? null),
    assessment: toJson(input.scan.assessment),
    raw: input.raw,
    authenticated: input.authenticated ? toJson(input.authenticated) : null,
  };
}

export function rowsOf(
  input: HoldInput,
  message: string,
  at: number,
): { held: Tables["held_copies"][]; own: OutboxItem[] } {
  const { envelope, raw, scan } = input;
  const content = digest(raw);
  const cameFrom = RELEASED_LINE.exec(raw.toString("latin1", 0, RELEASED_WITHIN_BYTES))?.[1] ?? null;
  const about = [
    scan.subject,
    scan.from.name,
    scan.from.address,
    envelope.sender,
    scan.messageId,
    envelope.queueId ?? "",
    hostsIn(keptTargets(scan.assessment.links)).join(" "),
    ...(scan.attachments ?? []).map(({ name, sha256 }) => `${name} ${sha256}`),
  ];
  const log_id = input.logId ?? message;
  const heldRow = (outcome: Outcome): Tables["held_copies"] => {
    const reasons = reasonsFor(scan, outcome);
    return {
      id: newId(at),
      message,
      log_id,
      state: "held",
      fingerprint: digest(JSON.stringify([envelope.sender, outcome.recipient, content])),
      claims: 1,
      recipient: outcome.recipient,
      mailbox: keyText(outcome.mailbox),
      verdict: outcome.verdict,
      rule: outcome.rule,
      risk: scan.assessment.risk,
      lure: scan.assessment.lure,
      reason_codes: codesOf(reasons),
      search: searchText(...about, outcome.recipient),
      sender: columnText(envelope.sender),
      from_name: columnText(scan.from.name),
      from_address: columnText(scan.from.address),
      subject: columnText(scan.subject),
      size: raw.length,
      reasons: toJson(reasons),
      requested_at: null,
      label: null,
      changed_at: at,
      changed_by: null,
      reply: input.reply === undefined ? null : columnText(input.reply),
      came_from: cameFrom,
    };
  };
  const own = (input.ownCopies ?? []).flatMap(({ edition, outcomes }) =>
    [...batchesOf(oneEach(outcomes), BATCH_RECIPIENTS)].flatMap((some) => {
      const batch = newId(at);
      return some.map(heldRow).map((row) => {
        const { sender, recipient, fingerprint } = row;
        const copy = toJson({ edition, dsn: input.dsnOf?.(recipient), ifRefused: { ...row, fingerprint: null } });
        return newItem({ batch, sender, recipient, message, log_id, fingerprint, copy });
      });
    }),
  );
  return { held: oneEach(input.outcomes).map(heldRow), own };
}

/** The log's entry for the earlier attempt may have died with its process. */
const claimAgain = (table: "held_copies" | "outbox") => ({
  claims: sql<number>`${sql.ref(`${table}.claims`)} + 1`,
  log_id: sql<string>`excluded.log_id`,
});

export class Quarantine extends HeldMail {
  readonly #insertMessages = new PreparedInsert((rows: Tables["held_messages"][]) =>
    this.db.insertInto("held_messages").values(rows),
  );
  readonly #insertCopies = new PreparedInsert((rows: Tables["held_copies"][]) =>
    this.db
      .insertInto("held_copies")
      .values(rows)
      .onConflict((conflict) => conflict.column("fingerprint").doUpdateSet(claimAgain("held_copies")))
      .returning(["id", "recipient", "message"]),
  );
  readonly #insertOwnCopies = new PreparedInsert((rows: OutboxItem[]) =>
    this.db
      .insertInto("outbox")
      .values(rows)
      .onConflict((conflict) => conflict.column("fingerprint").doUpdateSet(claimAgain("outbox")))
      .returning(["id", "message"]),
  );

  /** A copy that an earlier attempt has left, with the same envelope and content, is not made twice. */
  hold(input: HoldInput): Promise<Hold> {
    const at = input.at ?? Date.now();
    const message = newId(at);
    const { held, own } = rowsOf(input, message, at);
    return this.db.transaction().execute(async (db) => {
      await this.#insertMessages.run(db, [messageRowOf(input, message)]);
      const copies = await this.#insertCopies.run(db, held);
      const queued = await this.#insertOwnCopies.run(db, own);
      if (![...copies, ...queued].some((copy) => copy.message === message)) await dropUnused(db, [message]);
      return { copies: copies.map(({ id, recipient }) => ({ id, recipient })), queued: queued.map(({ id }) => id) };
    });
  }

  /** Undoes a hold whose client was not told 250. A copy that another attempt relies on stays, as does one on its way. */
  async withdraw({ copies, queued }: Hold): Promise<void> {
    const parts = [
      { table: "held_copies", ids: copies.map(({ id }) => id), untouched: sql<boolean>`state = 'held'` },
      { table: "outbox", ids: queued, untouched: sql<boolean>`attempts = 0` },
    ] as const;
    await this.db.transaction().execute(async (db) => {
      for (const { table, ids, untouched } of parts) {
        for (const some of batchesOf(ids, TURN_ROWS)) {
          await db
            .updateTable(table)
            .set((row) => ({ claims: row("claims", "-", 1) }))
            .where("id", "in", some)
            .execute();
          const unclaimed = db.deleteFrom(table).where("id", "in", some).where("claims", "<=", 0);
          const removed = await unclaimed.where(untouched).returning("message").execute();
          await dropUnused(
            db,
            removed.flatMap(({ message }) => message ?? []),
          );
        }
      }
    });
  }

  /** Puts the copy in the outbox and gives its ID there; undefined if it is gone or was released before. */
  startRelease(id: string, by: string, label: Label | null): Promise<string | undefined> {
    return this.db.transaction().execute(async (db) => {
      const copy = await db
        .updateTable("held_copies")
        .set({ state: "releasing", label, reply: null, changed_at: Date.now(), changed_by: by })
        .where("id", "=", id)
        .where("state", "in", ["held", "confirmed"])
        .returning(["id", "sender", "recipient"])
        .executeTakeFirst();
      return copy && queueRelease(db, copy);
    });
  }

  /** Runs `alongside` in the same transaction, for the first request only. */
  requestRelease(id: string, alongside: (db: Database) => Promise<unknown>): Promise<boolean> {
    return this.db.transaction().execute(async (db) => {
      const { numUpdatedRows } = await db
        .updateTable("held_copies")
        .set({ requested_at: Date.now(), changed_at: Date.now() })
        .where("id", "=", id)
        .where("state", "=", "held")
        .where("requested_at", "is", null)
        .where("declined_at", "is", null)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) await alongside(db);
      return numUpdatedRows > 0;
    });
  }

  /** Closes the request, and runs `alongside` in the same transaction, if one is open. */
  decline(id: string, by: string | undefined, alongside: (db: Database) => Promise<unknown>): Promise<boolean> {
    const now = Date.now();
    return this.db.transaction().execute(async (db) => {
      const open = db.updateTable("held_copies").where("id", "=", id).where("requested_at", "is not", null);
      const { numUpdatedRows } = await open
        .where("state", "=", "held")
        .set({ requested_at: null, declined_at: now, ...(by && { changed_at: now, changed_by: by }) })
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) await alongside(db);
      return numUpdatedRows > 0;
    });
  }

  async unconfirm(id: string, by: string): Promise<boolean> {
    const confirmed = this.db.updateTable("held_copies").where("id", "=", id).where("state", "=", "confirmed");
    const undone = confirmed.set({ state: "held", label: null, changed_at: Date.now(), changed_by: by });
    return (await undone.executeTakeFirstOrThrow()).numUpdatedRows > 0;
  }

  async confirm(id: string, by: string): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("held_copies")
      .set({ state: "confirmed", label: "phishing", fingerprint: null, changed_at: Date.now(), changed_by: by })
      .where("id", "=", id)
      .where("state", "=", "held")
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** False if the copy is gone, or on its way out. */
  delete(id: string): Promise<boolean> {
    return this.db.transaction().execute(async (db) => {
      const idle = db.deleteFrom("held_copies").where("id", "=", id).where("state", "!=", "releasing");
      const removed = await idle.returning("message").executeTakeFirst();
      if (removed) await dropUnused(db, [removed.message]);
      return removed !== undefined;
    });
  }
}
