// Sign-in links, cookies and API tokens. Only the hash of a secret is stored, so a copy of the store lets nobody in,
// and all of it is in the store, so every node gives the same answer.
import { createHash, randomBytes } from "node:crypto";
import type { Kysely } from "kysely";
import { newId } from "../ids.js";
import type { Store } from "../store.js";
import { type AccessTables, type PassKind, type Role, TOKEN_SCOPES, type TokenScope } from "./tables.js";

const SECRET_BYTES = 32;
const COLUMNS = [
  "id",
  "holder",
  "role",
  "scopes",
  "origin",
  "created_at as createdAt",
  "expires_at as expiresAt",
] as const;

export interface Grant {
  /** A mailbox, or the name of an administrator or a token. */
  readonly holder: string;
  readonly role: Role;
  readonly scopes?: readonly TokenScope[];
  /** How it came about, such as "report", or who made it. */
  readonly origin: string;
}

export interface Pass extends Grant {
  readonly id: string;
  readonly createdAt: number;
  readonly expiresAt: number;
}

interface PassFilter {
  readonly id?: string;
  readonly holder?: string;
  readonly origin?: string;
}

export class Passes {
  private readonly db: Kysely<AccessTables>;

  constructor(store: Pick<Store, "db">) {
    this.db = store.db.withTables<AccessTables>() as unknown as Kysely<AccessTables>;
  }

  /** Returns the secret, which cannot be read again. */
  async issue(kind: PassKind, { holder, role, scopes = [], origin }: Grant, lifetimeMs: number): Promise<string> {
    // The prefix lets secret scanners recognise a token that has leaked into a repository.
    const secret = (kind === "token" ? "mailweir_" : "") + randomBytes(SECRET_BYTES).toString("hex");
    const times = timesFor(lifetimeMs);
    await this.db
      .insertInto("passes")
      .values({ id: newId(), hash: hashOf(secret), kind, holder, role, scopes: scopes.join(" "), origin, ...times })
      .execute();
    return secret;
  }

  async find(kind: PassKind, secret: string): Promise<Pass | undefined> {
    const row = await this.db
      .selectFrom("passes")
      .select(COLUMNS)
      .where("hash", "=", hashOf(secret))
      .where("kind", "=", kind)
      .where("expires_at", ">", Date.now())
      .executeTakeFirst();
    return row && passOf(row);
  }

  /** Turns a link into a cookie with this secret. Of two who bring the same link at once, one gets it. */
  async spendLink(id: string, secret: string, lifetimeMs: number): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("passes")
      .set({ id: newId(), kind: "cookie", hash: hashOf(secret), ...timesFor(lifetimeMs) })
      .where("id", "=", id)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** Those that are still valid, newest first. */
  async list(kind: PassKind, filter: PassFilter, limit: number): Promise<Pass[]> {
    const rows = await this.db
      .selectFrom("passes")
      .select(COLUMNS)
      .where((row) => row.and({ kind, ...filter }))
      .where("expires_at", ">", Date.now())
      .orderBy("id", "desc")
      .limit(limit)
      .execute();
    return rows.map(passOf);
  }

  async revoke(kind: PassKind, filter: { id: string } | { holder: string }): Promise<number> {
    const result = await this.db
      .deleteFrom("passes")
      .where((row) => row.and({ kind, ...filter }))
      .executeTakeFirst();
    return Number(result.numDeletedRows);
  }

  async deleteExpired(now: number): Promise<void> {
    await this.db.deleteFrom("passes").where("expires_at", "<=", now).execute();
  }
}

function timesFor(lifetimeMs: number): { created_at: number; expires_at: number } {
  const now = Date.now();
  return { created_at: now, expires_at: now + Math.round(lifetimeMs) };
}

function passOf(row: Omit<Pass, "scopes"> & { scopes: string }): Pass {
  return { ...row, scopes: TOKEN_SCOPES.filter((scope) => row.scopes.split(" ").includes(scope)) };
}

function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}
