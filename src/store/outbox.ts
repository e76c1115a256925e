// Releases and our own mail on their way out. An attempt is leased, so that only one node makes it, and one that
// dies is made again. A release that cannot be delivered returns to the quarantine with the reply.
import { MINUTE_MS } from "../time.js";
import { newId } from "./ids.js";
import type { Database, Tables } from "./tables.js";
import { columnText } from "./text.js";

/** Longer than any SMTP transaction of ours may last. */
const LEASE_MS = 15 * MINUTE_MS;
/** Whoever releases makes the first attempt, to learn the reply. The job steps in only if they died before it. */
const FIRST_ATTEMPT_WITHIN_MS = MINUTE_MS;

export type OutboxItem = Tables["outbox"];

export interface OwnMail {
  readonly sender: string;
  readonly recipient: string;
  readonly messageId: string;
  readonly raw: Buffer;
}

export type Ending =
  | { readonly state: "sent" | "failed"; readonly reply: string }
  | { readonly state: "queued"; readonly reply: string; readonly retryAt: number };

async function queue(
  db: Database,
  item: Pick<OutboxItem, "held_id" | "sender" | "recipient" | "message_id" | "raw" | "due_at">,
): Promise<string> {
  const id = newId();
  await db
    .insertInto("outbox")
    .values({ ...item, id, state: "queued", attempts: 0, leased_until: 0, reply: null })
    .execute();
  return id;
}

export function queueRelease(db: Database, copy: { id: string; sender: string; recipient: string }): Promise<string> {
  const { id, sender, recipient } = copy;
  const due_at = Date.now() + FIRST_ATTEMPT_WITHIN_MS;
  return queue(db, { held_id: id, sender, recipient, message_id: "", raw: null, due_at });
}

export function queueOwnMail(db: Database, { sender, recipient, messageId, raw }: OwnMail): Promise<string> {
  return queue(db, { held_id: null, sender, recipient, message_id: messageId, raw, due_at: 0 });
}

export class Outbox {
  constructor(private readonly db: Database) {}

  /** Oldest first. */
  async due(now: number, limit: number): Promise<string[]> {
    const due = this.db.selectFrom("outbox").select("id").where("state", "=", "queued").where("due_at", "<=", now);
    return (await due.orderBy("due_at").limit(limit).execute()).map(({ id }) => id);
  }

  async ofRelease(heldId: string): Promise<string | undefined> {
    const queued = this.db.selectFrom("outbox").select("id").where("state", "=", "queued");
    return (await queued.where("held_id", "=", heldId).executeTakeFirst())?.id;
  }

  /** Undefined if the item has gone out, or another attempt has it. */
  lease(id: string, now: number): Promise<OutboxItem | undefined> {
    return this.db
      .updateTable("outbox")
      .set((row) => ({ due_at: now + LEASE_MS, leased_until: now + LEASE_MS, attempts: row("attempts", "+", 1) }))
      .where("id", "=", id)
      .where("state", "=", "queued")
      .where("leased_until", "<=", now)
      .returningAll()
      .executeTakeFirst();
  }

  async settle(item: OutboxItem, ending: Ending, now: number): Promise<void> {
    const reply = columnText(ending.reply);
    await this.db.transaction().execute(async (db) => {
      let leased = db.updateTable("outbox").where("id", "=", item.id).where("state", "=", "queued");
      // A delivery counts even if its lease has run out; a failure is then no longer the last word.
      if (ending.state !== "sent") leased = leased.where("attempts", "=", item.attempts);
      // The bytes go once they are not needed: our own mail carries sign-in links.
      const change = ending.state === "queued" ? { due_at: ending.retryAt } : { due_at: now, raw: null };
      const { numUpdatedRows } = await leased
        .set({ ...change, state: ending.state, reply, leased_until: 0 })
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n || item.held_id === null) return;

      const copy = {
        sent: { state: "released", fingerprint: null },
        failed: { state: "held" },
        queued: {},
      } as const;
      await db
        .updateTable("held_copies")
        .set({ ...copy[ending.state], reply, changed_at: now })
        .where("id", "=", item.held_id)
        .where("state", "=", "releasing")
        .execute();
    });
  }

  /** Newest first. For "sent" and "failed", `since` is when the last attempt ended. */
  list(state: OutboxItem["state"], since: number, limit: number): Promise<Omit<OutboxItem, "raw" | "leased_until">[]> {
    return this.db
      .selectFrom("outbox")
      .select(["id", "state", "held_id", "sender", "recipient", "message_id", "attempts", "due_at", "reply"])
      .where("state", "=", state)
      .where("due_at", ">=", since)
      .orderBy("due_at", "desc")
      .limit(limit)
      .execute();
  }
}
