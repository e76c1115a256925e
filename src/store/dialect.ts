// All that the store needs to know about its kind of database. Queries and migrations use nothing else of it.
import type { CreateTableBuilder, Dialect, Expression, RawBuilder } from "kysely";

export interface StoreDialect {
  readonly kysely: Dialect;
  /** The type of a text column that sorts by its bytes, as IDs need. */
  readonly text: Expression<unknown>;
  /** Lays out a table of small rows that is read through its primary key. */
  keyed<T extends string, C extends string>(table: CreateTableBuilder<T, C>): CreateTableBuilder<T, C>;
  /** Keeps the store as it is now, before the named migration changes it. */
  backUpBefore(migration: string): Promise<void>;
  /** Empties the files in which deleted rows linger, where a client can. */
  readonly dropRemains?: RawBuilder<unknown>;
  /** Told when the migrations are over, the only statements that may rightly take minutes. */
  migrated?(): void;
}
