// The store as a SQLite file. A commit has reached the disk when it returns, several processes may share the file,
// and only the service's user can read it or its backups.

import { closeSync, existsSync, linkSync, mkdirSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { DEFAULT_MIGRATION_TABLE, sql } from "kysely";
import { UserError } from "../user-error.js";
import { sync, writeWhole } from "../write-whole.js";
import type { StoreDialect } from "./dialect.js";
import { BUSY_TIMEOUT_MS, isBusy, kyselyOn } from "./sqlite-driver.js";

/** A burst of large held messages grows the write-ahead log; it shrinks back to this. */
const WAL_LIMIT_BYTES = 32 * 2 ** 20;

export const storeFile = (dataDir: string): string => join(dataDir, "mailweir.sqlite");

function openFile(file: string): Sqlite.Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // SQLite gives its side files this file's mode. Closing any descriptor of a file drops the process's locks on it,
  // so one that exists is left alone.
  if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  database.pragma("journal_mode = wal");
  database.pragma("synchronous = full");
  database.pragma("foreign_keys = on");
  database.pragma("secure_delete = on");
  database.pragma("temp_store = memory");
  database.pragma(`journal_size_limit = ${WAL_LIMIT_BYTES}`);
  return database;
}

/** Copies one moment of the database while others go on writing. `target` appears whole or not at all. */
function snapshot(database: Sqlite.Database, target: string): void {
  writeWhole(target, (partial) => {
    closeSync(openSync(partial, "w", 0o600));
    database.prepare("vacuum into ?").run(partial);
  });
}

const asideFolder = (dataDir: string): string => join(dataDir, "backups");

/** The copies that upgrades and restores have made. */
export function keptCopies(dataDir: string): string[] {
  const folder = asideFolder(dataDir);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function asideFile(dataDir: string, event: string): string {
  mkdirSync(asideFolder(dataDir), { recursive: true, mode: 0o700 });
  return join(asideFolder(dataDir), `before-${event}-${new Date().toISOString().replaceAll(":", "")}.sqlite`);
}

/** Without a folder, the store is in memory. */
export function sqliteDialect(dataDir?: string): StoreDialect {
  const database = dataDir ? openFile(storeFile(dataDir)) : new Sqlite(":memory:");
  return {
    kysely: kyselyOn(database),
    text: sql`text`,
    keyed: (table) => table.modifyEnd(sql`without rowid`),
    dropRemains: sql`pragma wal_checkpoint(truncate)`,
    async backUpBefore(migration) {
      if (dataDir) snapshot(database, asideFile(dataDir, migration));
    },
  };
}

/** Neither migrates nor locks the store, so it is safe beside a running gateway of any version. */
export function backUpSqlite(dataDir: string, target: string): void {
  const database = new Sqlite(storeFile(dataDir), { fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
  try {
    snapshot(database, target);
  } finally {
    database.close();
  }
}

/** Copies a backup to `target` if it is whole, and gives the names in its table of migrations. */
export function copyChecked(backup: string, target: string): string[] {
  const database = new Sqlite(backup, { readonly: true, fileMustExist: true });
  try {
    const applied = database.prepare<[], string>(`select name from ${DEFAULT_MIGRATION_TABLE}`).pluck().all();
    if (database.pragma("quick_check", { simple: true }) !== "ok") throw new Error("it is damaged");
    snapshot(database, target);
    return applied;
  } finally {
    database.close();
  }
}

/** Gives where the store that was there has been kept. It may be damaged, which is no obstacle. */
export function replaceStore(dataDir: string, replacement: string): string | undefined {
  const file = storeFile(dataDir);
  const aside = existsSync(file) ? asideFile(dataDir, "restore") : undefined;
  if (aside) {
    const database = new Sqlite(file, { timeout: 0 });
    try {
      // Leaving WAL mode needs the file to itself, and folds the write-ahead log into it.
      database.pragma("journal_mode = delete");
    } catch (error) {
      if (isBusy(error)) throw new UserError("The store is in use; stop Mailweir first.");
    } finally {
      database.close();
    }
    linkSync(file, aside);
    if (existsSync(`${file}-wal`)) renameSync(`${file}-wal`, `${aside}-wal`);
  }
  for (const stale of ["-wal", "-shm"]) rmSync(file + stale, { force: true });
  renameSync(replacement, file);
  sync(dataDir);
  return aside;
}
