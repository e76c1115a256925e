// The tables of access: who may come in, and who did what. Times are epoch milliseconds.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";

/** A sign-in link, a browser's cookie or an API token. */
export type PassKind = "link" | "cookie" | "token";
export const STAFF_ROLES = ["admin", "help-desk", "read-only"] as const;
export type StaffRole = (typeof STAFF_ROLES)[number];
/** A "user" sees their own mail. A "scoped" token may do what its scopes say, and a "scanner" has the scope "scan". */
export type Role = StaffRole | "user" | "scoped" | "scanner";
export const TOKEN_SCOPES = ["scan", "log", "events", "mail", "release", "report", "retract", "settings"] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

export type AccessTables = {
  passes: {
    id: string;
    hash: string;
    kind: PassKind;
    holder: string;
    role: Role;
    /** With spaces between them. */
    scopes: string;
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
