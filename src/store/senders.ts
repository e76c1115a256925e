// Whom the site has dealt with: addresses that it wrote to, and those whose clean, authenticated mail began
// at least a day ago, so that one harmless message does not make the next minute's lure look familiar.

import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../time.js";
import { raiseMark, readMark } from "./marks.js";
import { PreparedInsert } from "./prepared-insert.js";
import type { Database, Tables } from "./tables.js";
import { keyText } from "./text.js";

/** In a younger history every sender would be a first contact. */
const HISTORY_NEEDED_MS = 14 * DAY_MS;
const CACHED_SENDERS = 20_000;
const CACHE_MS = 10 * MINUTE_MS;
/** After a failed look-up, so that each message does not wait for a store that is away. */
const PAUSE_AFTER_FAULT_MS = 5 * SECOND_MS;
const STARTED = "sender-history-started";

export interface Contact {
  readonly address: string;
  readonly at: number;
  readonly direction: "from" | "to";
}

type Row = Tables["senders"];

export class Senders {
  readonly #cache = new LRUCache<string, Row>({ max: CACHED_SENDERS, ttl: CACHE_MS });
  readonly #lookUp;
  readonly #insert: PreparedInsert<Row>;
  #startedAt: number | undefined;
  #pausedUntil = 0;

  constructor(private readonly db: Database) {
    // Compiled once: this runs for every message.
    this.#lookUp = db.selectFrom("senders").selectAll().where("address", "=", "").compile();
    const earlier = sql<number>`case when excluded.known_from < senders.known_from
      then excluded.known_from else senders.known_from end`;
    this.#insert = new PreparedInsert((rows) =>
      db
        .insertInto("senders")
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .column("address")
            .doUpdateSet((row) => ({ known_from: earlier, last_seen: row.ref("excluded.last_seen") })),
        ),
    );
  }

  /** Undefined while the history cannot tell, as when the store is away: mail that is not held does not need it. */
  async known(address: string, now: number = Date.now()): Promise<boolean | undefined> {
    if (address === "" || performance.now() < this.#pausedUntil) return undefined;
    try {
      return await this.#known(keyText(address), now);
    } catch {
      this.#pausedUntil = performance.now() + PAUSE_AFTER_FAULT_MS;
      return undefined;
    }
  }

  async #known(key: string, now: number): Promise<boolean | undefined> {
    let row = this.#cache.get(key);
    if (!row) {
      row = (await this.db.executeQuery<Row>({ ...this.#lookUp, parameters: [key] })).rows[0];
      if (row) this.#cache.set(key, row);
    }
    if (row && row.known_from <= now) return true;
    this.#startedAt ??= await readMark(this.db, STARTED);
    return now - (this.#startedAt ?? now) >= HISTORY_NEEDED_MS ? false : undefined;
  }

  /** Runs in the log's transaction. */
  async write(db: Database, contacts: readonly Contact[]): Promise<void> {
    const rows = new Map<string, Row>();
    for (const { address, at, direction } of contacts) {
      const key = keyText(address);
      const knownFrom = Math.min(direction === "to" ? at : at + DAY_MS, rows.get(key)?.known_from ?? Infinity);
      const cached = this.#cache.get(key);
      if (cached && cached.known_from <= knownFrom && at - cached.last_seen < DAY_MS) continue;
      this.#cache.delete(key);
      rows.set(key, { address: key, known_from: knownFrom, last_seen: at });
    }
    // Where incoming mail is not authenticated, the history never learns who writes to the site.
    const first = contacts.find(({ direction }) => direction === "from");
    if (first && this.#startedAt === undefined) await raiseMark(db, STARTED, first.at, 0);
    const inOrder = [...rows.values()].sort((a, b) => (a.address < b.address ? -1 : 1));
    await this.#insert.run(db, inOrder);
  }
}
