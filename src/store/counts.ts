// Hourly counters, written with the log, so that charts never read the log itself. They count scanned incoming mail.
import type { Lure } from "../detect/lure.js";
import type { Verdict } from "../detect/verdict.js";
import type { Action } from "../policy/outcome.js";
import { HOUR_MS } from "../time.js";
import { PreparedInsert } from "./prepared-insert.js";
import type { Database, Tables } from "./tables.js";

export const RISK_BUCKETS = 100;
export const riskBucket = (risk: number): number => Math.min(Math.floor(risk * RISK_BUCKETS + 1e-9), RISK_BUCKETS - 1);

/** What each kind of counter is keyed by. A message counts once, under its strictest verdict and action. */
interface Keys {
  verdict: Verdict;
  action: Action;
  /** Of risky mail only. */
  lure: Lure;
  /** A mailbox that risky mail was meant for. */
  target: string;
  risk: `${number}`;
}
type CountKind = keyof Keys;

export interface Period {
  readonly since: number;
  readonly until?: number;
}

const hourOf = (at: number): number => Math.floor(at / HOUR_MS);

/** Counts on their way to the store. */
export class Tally {
  readonly #rows = new Map<string, Tables["counts"]>();

  add<K extends CountKind>(kind: K, key: Keys[K], at: number): void {
    const hour = hourOf(at);
    const name = `${kind} ${hour} ${key}`;
    const row = this.#rows.get(name);
    if (row) row.count += 1;
    else this.#rows.set(name, { kind, key, hour, count: 1 });
  }

  /** In one order on every node, so that two transactions cannot deadlock. */
  get rows(): Tables["counts"][] {
    return [...this.#rows.keys()].sort().flatMap((name) => this.#rows.get(name) ?? []);
  }
}

/** Adds a tally's rows to the counters. */
export function countsInsert(db: Database): PreparedInsert<Tables["counts"]> {
  return new PreparedInsert((rows) =>
    db
      .insertInto("counts")
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .columns(["kind", "key", "hour"])
          .doUpdateSet((row) => ({ count: row("counts.count", "+", row.ref("excluded.count")) })),
      ),
  );
}

export class Counts {
  constructor(private readonly db: Database) {}

  #within(kind: CountKind, { since, until = Date.now() + HOUR_MS }: Period) {
    return this.db
      .selectFrom("counts")
      .where("kind", "=", kind)
      .where("hour", ">=", hourOf(since))
      .where("hour", "<", Math.ceil(until / HOUR_MS));
  }

  /** `at` is the start of the hour. Hours without mail are left out. */
  async byHour<K extends CountKind>(kind: K, period: Period): Promise<{ at: number; key: Keys[K]; count: number }[]> {
    const rows = await this.#within(kind, period).select(["hour", "key", "count"]).orderBy("hour").execute();
    return rows.map(({ hour, key, count }) => ({ at: hour * HOUR_MS, key: key as Keys[K], count }));
  }

  /** Largest first. */
  async totals<K extends CountKind>(kind: K, period: Period, limit = 1000): Promise<{ key: Keys[K]; count: number }[]> {
    const rows = await this.#within(kind, period)
      .select((row) => ["key", row.fn.sum("count").as("total")])
      .groupBy("key")
      .orderBy("total", "desc")
      .orderBy("key")
      .limit(limit)
      .execute();
    return rows.map(({ key, total }) => ({ key: key as Keys[K], count: Number(total) }));
  }

  /** Messages by risk: bucket 72 holds risks from 0.72 up to 0.73. */
  async riskHistogram(period: Period): Promise<number[]> {
    const buckets = new Array<number>(RISK_BUCKETS).fill(0);
    for (const { key, count } of await this.totals("risk", period)) buckets[Number(key)] = count;
    return buckets;
  }
}
