// The work of taking delivered mail back, one row for each message and mailbox. A lease only saves effort: any step may
// be made twice, or by two nodes at once, and a copy is still held once.
import { hash } from "node:crypto";
import { sql } from "kysely";
import { SECOND_MS } from "../time.js";
import type { Place } from "./after-delivery.js";
import { batchesOf, TURN_ROWS } from "./batches.js";
import { newId } from "./ids.js";
import { type HoldInput, messageRowOf, rowsOf } from "./quarantine.js";
import { type Database, fromJson, type Label, type Tables, toJson } from "./tables.js";
import { columnText } from "./text.js";

/** Short, and renewed while the work goes on, so that the work of a process that died is soon taken up. */
export const LEASE_MS = 6 * SECOND_MS;

export type Retraction = Tables["retractions"];
export type Target = Pick<Retraction, "log_id" | "account">;
export type Settlement = Pick<Retraction, "state" | "reply" | "due_at">;

export interface Taken {
  /** Its bytes are the message without `top`. */
  readonly held: HoldInput;
  readonly top: Buffer;
  readonly place: Place;
}

const digest = (data: Buffer | string): string => hash("sha256", data, "base64url");

export class Retractions {
  constructor(private readonly db: Database) {}

  #one({ log_id, account }: Target, db: Database = this.db) {
    return db.updateTable("retractions").where("log_id", "=", log_id).where("account", "=", account);
  }

  /** A mailbox that was done with is looked at again. */
  async request(targets: readonly Target[], by: string, label: Label | null): Promise<void> {
    const now = Date.now();
    const asked = { state: "queued", asked_by: by, attempts: 0, due_at: now, reply: "", changed_at: now } as const;
    const again = { ...asked, label: sql<Label | null>`coalesce(excluded.label, retractions.label)` };
    await this.db.transaction().execute(async (db) => {
      for (const some of batchesOf(targets, TURN_ROWS)) {
        await db
          .insertInto("retractions")
          .values(some.map(({ log_id, account }) => ({ log_id, account, ...asked, label, copies: 0, lease_ends: 0 })))
          .onConflict((conflict) => conflict.columns(["log_id", "account"]).doUpdateSet(again))
          .execute();
      }
    });
  }

  async of(logIds: readonly string[]): Promise<Retraction[]> {
    const rows: Retraction[] = [];
    for (const some of batchesOf(logIds, TURN_ROWS))
      rows.push(...(await this.db.selectFrom("retractions").selectAll().where("log_id", "in", some).execute()));
    return rows;
  }

  /** The accounts with work that nobody has. */
  async due(now: number, limit: number): Promise<string[]> {
    const due = this.db.selectFrom("retractions").where("due_at", "<=", now).where("lease_ends", "<=", Date.now());
    const rows = await due.select("account").orderBy("due_at").limit(limit).execute();
    return [...new Set(rows.map(({ account }) => account))];
  }

  lease(account: string, now: number): Promise<Retraction[]> {
    return this.db
      .updateTable("retractions")
      .set((row) => ({ lease_ends: Date.now() + LEASE_MS, attempts: row("attempts", "+", 1) }))
      .where("account", "=", account)
      .where("due_at", "<=", now)
      .where("lease_ends", "<=", Date.now())
      .returningAll()
      .execute();
  }

  async renew(account: string): Promise<void> {
    const leased = this.db.updateTable("retractions").where("account", "=", account).where("lease_ends", ">", 0);
    await leased.set({ lease_ends: Date.now() + LEASE_MS }).execute();
  }

  /** Renews their leases. False if one had run out, and its row was called off. */
  async goOnWith(rows: Iterable<Retraction>): Promise<boolean> {
    for (const row of rows) {
      const renewed = this.#one(row)
        .where("due_at", "is not", null)
        .set({ lease_ends: Date.now() + LEASE_MS });
      if ((await renewed.executeTakeFirstOrThrow()).numUpdatedRows === 0n) return false;
    }
    return true;
  }

  /** False for a row that was asked for again or called off meanwhile, which stays so. */
  async settle(row: Retraction, { state, reply, due_at }: Settlement): Promise<boolean> {
    const changed_at = state === row.state ? row.changed_at : Date.now();
    const settled = await this.#one(row)
      .where("attempts", "=", row.attempts)
      .where("due_at", "is not", null)
      .set({ state, reply: columnText(reply), due_at, lease_ends: 0, changed_at })
      .executeTakeFirstOrThrow();
    if (settled.numUpdatedRows === 0n) await this.#one(row).set({ lease_ends: 0 }).execute();
    return settled.numUpdatedRows > 0n;
  }

  /** Returns once the copy is on disk in the quarantine, and can be released from there. Only then may it be expunged. */
  keep(row: Retraction, { held, top, place }: Taken): Promise<void> {
    const { log_id, account, label, asked_by } = row;
    const shared = digest(`${log_id} ${digest(held.raw)}`);
    const fingerprint = digest(`${account} ${shared} ${digest(top)}`);
    return this.db.transaction().execute(async (db) => {
      const taken = db.selectFrom("retracted_copies").innerJoin("held_copies", "held_copies.id", "held_id");
      const same = taken.select("id").where("retracted_copies.fingerprint", "=", fingerprint);
      if (await same.where("state", "in", ["held", "confirmed"]).executeTakeFirst()) return;
      const earlier = db.updateTable("retracted_copies").where("fingerprint", "=", fingerprint);
      const waiting = db.selectFrom("held_copies").select("id").where("state", "in", ["held", "confirmed"]);
      await earlier
        .where(({ not, exists }) => not(exists(waiting.whereRef("id", "=", sql.ref("retracted_copies.held_id")))))
        .set({ fingerprint: null })
        .execute();

      const now = Date.now();
      const stored = await taken.select("message").where("digest", "=", shared).limit(1).executeTakeFirst();
      const message = stored?.message ?? newId(now);
      if (!stored) await db.insertInto("held_messages").values(messageRowOf(held, message)).execute();
      for (const copy of rowsOf(held, message, now).held) {
        const state = label ? "confirmed" : "held";
        await db
          .insertInto("held_copies")
          .values({ ...copy, state, label, fingerprint: null, changed_by: asked_by })
          .execute();
        // Of two who take the same copy at once, one fails here.
        await db
          .insertInto("retracted_copies")
          .values({ held_id: copy.id, log_id, account, digest: shared, fingerprint, place: toJson(place), top })
          .execute();
      }
      await this.#one(row, db)
        .set((each) => ({ copies: each("copies", "+", 1) }))
        .execute();
    });
  }

  /** Undefined for a held copy that was never in a mailbox. */
  async originOf(heldId: string): Promise<(Target & { place: Place; top: Buffer }) | undefined> {
    const copy = this.db.selectFrom("retracted_copies").select(["log_id", "account", "place", "top"]);
    const row = await copy.where("held_id", "=", heldId).executeTakeFirst();
    return row && { ...row, place: fromJson(row.place) };
  }

  /** Before a copy is put back, so that no retry takes it again. False while an attempt is under way. */
  async callOff(target: Target): Promise<boolean> {
    await this.#one(target).where("lease_ends", "<=", Date.now()).set({ due_at: null }).execute();
    const rows = this.db.selectFrom("retractions").select("due_at").where("log_id", "=", target.log_id);
    const row = await rows.where("account", "=", target.account).executeTakeFirst();
    return (row?.due_at ?? null) === null;
  }

  async restored(target: Target): Promise<void> {
    const settled = this.#one(target).where("due_at", "is", null);
    await settled.set({ state: "restored", copies: 0, reply: "", changed_at: Date.now() }).execute();
  }
}
