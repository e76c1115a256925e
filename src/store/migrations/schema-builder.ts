// How migrations write a table or an index, for either database. Released migrations rely on it staying as it is.
import type { ColumnDataType, CreateIndexBuilder, CreateTableBuilder, Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";

type Columns = Readonly<Record<string, ColumnDataType | readonly [ColumnDataType, "null"]>>;
type Table = CreateTableBuilder<string, string>;

interface SchemaBuilder {
  table(name: string, key: string[], columns: Columns): Table;
  /** For small rows that are read through their primary key. */
  keyed(name: string, key: string[], columns: Columns): Table;
  index(on: string, ...columns: string[]): CreateIndexBuilder<string>;
}

export function schemaBuilder(db: Kysely<unknown>, dialect: StoreDialect): SchemaBuilder {
  const typeOf = (type: ColumnDataType) => (type === "text" ? dialect.text : type);
  const table = (name: string, key: string[], columns: Columns): Table =>
    Object.entries(columns)
      .reduce<Table>(
        (built, [column, type]) =>
          typeof type === "string"
            ? built.addColumn(column, typeOf(type), (c) => c.notNull())
            : built.addColumn(column, typeOf(type[0])),
        db.schema.createTable(name),
      )
      .addPrimaryKeyConstraint(`${name}_key`, key);
  const keyed = (name: string, key: string[], columns: Columns): Table => dialect.keyed(table(name, key, columns));
  const index = (on: string, ...columns: string[]) =>
    db.schema.createIndex(`${on}_by_${columns[0]}`).on(on).columns(columns);

  return { table, keyed, index };
}
