// The rows of the site's history: a text under a key, until a day. src/history says what they mean.
import type { CompiledQuery, Kysely } from "kysely";
import { batchesOf, deleteInBatches } from "./batches.js";
import { bumpMark } from "./marks.js";
import { PreparedInsert } from "./prepared-insert.js";
import type { Database } from "./tables.js";

export interface HistoryRow {
  readonly key: string;
  readonly record: string;
  /** The day after which it is deleted. */
  readonly until: number;
}

type Tables = Kysely<{ history: HistoryRow }>;
const tablesOf = (db: Database): Tables => db as unknown as Tables;

/** A look-up is padded to a multiple of this many keys, so that few statements serve for all. */
const KEY_STEP = 4;
const MAX_KEYS = 200;

export class HistoryRows {
  readonly #lookUps = new Map<number, CompiledQuery<HistoryRow>>();
  readonly #upsert: PreparedInsert<HistoryRow>;

  constructor(private readonly db: Database) {
    this.#upsert = new PreparedInsert((rows) =>
      tablesOf(db)
        .insertInto("history")
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .column("key")
            .doUpdateSet((row) => ({ record: row.ref("excluded.record"), until: row.ref("excluded.until") })),
        ),
    );
  }

  async read(keys: readonly string[], db: Database = this.db): Promise<HistoryRow[]> {
    const rows: HistoryRow[] = [];
    for (const parameters of batchesOf(keys, MAX_KEYS)) {
      while (parameters.length % KEY_STEP > 0) parameters.push("");
      const compiled =
        this.#lookUps.get(parameters.length) ??
        tablesOf(db)
          .selectFrom("history")
          .selectAll()
          .where(
            "key",
            "in",
            parameters.map(() => ""),
          )
          .compile();
      this.#lookUps.set(parameters.length, compiled);
      rows.push(...(await db.executeQuery<HistoryRow>({ ...compiled, parameters })).rows);
    }
    return rows;
  }

  /** In the order of their keys, from the first after `after`. */
  startingWith(prefix: string, limit: number, after = ""): Promise<HistoryRow[]> {
    const rows = tablesOf(this.db).selectFrom("history").selectAll();
    const within = rows.where("key", after ? ">" : ">=", after || prefix).where("key", "<", `${prefix}\u{10ffff}`);
    return within.orderBy("key").limit(limit).execute();
  }

  /** Replaces each row with what `change` makes of it, or deletes it. Gives the number that differ. */
  change(
    keys: readonly string[],
    change: (key: string, record: string | undefined) => HistoryRow | undefined,
  ): Promise<number> {
    return this.db.transaction().execute(async (db) => {
      // Writers take turns at this row, so that no node overwrites what another has just added.
      await bumpMark(db, "history");
      const old = new Map((await this.read(keys, db)).map(({ key, record }) => [key, record]));
      const changed = keys
        .map((key) => ({ key, row: change(key, old.get(key)) }))
        .filter(({ key, row }) => row?.record !== old.get(key));
      await this.#upsert.run(
        db,
        changed.flatMap(({ row }) => row ?? []),
      );
      const gone = changed.flatMap(({ key, row }) => (row ? [] : key));
      for (const batch of batchesOf(gone)) await tablesOf(db).deleteFrom("history").where("key", "in", batch).execute();
      return changed.length;
    });
  }
}

export function expireHistory(db: Database, today: number, signal?: AbortSignal): Promise<number> {
  return deleteInBatches(async (rows) => {
    const old = tablesOf(db).selectFrom("history").select("key").where("until", "<", today).limit(rows);
    return Number(
      (await tablesOf(db).deleteFrom("history").where("key", "in", old).executeTakeFirstOrThrow()).numDeletedRows,
    );
  }, signal);
}
