// The store in PostgreSQL, for several nodes. A server that is away fails queries within seconds, so that mail gets
// its 4xx in time, and is used again as soon as it is back.
import type { Socket } from "node:net";
import { CompiledQuery, PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { StoreDialect } from "./dialect.js";

const CONNECT_TIMEOUT_MS = 5000;
/** A server that has lost power or its network closes no connection. */
const SILENCE_MS = 15_000;
/** Nor does such a node, whose locks would stop the log of all others. */
const END_ABANDONED = CompiledQuery.raw("set idle_in_transaction_session_timeout = '60s'");
const POOL_CONNECTIONS = 10;

const socketOf = (client: pg.ClientBase): Socket => (client as pg.Client).connection.stream as Socket;

export function postgresDialect(url: string, onError: (error: unknown) => void): StoreDialect {
  // Times and counts are bigint, and all fit a double.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: POOL_CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    application_name: "mailweir",
  });
  // A connection that breaks emits an error, which ends the process if nothing listens. Its query fails by itself.
  pool.on("error", onError).on("connect", (client) => {
    client.on("error", () => undefined);
    const socket = socketOf(client);
    socket.on("timeout", () => socket.destroy(new Error("PostgreSQL has stopped answering")));
  });

  return {
    kysely: new PostgresDialect({
      pool,
      onCreateConnection: async (connection) => void (await connection.executeQuery(END_ABANDONED)),
    }),
    migrated() {
      // The driver's own query_timeout would put the connection back in the pool with its transaction still open.
      pool.on("acquire", (client) => socketOf(client).setTimeout(SILENCE_MS));
      pool.on("release", (_, client) => socketOf(client).setTimeout(0));
    },
    // A Danish server would sort "aa" after "z".
    text: sql`text collate "C"`,
    keyed: (table) => table,
    async backUpBefore(migration) {
      const schema = pg.escapeIdentifier(`before-${migration}-${Date.now()}-${process.pid}`);
      const tables = await pool.query<{ tablename: string }>(
        "select tablename from pg_tables where schemaname = current_schema()",
      );
      const names = tables.rows.map(({ tablename }) => pg.escapeIdentifier(tablename));
      const copies = names.map((name) => `create table ${schema}.${name} as table ${name}`);
      // Statements sent together are one transaction.
      await pool.query(
        ["set transaction isolation level repeatable read", `create schema ${schema}`, ...copies].join("; "),
      );
    },
  };
}
