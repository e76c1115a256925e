// The tables of access: who may come in, and who did what. Times are epoch milliseconds.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";

/** A sign-in link, a browser's cookie or an API token. */
export type PassKind = "link" | "cookie" | "token";
/** A "user" sees their own mail, and a "scanner" may only have mail and links judged. */
export type Role = "admin" | "user" | "scanner";

export type AccessTables = {
  passes: {
    id: string;
    hash: string;
    kind: PassKind;
    holder: string;
    role: Role;
    origin: string;
    created_at: number;
    expires_at: number;
  };
  audit: { id: string; holder: string; client: string; action: string; detail: string; search: string };
};

export async function createAccessTables(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  await db.schema
    .createTable("passes")
    .addColumn("id", dialect.text, (column) => column.primaryKey())
    .addColumn("hash", "text", (column) => column.notNull().unique())
    .addColumn("kind", "text", (column) => column.notNull())
    .addColumn("holder", "text", (column) => column.notNull())
    .addColumn("role", "text", (column) => column.notNull())
    .addColumn("origin", "text", (column) => column.notNull())
    .addColumn("created_at", "bigint", (column) => column.notNull())
    .addColumn("expires_at", "bigint", (column) => column.notNull())
    .execute();
  await db.schema.createIndex("passes_by_holder").on("passes").columns(["holder", "kind"]).execute();
  await db.schema.createIndex("passes_by_kind").on("passes").columns(["kind", "id"]).execute();
  await db.schema
    .createTable("audit")
    .addColumn("id", dialect.text, (column) => column.primaryKey())
    .addColumn("holder", "text", (column) => column.notNull())
    .addColumn("client", "text", (column) => column.notNull())
    .addColumn("action", "text", (column) => column.notNull())
    .addColumn("detail", "text", (column) => column.notNull())
    .addColumn("search", "text", (column) => column.notNull())
    .execute();
}
