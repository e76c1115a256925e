// All that the store needs to know about its kind of database. Queries and migrations use nothing else of it.
import type { CreateTableBuilder, Dialect, Expression } from "kysely";

export interface StoreDialect {
  readonly kysely: Dialect;
  /** The type of a text column that sorts by its bytes, as IDs need. */
  readonly text: Expression<unknown>;
  /** Lays out a table of small rows that is read through its primary key. */
  keyed<T extends string, C extends string>(table: CreateTableBuilder<T, C>): CreateTableBuilder<T, C>;
  /** Keeps the store as it is now, before the named migration changes it. */
  backUpBefore(migration: string): Promise<void>;
  /** Told when the migrations are over, the only statements that may rightly take minutes. */
  migrated?(): void;
}
