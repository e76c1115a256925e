// All that the store needs to know about its kind of database. Queries and migrations use nothing else of it.
import type { CreateTableBuilder, Dialect } from "kysely";

export interface StoreDialect {
  readonly kysely: Dialect;
  /** Lays out a table of small rows that is read through its primary key. */
  keyed<T extends string, C extends string>(table: CreateTableBuilder<T, C>): CreateTableBuilder<T, C>;
  /** Keeps the store as it is now, before the named migration changes it. */
  backUpBefore(migration: string): Promise<void>;
}
