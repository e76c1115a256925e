// Settings, list entries, rules and feedback that were saved from the pages, the API or the CLI. Every change raises a
// revision in the same transaction, so another process learns of it from one small query.
import { setImmediate as breathe } from "node:timers/promises";
import type { SiteRule } from "../policy/site-rule.js";
import { batchesOf, inTurns, TURN_ROWS } from "./batches.js";
import { newId } from "./ids.js";
import { bumpMark, readMark } from "./marks.js";
import { type Database, type Tables, toJson } from "./tables.js";

/** Apart, so that a user's change of language does not reload long lists. */
export type SettingsPart = "settings" | "list_entries" | "released_senders" | "site_rules";

export class Settings {
  constructor(private readonly db: Database) {}

  async revision(part: SettingsPart): Promise<number> {
    return (await readMark(this.db, `revision ${part}`)) ?? 0;
  }

  values(): Promise<Tables["settings"][]> {
    return this.db.selectFrom("settings").selectAll().execute();
  }

  /** From the oldest. A long list is read in turns; a change meanwhile raises the revision, so it is read again. */
  async read<P extends Exclude<SettingsPart, "settings">>(part: P): Promise<Tables[P][]> {
    const table: Exclude<SettingsPart, "settings"> = part;
    const ordered = this.db.selectFrom(table).selectAll().orderBy("id").limit(TURN_ROWS);
    const rows: Tables[P][] = [];
    for (; ; await breathe()) {
      const page = await ordered.where("id", ">", rows.at(-1)?.id ?? "").execute();
      rows.push(...(page as Tables[P][]));
      if (page.length < TURN_ROWS) return rows;
    }
  }

  #change<T>(part: SettingsPart, work: (db: Database) => Promise<T>): Promise<T> {
    return this.db.transaction().execute(async (db) => {
      await bumpMark(db, `revision ${part}`);
      return work(db);
    });
  }

  /** A value of undefined removes the stored one. */
  set(scope: string, values: Readonly<Record<string, unknown>>, by: string): Promise<void> {
    return this.#change("settings", async (db) => {
      for (const [name, value] of Object.entries(values)) {
        await db.deleteFrom("settings").where("scope", "=", scope).where("name", "=", name).execute();
        if (value === undefined) continue;
        const row = { scope, name, value: toJson(value), changed_at: Date.now(), changed_by: by };
        await db.insertInto("settings").values(row).execute();
      }
    });
  }

  /**
   * Gives the number that were written. Each is written together with the removal of those that it `replaces`.
   * A long list takes several transactions, as mail waits for each.
   */
  async addEntries(
    entries: readonly (Omit<Tables["list_entries"], "id"> & { replaces?: readonly string[] })[],
  ): Promise<number> {
    let added = 0;
    for await (const batch of inTurns(entries)) {
      const { numInsertedOrUpdatedRows } = await this.#change("list_entries", async (db) => {
        const old = batch.flatMap(({ replaces = [] }) => replaces);
        if (old.length > 0) await db.deleteFrom("list_entries").where("id", "in", old).execute();
        return db
          .insertInto("list_entries")
          .values(batch.map(({ replaces: _, ...entry }) => ({ ...entry, id: newId() })))
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirstOrThrow();
      });
      added += Number(numInsertedOrUpdatedRows);
    }
    return added;
  }

  async addReleasedSender(released: Omit<Tables["released_senders"], "id">): Promise<void> {
    await this.#change("released_senders", (db) =>
      db
        .insertInto("released_senders")
        .values({ ...released, id: newId() })
        .execute(),
    );
  }

  /** In place of the one with this ID, if one is given. */
  async saveRule(rule: SiteRule, id: string | undefined, by: string): Promise<void> {
    const row = { id: id ?? newId(), rule: toJson(rule), changed_by: by };
    await this.#change("site_rules", (db) =>
      db
        .insertInto("site_rules")
        .values(row)
        .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
        .execute(),
    );
  }

  async remove(part: Exclude<SettingsPart, "settings">, ids: readonly string[]): Promise<void> {
    await this.#change(part, async (db) => {
      for (const batch of batchesOf(ids)) await db.deleteFrom(part).where("id", "in", batch).execute();
    });
  }
}
