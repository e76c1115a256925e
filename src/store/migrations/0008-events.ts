// Gives API tokens their scopes, and makes the table that puts events in order.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

export async function addEvents(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  await db.schema
    .alterTable("passes")
    .addColumn("scopes", "text", (added) => added.notNull().defaultTo(""))
    .execute();
  await schemaBuilder(db, dialect)
    .keyed("events", ["place"], { place: "bigint", source: "text", id: "text", about: "text" })
    .execute();
}
