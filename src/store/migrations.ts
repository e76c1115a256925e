// Brings a store up to this version's format, all or nothing and after a backup. A newer store is refused untouched.

import { DEFAULT_MIGRATION_TABLE, type Kysely, Migrator } from "kysely";
import { UserError } from "../user-error.js";
import { createAccessTables } from "./access/tables.js";
import type { StoreDialect } from "./dialect.js";
import { createTables } from "./migrations/0001-mail.js";
import { addOwnCopies } from "./migrations/0003-copies.js";
import { createHistory } from "./migrations/0004-history.js";
import { indexForSearch } from "./migrations/0005-search.js";
import { addAfterDelivery } from "./migrations/0006-after-delivery.js";
import { createDirectoryAndRules } from "./migrations/0007-directory-rules.js";
import { addEvents } from "./migrations/0008-events.js";
import type { Database } from "./tables.js";

export type Migrations = Readonly<Record<string, (db: Kysely<unknown>, dialect: StoreDialect) => Promise<void>>>;

/** They run in the order of their names. Add to the end; never change one that has been released. */
export const MIGRATIONS: Migrations = {
  "0001-mail": createTables,
  "0002-access": createAccessTables,
  "0003-copies": addOwnCopies,
  "0004-history": createHistory,
  "0005-search": indexForSearch,
  "0006-after-delivery": addAfterDelivery,
  "0007-directory-rules": createDirectoryAndRules,
  "0008-events": addEvents,
};

async function appliedMigrations(db: Database): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some(({ name }) => name === DEFAULT_MIGRATION_TABLE)) return [];
  const rows = await db
    .withTables<{ [DEFAULT_MIGRATION_TABLE]: { name: string } }>()
    .selectFrom(DEFAULT_MIGRATION_TABLE)
    .select("name")
    .execute();
  return rows.map(({ name }) => name);
}

export function refuseNewer(applied: readonly string[], migrations: Migrations = MIGRATIONS): void {
  const unknown = applied.find((name) => !(name in migrations));
  if (unknown === undefined) return;
  throw new UserError(
    `The store was written by a newer Mailweir (format ${unknown}). Install that version, or restore the backup made before the upgrade with "mailweir restore".`,
  );
}

export async function migrate(db: Database, dialect: StoreDialect, migrations: Migrations = MIGRATIONS): Promise<void> {
  const applied = await appliedMigrations(db);
  refuseNewer(applied, migrations);
  const next = Object.keys(migrations).find((name) => !applied.includes(name));
  if (next === undefined) return;
  if (applied.length > 0) await dialect.backUpBefore(next);

  const steps = Object.entries(migrations).map(([name, up]) => [
    name,
    { up: (on: Kysely<unknown>) => up(on, dialect) },
  ]);
  const provider = { getMigrations: async () => Object.fromEntries(steps) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error;
}
