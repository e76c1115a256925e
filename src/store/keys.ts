// Secrets for signing. Each is made once, by whichever node asks first, and never expires with retention.
import { randomBytes } from "node:crypto";
import type { Database } from "./tables.js";

const SECRET_BYTES = 32;

export class Keys {
  constructor(private readonly db: Database) {}

  async secret(purpose: string): Promise<Buffer> {
    const stored = this.db.selectFrom("signing_keys").select("secret").where("purpose", "=", purpose);
    const existing = await stored.executeTakeFirst();
    if (existing) return existing.secret;
    await this.db
      .insertInto("signing_keys")
      .values({ purpose, secret: randomBytes(SECRET_BYTES), created_at: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return (await stored.executeTakeFirstOrThrow()).secret;
  }
}
