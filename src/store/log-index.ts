// Looks log entries up by their keys. The index is led by the day, so it is read a day at a time, from the newest back.
import { timeOf } from "./ids.js";
import { dayOf, type KeyMatch } from "./log-keys.js";
import type { Range } from "./paging.js";
import type { Database } from "./tables.js";

/** Most keys are rare, so after the first day each query takes in this many times as many. */
const DAYS_GROWTH = 3;

/** One query serves all whole keys, and each prefix takes its own. */
function grouped(keys: readonly KeyMatch[]): (readonly string[] | { prefix: string })[] {
  const whole = keys.filter((key) => typeof key === "string");
  return [...(whole.length > 0 ? [whole] : []), ...keys.filter((key) => typeof key !== "string")];
}

export class LogIndex {
  private constructor(
    private readonly db: Database,
    /** The days that the log spans, newest first. */
    private readonly days: readonly number[],
  ) {}

  static async of(db: Database): Promise<LogIndex> {
    const end = (order: "asc" | "desc") =>
      db.selectFrom("log_keys").select("day").orderBy("day", order).limit(1).executeTakeFirst();
    const [first, last] = [await end("asc"), await end("desc")];
    const length = first && last ? last.day - first.day + 1 : 0;
    return new LogIndex(
      db,
      Array.from({ length }, (_, back) => (last?.day ?? 0) - back),
    );
  }

  #rows(keys: readonly KeyMatch[], days: readonly number[]) {
    const rows = this.db.selectFrom("log_keys").select("log_id").where("day", "in", days);
    return (days.length > 0 ? grouped(keys) : []).map((group) =>
      "prefix" in group
        ? rows.where("key", ">=", group.prefix).where("key", "<", `${group.prefix}\u{10ffff}`)
        : rows.where("key", "in", group),
    );
  }

  async hasAny(keys: readonly KeyMatch[]): Promise<boolean> {
    for (const rows of this.#rows(keys, this.days)) if (await rows.limit(1).executeTakeFirst()) return true;
    return false;
  }

  /** The newest entries that have one of the keys. */
  async newest(keys: readonly KeyMatch[], { from, before }: Range, limit: number): Promise<string[]> {
    // A range without an end has no time there.
    const days = this.days.filter((day) => day >= dayOf(timeOf(from)) && !(day > dayOf(timeOf(before))));
    const ids = new Set<string>();
    for (let span = 1; days.length > 0 && ids.size < limit; span *= DAYS_GROWTH) {
      for (const rows of this.#rows(keys, days.splice(0, span))) {
        const within = rows.distinct().where("log_id", ">=", from).where("log_id", "<", before);
        for (const { log_id } of await within.orderBy("log_id", "desc").limit(limit).execute()) ids.add(log_id);
      }
    }
    return [...ids].sort().reverse().slice(0, limit);
  }

  /** Those of `ids`, which are newest first, that have one of the keys. */
  async among(ids: readonly string[], keys: readonly KeyMatch[]): Promise<string[]> {
    const found = new Set<string>();
    for (const rows of this.#rows(keys, [...new Set(ids.map((id) => dayOf(timeOf(id))))])) {
      const within = rows.where("log_id", ">=", ids.at(-1) ?? "").where("log_id", "<=", ids[0] ?? "");
      for (const { log_id } of await within.execute()) found.add(log_id);
    }
    return ids.filter((id) => found.has(id));
  }
}
