// Opens the store in this version's format, and hands out its parts.

import { Kysely } from "kysely";
import { UserError } from "../user-error.js";
import { Clicks } from "./clicks.js";
import { Counts } from "./counts.js";
import type { StoreDialect } from "./dialect.js";
import { DirectoryRows } from "./directory-rows.js";
import { HistoryRows } from "./history-rows.js";
import { Keys } from "./keys.js";
import { Log } from "./log.js";
import { migrate } from "./migrations.js";
import { Outbox } from "./outbox.js";
import { Quarantine } from "./quarantine.js";
import { Settings } from "./settings.js";
import { sqliteDialect, storeFile } from "./sqlite.js";
import type { Database, Tables } from "./tables.js";

export interface StoreSettings {
  readonly dataDir: string;
  readonly store?: { readonly url?: string | undefined } | undefined;
}

export interface Store {
  readonly db: Database;
  readonly log: Log;
  readonly counts: Counts;
  readonly history: HistoryRows;
  readonly quarantine: Quarantine;
  readonly outbox: Outbox;
  readonly settings: Settings;
  readonly directory: DirectoryRows;
  readonly keys: Keys;
  readonly clicks: Clicks;
  close(): Promise<void>;
}

/** For faults in the background, which have no caller to throw to. */
export type ErrorListener = (error: unknown) => void;
export const warnOf: ErrorListener = (error) => process.emitWarning(error instanceof Error ? error : String(error));

async function openStoreOn(dialect: StoreDialect, onError: ErrorListener): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: dialect.kysely });
  try {
    await migrate(db, dialect);
    dialect.migrated?.();
  } catch (error) {
    await db.destroy();
    throw error;
  }
  const log = new Log(db, onError);
  return {
    db,
    log,
    counts: new Counts(db),
    history: new HistoryRows(db),
    quarantine: new Quarantine(db),
    outbox: new Outbox(db),
    settings: new Settings(db),
    directory: new DirectoryRows(db),
    keys: new Keys(db),
    clicks: new Clicks(db),
    async close() {
      await log.close();
      await db.destroy();
    },
  };
}

export function openStoreInMemory(): Promise<Store> {
  return openStoreOn(sqliteDialect(), warnOf);
}

export async function openStore({ dataDir, store }: StoreSettings, onError: ErrorListener = warnOf): Promise<Store> {
  const url = store?.url;
  try {
    const dialect = url ? (await import("./postgres.js")).postgresDialect(url, onError) : sqliteDialect(dataDir);
    return await openStoreOn(dialect, onError);
  } catch (cause) {
    if (cause instanceof UserError || !(cause instanceof Error)) throw cause;
    const [where, advice] = url
      ? ["in PostgreSQL", "store.url, and that the server is running"]
      : [storeFile(dataDir), "dataDir, its free space, and that this is the user who runs Mailweir"];
    throw new UserError(`Cannot open the store ${where}: ${cause.message || cause}. Check ${advice}.`, { cause });
  }
}
