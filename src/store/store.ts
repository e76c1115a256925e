// Opens the store in this version's format, and hands out its parts.
import { Kysely } from "kysely";
import { UserError } from "../user-error.js";
import { Clicks } from "./clicks.js";
import { Counts } from "./counts.js";
import type { StoreDialect } from "./dialect.js";
import { Keys } from "./keys.js";
import { Log } from "./log.js";
import { migrate } from "./migrations.js";
import { Outbox } from "./outbox.js";
import { Quarantine } from "./quarantine.js";
import { Senders } from "./senders.js";
import { Settings } from "./settings.js";
import { sqliteDialect, storeFile } from "./sqlite.js";
import type { Database, Tables } from "./tables.js";

export interface StoreSettings {
  readonly dataDir: string;
}

export interface Store {
  readonly db: Database;
  readonly log: Log;
  readonly counts: Counts;
  readonly senders: Senders;
  readonly quarantine: Quarantine;
  readonly outbox: Outbox;
  readonly settings: Settings;
  readonly keys: Keys;
  readonly clicks: Clicks;
  close(): Promise<void>;
}

/** For faults in the background, which have no caller to throw to. */
export type ErrorListener = (error: unknown) => void;
export const warnOf: ErrorListener = (error) => process.emitWarning(error instanceof Error ? error : String(error));

export async function openStoreOn(dialect: StoreDialect, onError: ErrorListener = warnOf): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: dialect.kysely });
  try {
    await migrate(db, dialect);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  const senders = new Senders(db);
  const log = new Log(db, senders, onError);
  return {
    db,
    log,
    senders,
    counts: new Counts(db),
    quarantine: new Quarantine(db),
    outbox: new Outbox(db),
    settings: new Settings(db),
    keys: new Keys(db),
    clicks: new Clicks(db),
    async close() {
      await log.close();
      await db.destroy();
    },
  };
}

export async function openStore({ dataDir }: StoreSettings, onError?: ErrorListener): Promise<Store> {
  try {
    return await openStoreOn(sqliteDialect(dataDir), onError);
  } catch (cause) {
    if (!(cause instanceof Error && "code" in cause)) throw cause;
    throw new UserError(
      `Cannot open the store ${storeFile(dataDir)}: ${cause.message}. Check dataDir, its free space, and that this is the user who runs Mailweir.`,
      { cause },
    );
  }
}
