// Releases, recipients' own copies and our own letters on their way out, one item for each recipient. An attempt is
// leased, so that only one node makes it, and one that dies is made again. A release or an own copy that cannot be
// delivered is held, with the reply.
import { MINUTE_MS } from "../time.js";
import { batchesOf, TURN_ROWS } from "./batches.js";
import { newId } from "./ids.js";
import { type Database, fromJson, type Tables } from "./tables.js";
import { columnText } from "./text.js";
import { dropUnused } from "./unused-messages.js";

/** An attempt renews it while it lasts, so this is how long a copy waits for a node that has died. */
export const LEASE_MS = MINUTE_MS;
/** Whoever queues a copy sees to the first attempt. The job steps in only if they died before it. */
const FIRST_ATTEMPT_WITHIN_MS = MINUTE_MS;

export type OutboxItem = Tables["outbox"];
type Listed = Pick<OutboxItem, (typeof LISTED)[number]>;
const LISTED = ["id", "state", "held_id", "sender", "recipient", "message_id", "attempts", "due_at", "reply"] as const;

export interface OwnMail {
  readonly sender: string;
  readonly recipient: string;
  readonly messageId: string;
  readonly raw: Buffer;
}

export type Ending =
  | { readonly state: "sent" | "failed"; readonly reply: string }
  | { readonly state: "queued"; readonly reply: string; readonly retryAt: number };

/** Unless it names a batch, it is one of its own, with the same ID. */
export function newItem(fields: Pick<OutboxItem, "sender" | "recipient"> & Partial<OutboxItem>): OutboxItem {
  const id = newId();
  return {
    id,
    batch: id,
    state: "queued",
    held_id: null,
    message_id: "",
    raw: null,
    message: null,
    log_id: null,
    fingerprint: null,
    claims: 1,
    copy: null,
    attempts: 0,
    due_at: Date.now() + FIRST_ATTEMPT_WITHIN_MS,
    lease_ends: 0,
    reply: null,
    ...fields,
  };
}

async function queue(db: Database, item: OutboxItem): Promise<string> {
  await db.insertInto("outbox").values(item).execute();
  return item.batch;
}

export function queueRelease(db: Database, copy: { id: string; sender: string; recipient: string }): Promise<string> {
  return queue(db, newItem({ held_id: copy.id, sender: copy.sender, recipient: copy.recipient }));
}

export function queueOwnMail(db: Database, { sender, recipient, messageId, raw }: OwnMail): Promise<string> {
  return queue(db, newItem({ sender, recipient, message_id: messageId, raw, due_at: 0 }));
}

async function settleItem(db: Database, item: OutboxItem, ending: Ending, now: number): Promise<void> {
  const reply = columnText(ending.reply);
  let leased = db.updateTable("outbox").where("id", "=", item.id).where("state", "=", "queued");
  // A delivery counts even if its lease has run out; a failure is then no longer the last word.
  if (ending.state !== "sent") leased = leased.where("attempts", "=", item.attempts);
  // The bytes go once they are not needed: our own mail carries sign-in links.
  const ended = { due_at: now, raw: null, message: null, copy: null };
  const settled = await leased
    .set({
      ...(ending.state === "queued" ? { due_at: ending.retryAt } : ended),
      state: ending.state,
      reply,
      lease_ends: 0,
    })
    .returning("log_id")
    .executeTakeFirst();
  if (!settled) return;

  if (item.held_id !== null) {
    const copy = { sent: { state: "released", fingerprint: null }, failed: { state: "held" }, queued: {} } as const;
    await db
      .updateTable("held_copies")
      .set({ ...copy[ending.state], reply, changed_at: now })
      .where("id", "=", item.held_id)
      .where("state", "=", "releasing")
      .execute();
  } else if (item.copy !== null && ending.state === "failed") {
    // Its ID is of now, so that the recipient's next report has it.
    const held = { ...fromJson(item.copy).ifRefused, id: newId(now), log_id: settled.log_id ?? "" };
    await db
      .insertInto("held_copies")
      .values({ ...held, reply, changed_at: now })
      .execute();
  }
}

export class Outbox {
  constructor(private readonly db: Database) {}

  /** The batches of the oldest items. */
  async due(now: number, limit: number): Promise<string[]> {
    const due = this.db.selectFrom("outbox").select("batch").where("state", "=", "queued").where("due_at", "<=", now);
    return [...new Set((await due.orderBy("due_at").orderBy("id").limit(limit).execute()).map(({ batch }) => batch))];
  }

  async ofRelease(heldId: string): Promise<string | undefined> {
    const queued = this.db.selectFrom("outbox").select("batch").where("state", "=", "queued");
    return (await queued.where("held_id", "=", heldId).executeTakeFirst())?.batch;
  }

  /** Those of the held copies that were delivered since then. This outlasts the copies themselves. */
  async released(heldIds: readonly string[], since: number): Promise<Set<string | null | undefined>> {
    const sent = this.db
      .selectFrom("outbox")
      .select("held_id")
      .where("state", "=", "sent")
      .where("due_at", ">=", since);
    const found = new Set<string | null>();
    for (const some of batchesOf(heldIds, TURN_ROWS))
      for (const { held_id } of await sent.where("held_id", "in", some).execute()) found.add(held_id);
    return found;
  }

  /** For own copies whose client has its 250. They are due, and the same message again is no retry but new mail. */
  async accepted(ids: readonly string[], now: number): Promise<void> {
    for (const some of batchesOf(ids, TURN_ROWS)) {
      await this.db
        .updateTable("outbox")
        .set((row) => ({
          fingerprint: null,
          due_at: row.case().when("attempts", "=", 0).then(now).else(row.ref("due_at")).end(),
        }))
        .where("id", "in", some)
        .execute();
    }
  }

  /** The items of the batch that have not gone out, and that no other attempt has. */
  lease(batch: string, now: number, dueBy: number = Number.MAX_SAFE_INTEGER): Promise<OutboxItem[]> {
    return this.db
      .updateTable("outbox")
      .set((row) => ({ due_at: now + LEASE_MS, lease_ends: now + LEASE_MS, attempts: row("attempts", "+", 1) }))
      .where("batch", "=", batch)
      .where("state", "=", "queued")
      .where("lease_ends", "<=", now)
      .where("due_at", "<=", dueBy)
      .returningAll()
      .execute();
  }

  /** What has been settled meanwhile stays so. */
  async renew(items: readonly OutboxItem[], now: number): Promise<void> {
    await this.db
      .updateTable("outbox")
      .set({ due_at: now + LEASE_MS, lease_ends: now + LEASE_MS })
      .where(
        "id",
        "in",
        items.map(({ id }) => id),
      )
      .where("lease_ends", ">", 0)
      .execute();
  }

  /** It may be repeated. */
  async settle(endings: ReadonlyMap<OutboxItem, Ending>, now: number): Promise<void> {
    await this.db.transaction().execute(async (db) => {
      for (const [item, ending] of endings) await settleItem(db, item, ending, now);
    });
    // After the commit, or two attempts that end together would each leave the bytes for the other.
    await dropUnused(
      this.db,
      [...endings.keys()].flatMap(({ message }) => message ?? []),
    );
  }

  /** Newest first. For "sent" and "failed", `since` is when the last attempt ended. */
  list(state: OutboxItem["state"], since: number, limit: number): Promise<Listed[]> {
    return this.db
      .selectFrom("outbox")
      .select(LISTED)
      .where("state", "=", state)
      .where("due_at", ">=", since)
      .orderBy("due_at", "desc")
      .limit(limit)
      .execute();
  }
}
