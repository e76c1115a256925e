// Adds the copy of the site's directory, and the site rules that are saved in the pages.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

export async function createDirectoryAndRules(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const { keyed, table } = schemaBuilder(db, dialect);
  await keyed("directory", ["key"], { key: "text", entry: "text" }).execute();
  await table("site_rules", ["id"], { id: "text", rule: "text", changed_by: "text" }).execute();
}
