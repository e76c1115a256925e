// Deletes what has been kept long enough, in batches so small that mail never waits long for the store.
// Mail on its way out is never deleted, and neither are keys, settings or lists.

import { DAY_MS, HOUR_MS } from "../time.js";
import { deleteInBatches } from "./batches.js";
import { expireEvents } from "./events.js";
import { expireHistory } from "./history-rows.js";
import { firstIdAt } from "./ids.js";
import { dayOf } from "./log-keys.js";
import type { Database } from "./tables.js";
import { dropUnused } from "./unused-messages.js";

/** Freeing a message takes time in proportion to its size. */
const HELD_BATCH_ROWS = 20;
const SMALL_BATCH_ROWS = 1000;

const counted = async (deletion: { executeTakeFirstOrThrow(): Promise<{ numDeletedRows: bigint }> }): Promise<number> =>
  Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows);

/** Gives the number of copies deleted. */
export async function expireHeld(db: Database, before: number, signal?: AbortSignal): Promise<number> {
  const old = db.selectFrom("held_copies").select("id").where("id", "<", firstIdAt(before));
  let after = "";
  let deleted = 0;
  await deleteInBatches(
    async (rows) => {
      const ids = (await old.where("id", ">", after).orderBy("id").limit(rows).execute()).map(({ id }) => id);
      if (ids.length === 0) return 0;
      after = ids.at(-1) ?? after;
      await db.transaction().execute(async (transaction) => {
        const removed = await transaction
          .deleteFrom("held_copies")
          .where("id", "in", ids)
          .where("changed_at", "<", before)
          .where("state", "!=", "releasing")
          .returning("message")
          .execute();
        await dropUnused(
          transaction,
          removed.map(({ message }) => message),
        );
        deleted += removed.length;
      });
      return ids.length;
    },
    signal,
    HELD_BATCH_ROWS,
  );

  // Two nodes that each delete one of a message's last two copies both leave its bytes.
  const messages = db.selectFrom("held_messages").select("id").where("id", "<", firstIdAt(before));
  after = "";
  await deleteInBatches(
    async (rows) => {
      const ids = (await messages.where("id", ">", after).orderBy("id").limit(rows).execute()).map(({ id }) => id);
      after = ids.at(-1) ?? after;
      await dropUnused(db, ids);
      return ids.length;
    },
    signal,
    HELD_BATCH_ROWS,
  );
  return deleted;
}

/** Gives the number of log entries deleted. */
export async function expireRecords(db: Database, before: number, now: number, signal?: AbortSignal): Promise<number> {
  const oldest = (table: "log" | "log_details" | "clicks") => (rows: number) => {
    const ids = db.selectFrom(table).select("id").where("id", "<", firstIdAt(before)).orderBy("id").limit(rows);
    return counted(db.deleteFrom(table).where("id", "in", ids));
  };
  const entries = await deleteInBatches(oldest("log"), signal);
  await deleteInBatches(oldest("log_details"), signal);
  await deleteInBatches(oldest("clicks"), signal);

  await deleteInBatches(
    (rows) => {
      const keys = db
        .selectFrom("log_keys")
        .select(["day", "key", "log_id"])
        .where("day", "<", dayOf(before))
        .limit(rows);
      const batch = keys.$asTuple("day", "key", "log_id");
      return counted(db.deleteFrom("log_keys").where((row) => row(row.refTuple("day", "key", "log_id"), "in", batch)));
    },
    signal,
    SMALL_BATCH_ROWS,
  );
  await deleteInBatches(
    (rows) => {
      const counts = db.selectFrom("counts").select(["kind", "key", "hour"]).limit(rows);
      const batch = counts.where("hour", "<", dayOf(before) * (DAY_MS / HOUR_MS)).$asTuple("kind", "key", "hour");
      return counted(db.deleteFrom("counts").where((row) => row(row.refTuple("kind", "key", "hour"), "in", batch)));
    },
    signal,
    SMALL_BATCH_ROWS,
  );
  await deleteInBatches((rows) => {
    const ended = db.selectFrom("outbox").select("id").where("state", "in", ["sent", "failed"]);
    return counted(db.deleteFrom("outbox").where("id", "in", ended.where("due_at", "<", before).limit(rows)));
  }, signal);
  await expireEvents(db, before, signal);
  await expireHistory(db, dayOf(now), signal);
  return entries;
}
