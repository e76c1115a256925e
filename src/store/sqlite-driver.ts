// Kysely on better-sqlite3, fit for a file that other processes write too: waiting for their lock never blocks
// the event loop, and statements are prepared once.
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type QueryResult,
  SqliteAdapter,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import { LRUCache } from "lru-cache";

export const BUSY_TIMEOUT_MS = 10_000;
const BUSY_RETRY_MS = 2;
const CACHED_STATEMENTS = 500;

export const isBusy = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");

function patient(connection: DatabaseConnection): DatabaseConnection {
  return {
    streamQuery: (query, rows) => connection.streamQuery(query, rows),
    async executeQuery<R>(query: CompiledQuery): Promise<QueryResult<R>> {
      for (const deadline = performance.now() + BUSY_TIMEOUT_MS; ; await sleep(BUSY_RETRY_MS)) {
        try {
          return await connection.executeQuery<R>(query);
        } catch (error) {
          if (!isBusy(error) || performance.now() > deadline) throw error;
        }
      }
    },
  };
}

class Driver extends SqliteDriver {
  constructor(private readonly database: Sqlite.Database) {
    const statements = new LRUCache<string, Sqlite.Statement>({
      max: CACHED_STATEMENTS,
      memoMethod: (text) => database.prepare(text),
    });
    super({ database: { prepare: (text) => statements.memo(text), close: () => database.close() } });
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return patient(await super.acquireConnection());
  }

  /** A deferred transaction that reads first can never write once another process has. */
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }

  /** On a full disk SQLite has rolled back already, and a second rollback's error would hide the cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    if (this.database.inTransaction) await super.rollbackTransaction(connection);
  }
}

class Adapter extends SqliteAdapter {
  /** Makes a migration all or nothing, and keeps two starting processes from running it together. */
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

export function kyselyOn(database: Sqlite.Database): Dialect {
  database.pragma("busy_timeout = 0");
  return {
    createDriver: () => new Driver(database),
    createAdapter: () => new Adapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
