// Opens the store in this version's format, and hands out its parts.

import { Kysely } from "kysely";
import { UserError } from "../user-error.js";
import { Clicks } from "./clicks.js";
import { Counts } from "./counts.js";
import type { StoreDialect } from "./dialect.js";
import { DirectoryRows } from "./directory-rows.js";
import { Events } from "./events.js";
import { HistoryRows } from "./history-rows.js";
import { Keys } from "./keys.js";
import { Log } from "./log.js";
import { migrate } from "./migrations.js";
import { Outbox } from "./outbox.js";
import { PhishingReports } from "./phishing-reports.js";
import { Quarantine } from "./quarantine.js";
import { Retractions } from "./retractions.js";
import { Settings } from "./settings.js";
import { sqliteDialect, storeFile } from "./sqlite.js";
import type { Database, Tables } from "./tables.js";
import { TrialMail } from "./trial-mail.js";

export interface StoreSettings {
  readonly dataDir: string;
  readonly store?: { readonly url?: string | undefined } | undefined;
  /** Events are kept if this is set. */
  readonly events?: object | undefined;
}

export interface Store {
  readonly db: Database;
  readonly log: Log;
  readonly counts: Counts;
  readonly history: HistoryRows;
  readonly quarantine: Quarantine;
  readonly trial: TrialMail;
  readonly outbox: Outbox;
  readonly settings: Settings;
  readonly directory: DirectoryRows;
  readonly keys: Keys;
  readonly clicks: Clicks;
  readonly reports: PhishingReports;
  readonly retractions: Retractions;
  readonly events: Events;
  /** Clears the last copies of what has been deleted from the store's own files, unless another process is busy there. */
  dropRemains(): Promise<void>;
  close(): Promise<void>;
}

/** For faults in the background, which have no caller to throw to. */
export type ErrorListener = (error: unknown) => void;
export const warnOf: ErrorListener = (error) => process.emitWarning(error instanceof Error ? error : String(error));

async function openStoreOn(dialect: StoreDialect, onError: ErrorListener, keepsEvents = false): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: dialect.kysely });
  try {
    await migrate(db, dialect);
    dialect.migrated?.();
  } catch (error) {
    await db.destroy();
    throw error;
  }
  const events = new Events(db, keepsEvents);
  const log = new Log(db, events, onError);
  return {
    db,
    log,
    counts: new Counts(db),
    history: new HistoryRows(db),
    quarantine: new Quarantine(db),
    trial: new TrialMail(db),
    outbox: new Outbox(db),
    settings: new Settings(db),
    directory: new DirectoryRows(db),
    keys: new Keys(db),
    clicks: new Clicks(db, events),
    reports: new PhishingReports(db),
    retractions: new Retractions(db),
    events,
    dropRemains: async () => void (await dialect.dropRemains?.execute(db).catch(onError)),
    async close() {
      await log.close();
      await db.destroy();
    },
  };
}

export function openStoreInMemory(): Promise<Store> {
  return openStoreOn(sqliteDialect(), warnOf);
}

export async function openStore(
  { dataDir, store, events }: StoreSettings,
  onError: ErrorListener = warnOf,
): Promise<Store> {
  const url = store?.url;
  try {
    const dialect = url ? (await import("./postgres.js")).postgresDialect(url, onError) : sqliteDialect(dataDir);
    return await openStoreOn(dialect, onError, events !== undefined);
  } catch (cause) {
    if (cause instanceof UserError || !(cause instanceof Error)) throw cause;
    const [where, advice] = url
      ? ["in PostgreSQL", "store.url, and that the server is running"]
      : [storeFile(dataDir), "dataDir, its free space, and that this is the user who runs Mailweir"];
    throw new UserError(`Cannot open the store ${where}: ${cause.message || cause}. Check ${advice}.`, { cause });
  }
}
