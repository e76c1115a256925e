// Changes the quarantine. `hold` returns only once the message is on disk, and throws otherwise. Every change of
// state is a conditional update, so of two people or nodes that act at once, one wins.
import { hash } from "node:crypto";
import { sql } from "kysely";
import type { Authentication } from "../detect/context.js";
import type { Reason } from "../detect/reason.js";
import type { Envelope } from "../mail/envelope.js";
import type { Outcome } from "../policy/outcome.js";
import { reasonsFor } from "../policy/reasons.js";
import type { Scan } from "../scan/scanner.js";
import { HeldMail } from "./held-mail.js";
import { newId } from "./ids.js";
import { queueRelease } from "./outbox.js";
import { PreparedInsert } from "./prepared-insert.js";
import { type Database, type Label, type Tables, toJson } from "./tables.js";
import { columnText, keyText, searchText } from "./text.js";

export const RELEASED_HEADER = "X-Mailweir-Released";
const RELEASED_LINE = new RegExp(`^${RELEASED_HEADER}: (\\w{20})\\r?$`, "m");
/** Our headers stand at the top, under no more than a few Received lines. */
const RELEASED_WITHIN_BYTES = 16_384;

export interface HoldInput {
  readonly envelope: Envelope;
  /** As received, so that a second attempt of the client is recognised. */
  readonly raw: Buffer;
  /** Our Received line with its CRLF, or "". */
  readonly trace: string;
  readonly scan: Scan;
  readonly authentication?: Authentication | undefined;
  /** One for each recipient whose copy is held. */
  readonly outcomes: readonly Outcome[];
  readonly at?: number | undefined;
}

export interface Hold {
  readonly copies: readonly { readonly id: string; readonly recipient: string }[];
}

const digest = (data: Buffer | string): string => hash("sha256", data, "base64url");
const codesOf = (reasons: readonly Reason[]): string => ` ${reasons.map(({ code }) => code).join(" ")} `;

function copyRows(input: HoldInput, message: string, at: number): Tables["held_copies"][] {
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
  ];
  const outcomes = new Map(input.outcomes.map((outcome) => [outcome.recipient, outcome]));
  return [...outcomes.values()].map((outcome) => {
    const reasons = reasonsFor(scan, outcome);
    return {
      id: newId(at),
      message,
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
      reply: null,
      came_from: cameFrom,
    };
  });
}

/** Deletes the bytes of those messages that no copy needs any more. */
export async function dropUnused(db: Database, messages: readonly string[]): Promise<void> {
  if (messages.length === 0) return;
  await db
    .deleteFrom("held_messages")
    .where("id", "in", [...new Set(messages)])
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("held_copies").select("message").whereRef("message", "=", "held_messages.id"))),
    )
    .execute();
}

export class Quarantine extends HeldMail {
  readonly #insertMessages = new PreparedInsert((rows: Tables["held_messages"][]) =>
    this.db.insertInto("held_messages").values(rows),
  );
  readonly #insertCopies = new PreparedInsert((rows: Tables["held_copies"][]) =>
    this.db
      .insertInto("held_copies")
      .values(rows)
      .onConflict((conflict) =>
        conflict.column("fingerprint").doUpdateSet((row) => ({ claims: row("held_copies.claims", "+", sql.lit(1)) })),
      )
      .returning(["id", "recipient", "message"]),
  );

  /** A copy that is held already, with the same envelope and content, is not held twice. */
  hold(input: HoldInput): Promise<Hold> {
    const at = input.at ?? Date.now();
    const message = newId(at);
    const rows = copyRows(input, message, at);
    return this.db.transaction().execute(async (db) => {
      await this.#insertMessages.run(db, [
        {
          id: message,
          message_id: columnText(input.scan.messageId),
          envelope: toJson(input.envelope),
          trace: input.trace.replaceAll("\0", ""),
          authentication: toJson(input.authentication ?? null),
          assessment: toJson(input.scan.assessment),
          raw: input.raw,
        },
      ]);
      const copies = await this.#insertCopies.run(db, rows);
      if (!copies.some((copy) => copy.message === message)) await dropUnused(db, [message]);
      return { copies: copies.map(({ id, recipient }) => ({ id, recipient })) };
    });
  }

  /** Undoes a hold whose client was not told 250. A copy that another attempt relies on stays. */
  async withdraw(hold: Hold): Promise<void> {
    const ids = hold.copies.map(({ id }) => id);
    if (ids.length === 0) return;
    await this.db.transaction().execute(async (db) => {
      await db
        .updateTable("held_copies")
        .set((row) => ({ claims: row("claims", "-", 1) }))
        .where("id", "in", ids)
        .execute();
      const unclaimed = db.deleteFrom("held_copies").where("id", "in", ids).where("claims", "<=", 0);
      const removed = await unclaimed.where("state", "=", "held").returning("message").execute();
      await dropUnused(
        db,
        removed.map(({ message }) => message),
      );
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
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) await alongside(db);
      return numUpdatedRows > 0;
    });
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
