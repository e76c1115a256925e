// Puts log entries, clicks and entries of the audit log into one order, for a SIEM. An event is written in its
// record's transaction, and writers take turns, so a reader who goes on from a place misses none that come late.
// An event holds none of its record's text, so it says no more than what is still stored.
import { type Kysely, sql } from "kysely";
import { deleteInBatches, TURN_ROWS } from "./batches.js";
import type { HeldCopy } from "./held-mail.js";
import { PreparedInsert } from "./prepared-insert.js";
import { type Database, type Json, toJson } from "./tables.js";

/** Places follow the clock, so that a reader's cursor is not ahead of a store that has been restored. */
const PLACES_PER_MS = 1000;
const LAST_PLACE = "last event";

/** What an event's record does not say in a form that a program can read. */
export interface About {
  readonly logId?: string | null | undefined;
  readonly heldId?: string | undefined;
  readonly recipient?: string | undefined;
  /** What came of an action, such as "delivered". */
  readonly status?: string | undefined;
  readonly failed?: boolean | undefined;
  readonly outgoing?: boolean | undefined;
}

export const aboutCopy = ({ id, logId, recipient }: HeldCopy): About => ({ logId, heldId: id, recipient });

export interface EventRow {
  readonly place: number;
  readonly source: "log" | "clicks" | "audit";
  /** Of its record. */
  readonly id: string;
  readonly about: Json<About>;
}

export type NewEvent = Pick<EventRow, "source" | "id"> & { readonly about?: About | undefined };

const tablesOf = (db: Database): Kysely<{ events: EventRow }> => db as unknown as Kysely<{ events: EventRow }>;

export const placeAt = (time: number): number => Math.floor(time) * PLACES_PER_MS;
export const timeAt = (place: number): number => Math.floor(place / PLACES_PER_MS);

export class Events {
  readonly #insert = new PreparedInsert((rows: EventRow[]) => tablesOf(this.db).insertInto("events").values(rows));

  constructor(
    private readonly db: Database,
    readonly isOn: boolean,
  ) {}

  /** Must be the last step of `transaction`, as other writers wait from here until its end. */
  async add(transaction: Database, events: readonly NewEvent[]): Promise<void> {
    if (!this.isOn || events.length === 0) return;
    const following = sql<number>`marks.value + ${sql.lit(events.length)}`;
    const value = sql<number>`case when ${following} > excluded.value then ${following} else excluded.value end`;
    const last = await transaction
      .insertInto("marks")
      .values({ name: LAST_PLACE, value: placeAt(Date.now()) + events.length })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
      .returning("value")
      .executeTakeFirstOrThrow();
    const first = last.value - events.length + 1;
    const rows = events.map(({ source, id, about = {} }, index) => ({
      place: first + index,
      source,
      id,
      about: toJson(about),
    }));
    await this.#insert.run(transaction, rows);
  }

  /** Writes a record and its event, both or neither. */
  async alongside(event: NewEvent, write: (db: Database) => Promise<unknown>): Promise<void> {
    if (!this.isOn) return void (await write(this.db));
    await this.db.transaction().execute(async (db) => {
      await write(db);
      await this.add(db, [event]);
    });
  }

  after(place: number, limit: number): Promise<EventRow[]> {
    const later = tablesOf(this.db).selectFrom("events").selectAll().where("place", ">", place);
    return later.orderBy("place").limit(limit).execute();
  }
}

export function expireEvents(db: Database, before: number, signal?: AbortSignal): Promise<number> {
  const old = tablesOf(db).selectFrom("events").select("place").where("place", "<", placeAt(before));
  const remove = async (rows: number): Promise<number> => {
    const deletion = tablesOf(db).deleteFrom("events").where("place", "in", old.limit(rows));
    return Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows);
  };
  return deleteInBatches(remove, signal, TURN_ROWS);
}
