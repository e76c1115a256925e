// The copy of the directory, one row for each person or group. Only what has changed is written, in turns that let
// mail through, and the other nodes read it again once all of it is there.
import { setImmediate as breathe } from "node:timers/promises";
import { Directory, type DirectoryEntry, isPerson } from "../policy/directory.js";
import { inTurns, TURN_ROWS } from "./batches.js";
import { bumpMark, raiseMark, readMark } from "./marks.js";
import { type Database, fromJson, toJson } from "./tables.js";

const REVISION = "revision directory";
const WRITING_AT = "directory writing";
const READ_AT = "directory read";

const keyOf = (entry: DirectoryEntry): string => (isPerson(entry) ? `person:${entry.address}` : `group:${entry.id}`);

export class DirectoryRows {
  constructor(private readonly db: Database) {}

  async revision(): Promise<number> {
    return (await readMark(this.db, REVISION)) ?? 0;
  }

  /** When the copy last agreed with the server. */
  readAt(): Promise<number | undefined> {
    return readMark(this.db, READ_AT);
  }

  async entries(): Promise<DirectoryEntry[]> {
    const entries: DirectoryEntry[] = [];
    const ordered = this.db.selectFrom("directory").selectAll().orderBy("key").limit(TURN_ROWS);
    for (let after = ""; ; await breathe()) {
      const page = await ordered.where("key", ">", after).execute();
      for (const { entry } of page) entries.push(fromJson(entry));
      if (page.length < TURN_ROWS) return entries;
      after = page.at(-1)?.key ?? "";
    }
  }

  async load(): Promise<Directory> {
    const directory = new Directory();
    for await (const batch of inTurns(await this.entries())) for (const entry of batch) directory.add(entry);
    return directory;
  }

  /** Gives the number of people and groups that were added, changed or removed. */
  async replace(stored: readonly DirectoryEntry[], entries: readonly DirectoryEntry[]): Promise<number> {
    const old = new Map<string, string>();
    for await (const batch of inTurns(stored)) for (const entry of batch) old.set(keyOf(entry), toJson(entry));
    // A writer that is cut short leaves rows that the nodes have not heard of, so the next one tells them.
    const wasCutShort = ((await readMark(this.db, WRITING_AT)) ?? 0) > ((await this.readAt()) ?? 0);
    await raiseMark(this.db, WRITING_AT, Date.now());
    let changed = 0;
    for await (const batch of inTurns(entries)) {
      const all = batch.map((entry) => ({ key: keyOf(entry), entry: toJson(entry) }));
      const rows = all.filter(({ key, entry }) => old.get(key) !== entry);
      for (const { key } of all) old.delete(key);
      if (rows.length === 0) continue;
      changed += rows.length;
      await this.db
        .insertInto("directory")
        .values(rows)
        .onConflict((conflict) => conflict.column("key").doUpdateSet((row) => ({ entry: row.ref("excluded.entry") })))
        .execute();
    }
    if (changed + old.size > 0 || wasCutShort) await this.remove([...old.keys()]);
    await raiseMark(this.db, READ_AT, Date.now());
    return changed + old.size;
  }

  /** A person's key is "person:" and their address. */
  async remove(keys: readonly string[]): Promise<void> {
    for await (const batch of inTurns(keys)) await this.db.deleteFrom("directory").where("key", "in", batch).execute();
    await bumpMark(this.db, REVISION);
  }
}
