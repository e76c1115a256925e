// What tracing and stopping a campaign need beside the log's search.
import { batchesOf, inTurns, TURN_ROWS } from "./batches.js";
import { timeOf } from "./ids.js";
import type { Database } from "./tables.js";

export interface Visit {
  readonly logId: string;
  /** "" if the link did not tell its readers apart. */
  readonly recipient: string;
  readonly at: number;
}

/** Those of the keys that mail had which came before that day, and was judged clean. */
export async function cleanKeysBefore(db: Database, keys: readonly string[], day: number): Promise<Set<string>> {
  const oldest = await db.selectFrom("log_keys").select("day").orderBy("day").limit(1).executeTakeFirst();
  const days = Array.from({ length: Math.max(0, day - (oldest?.day ?? day)) }, (_, back) => day - 1 - back);
  const found = new Set<string>();
  for (const some of days.length > 0 ? batchesOf(keys, TURN_ROWS) : []) {
    const rows = db.selectFrom("log_keys").where("day", "in", days).where("key", "in", some);
    // One entry a day stands for a key, of which there may be thousands.
    const firsts = rows.select((row) => ["key", row.fn.min("log_id").as("id")]).groupBy(["day", "key"]);
    const entries = db.selectFrom(firsts.as("firsts")).innerJoin("log", "log.id", "firsts.id");
    for (const { key } of await entries.select("key").where("verdict", "=", "clean").execute()) found.add(key);
  }
  return found;
}

/** The clicks that went on to the page. */
export async function visitsFrom(db: Database, logIds: readonly string[]): Promise<Visit[]> {
  const visits: Visit[] = [];
  const clicks = db.selectFrom("clicks").select(["id", "log_id", "recipient"]).where("step", "=", "continued");
  for (const some of batchesOf(logIds, TURN_ROWS)) {
    for (const { id, log_id, recipient } of await clicks.where("log_id", "in", some).execute())
      visits.push({ logId: log_id, recipient, at: timeOf(id) });
  }
  return visits;
}

export async function labelAsPhishing(db: Database, logIds: readonly string[]): Promise<void> {
  for await (const some of inTurns(logIds))
    await db.updateTable("log").set({ label: "phishing" }).where("id", "in", some).execute();
}

/** Up to `limit` entries that were judged risky, among the newest `within`. */
export async function newestFlagged(db: Database, within: number, limit: number): Promise<string[]> {
  const newest = db.selectFrom("log").select("id").orderBy("id", "desc");
  const edge = await newest.limit(1).offset(within).executeTakeFirst();
  const flagged = newest.where("id", ">", edge?.id ?? "").where("verdict", "!=", "clean");
  return (await flagged.where("result", "!=", "deferred").limit(limit).execute()).map(({ id }) => id);
}
