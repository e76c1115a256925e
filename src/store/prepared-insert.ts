// An insert that runs for each message. Kysely takes longer to build and compile one than SQLite takes to run it,
// so it is compiled once for each of a few numbers of rows.
import type { Compilable, CompiledQuery } from "kysely";
import type { Database } from "./tables.js";

/** Rows in one statement. Any number is made up of these. */
const SIZES = [32, 8, 1];

export class PreparedInsert<Row extends object, Returned = unknown> {
  readonly #compiled = new Map<number, CompiledQuery<Returned>>();
  #columns: (keyof Row)[] | undefined;

  /** Each row must give all columns, and the statement may have no other parameters: write constants with `sql.lit`. */
  constructor(private readonly build: (rows: Row[]) => Compilable<Returned>) {}

  /** Gives the rows of the `returning` clause. */
  async run(db: Database, rows: readonly Row[]): Promise<Returned[]> {
    const returned: Returned[] = [];
    let at = 0;
    for (const size of SIZES) {
      for (; rows.length - at >= size; at += size) {
        returned.push(...(await db.executeQuery(this.#queryFor(rows.slice(at, at + size)))).rows);
      }
    }
    return returned;
  }

  #queryFor(rows: Row[]): CompiledQuery<Returned> {
    this.#columns ??= Object.keys(rows[0] ?? {}) as (keyof Row)[];
    const parameters: unknown[] = [];
    for (const row of rows) for (const column of this.#columns) parameters.push(row[column]);
    const { query, queryId, sql } = this.#compiled.get(rows.length) ?? this.#compile(rows.length, this.#columns);
    return { query, queryId, sql, parameters };
  }

  /** From blank rows, as the compiled form would keep real ones in memory. */
  #compile(length: number, columns: readonly (keyof Row)[]): CompiledQuery<Returned> {
    const blank = Object.fromEntries(columns.map((column) => [column, null])) as Row;
    const compiled = this.build(new Array<Row>(length).fill(blank)).compile();
    this.#compiled.set(length, compiled);
    return compiled;
  }
}
