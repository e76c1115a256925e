// Writes the message log in groups, off the path of mail. A store that fails delays the log and never the mail;
// a crash loses at most the last second of it.
import { setImmediate as breathe } from "node:timers/promises";
import { countsInsert } from "./counts.js";
import type { Events } from "./events.js";
import { LogBatch, type LogInput } from "./log-rows.js";
import { PreparedInsert } from "./prepared-insert.js";
import type { Database, Tables } from "./tables.js";

const FLUSH_AFTER_MS = 1000;
const BATCH_ENTRIES = 250;
/** While the store fails, this many batches wait in memory; then the oldest is dropped. */
const MAX_WAITING_BATCHES = 40;
/** Of trial mail. Once the most is waiting, further entries go without their message. */
const BATCH_BYTES = 2 * 2 ** 20;
const MAX_WAITING_BYTES = 32 * 2 ** 20;

export class LogWriter {
  #open = new LogBatch();
  readonly #waiting: LogBatch[] = [];
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #closed = false;
  readonly #inserts;

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#inserts = {
      log: new PreparedInsert((rows: Tables["log"][]) => db.insertInto("log").values(rows)),
      details: new PreparedInsert((rows: Tables["log_details"][]) => db.insertInto("log_details").values(rows)),
      keys: new PreparedInsert((rows: Tables["log_keys"][]) => db.insertInto("log_keys").values(rows)),
      trial: new PreparedInsert((rows: Tables["trial_mail"][]) => db.insertInto("trial_mail").values(rows)),
      counts: countsInsert(db),
    };
  }

  add(input: LogInput): void {
    const hasRoom = this.#waiting.reduce((sum, { trialBytes }) => sum + trialBytes, 0) < MAX_WAITING_BYTES;
    this.#open.add(hasRoom ? input : { ...input, raw: undefined });
    if (this.#open.log.length < BATCH_ENTRIES && this.#open.trialBytes < BATCH_BYTES) this.#flushLater();
    else void this.flush();
  }

  /** Never rejects: a fault goes to `onError`, and the entries wait for the next try. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#open.log.length > 0) {
      this.#waiting.push(this.#open);
      this.#open = new LogBatch();
    }
    this.#writing = this.#writing.then(() => this.#drain());
    return this.#writing;
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.flush();
  }

  #flushLater(): void {
    if (!this.#closed) this.#timer ??= setTimeout(() => void this.flush(), FLUSH_AFTER_MS).unref();
  }

  async #drain(): Promise<void> {
    try {
      for (let batch = this.#waiting[0]; batch; batch = this.#waiting[0]) {
        await breathe();
        await this.#write(batch);
        this.#waiting.shift();
      }
    } catch (cause) {
      const dropped = this.#waiting.splice(0, Math.max(0, this.#waiting.length - MAX_WAITING_BATCHES));
      const lost = dropped.reduce((sum, batch) => sum + batch.log.length, 0);
      this.onError(new Error(`The message log could not be written; ${lost} entries were dropped`, { cause }));
      this.#flushLater();
    }
  }

  #write(batch: LogBatch): Promise<void> {
    return this.db.transaction().execute(async (db) => {
      // A commit whose answer was lost has been written all the same.
      const first = batch.log[0]?.id ?? "";
      if (await db.selectFrom("log").select("id").where("id", "=", first).executeTakeFirst()) return;
      await this.#inserts.log.run(db, batch.log);
      await this.#inserts.details.run(db, batch.details);
      await this.#inserts.keys.run(db, batch.keys);
      await this.#inserts.trial.run(db, batch.trialMail);
      await this.#inserts.counts.run(db, batch.tally.rows);
      if (this.events.isOn) await this.events.add(db, batch.events());
    });
  }
}
