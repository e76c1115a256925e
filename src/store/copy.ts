// Copies a SQLite store into an empty PostgreSQL one: every table, in one transaction and in constant memory.
// The file is locked meanwhile, so no mail can be held in it and then be missing from the copy.
import Sqlite from "better-sqlite3";
import { type Kysely, sql } from "kysely";
import { UserError } from "../user-error.js";
import { requireStore } from "./backup.js";
import { storeFile } from "./sqlite.js";
import { isBusy } from "./sqlite-driver.js";
import { openStore, type StoreSettings } from "./store.js";

/** Times the widest table's columns, this stays under PostgreSQL's 65,535 parameters. */
const BATCH_ROWS = 500;
const BATCH_BYTES = 4 * 2 ** 20;

type Row = Record<string, string | number | Buffer | null>;
type AnyTables = Kysely<Record<string, Row>>;
type Progress = (table: string, rows: number) => void;

function lock(file: string): Sqlite.Database {
  const database = new Sqlite(file, { fileMustExist: true, timeout: 0 });
  try {
    database.pragma("locking_mode = exclusive");
    return database.exec("begin exclusive");
  } catch (error) {
    database.close();
    throw isBusy(error) ? new UserError("The SQLite store is in use; stop Mailweir first.") : error;
  }
}

function* batchesIn(source: Sqlite.Database, table: string): Generator<Row[]> {
  let rows: Row[] = [];
  let bytes = 0;
  for (const row of source.prepare<[], Row>(`select * from "${table}"`).iterate()) {
    for (const value of Object.values(row)) if (value !== null && typeof value !== "number") bytes += value.length;
    if (rows.push(row) < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield rows;
    [rows, bytes] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}

async function copyTables(source: Sqlite.Database, target: AnyTables, tables: string[], tell: Progress): Promise<void> {
  for (const table of tables) {
    if (!(await target.selectFrom(table).selectAll().limit(1).executeTakeFirst())) continue;
    throw new UserError(
      "The database at store.url has been used already, and nothing was copied. Name a new one, and copy before a gateway starts on it.",
    );
  }
  for (const table of tables) {
    let copied = 0;
    for (const rows of batchesIn(source, table)) {
      await target.insertInto(table).values(rows).execute();
      copied += rows.length;
    }
    // Without statistics the first queries would read whole tables.
    await sql`analyze ${sql.table(table)}`.execute(target);
    tell(table, copied);
  }
}

export async function copyToPostgres(settings: StoreSettings, tell: Progress): Promise<void> {
  const { dataDir } = settings;
  if (!settings.store?.url) throw new UserError("There is nowhere to copy to; set store.url to a PostgreSQL database.");
  requireStore({ dataDir });
  // Opening brings both to this version's format.
  const local = await openStore({ dataDir });
  const tables = (await local.db.introspection.getTables()).map(({ name }) => name);
  await local.close();
  // The only foreign key points to this one.
  tables.sort((a, b) => Number(b === "held_messages") - Number(a === "held_messages"));

  const source = lock(storeFile(dataDir));
  const target = await openStore(settings);
  try {
    await target.db.transaction().execute((db) => copyTables(source, db as unknown as AnyTables, tables, tell));
  } catch (cause) {
    if (cause instanceof UserError || !(cause instanceof Error)) throw cause;
    throw new UserError(`The copy failed and was undone: ${cause.message}. Mend that, and run it again.`, { cause });
  } finally {
    source.close();
    await target.close();
  }
}
