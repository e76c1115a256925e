// Gives API tokens their scopes, and makes the tables of the events' order and the webhook's progress.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

export async function addEvents(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  await db.schema
    .alterTable("passes")
    .addColumn("scopes", "text", (added) => added.notNull().defaultTo(""))
    .execute();
  const { keyed } = schemaBuilder(db, dialect);
  await keyed("events", ["place"], { place: "bigint", source: "text", id: "text", about: "text" }).execute();
  await keyed("webhooks", ["name"], {
    name: "text",
    sent: "bigint",
    pending: "bigint",
    due_at: "bigint",
    failures: "integer",
    failing_since: "bigint",
    cause: "text",
  }).execute();
}
