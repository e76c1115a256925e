// The site's history in its store. Lessons are written in groups, off the path of mail, and count here at once.
// While the store is away, mail is judged without it: a message that is not held must not wait for the store.

import { isAuthenticated, type ScanContext } from "../detect/context.js";
import { isFamiliar, Situation } from "../detect/targeted/situation.js";
import { headersOf, senderIn } from "../mail/first-headers.js";
import type { Scan, Scanner } from "../scan/scanner.js";
import { inTurns } from "../store/batches.js";
import type { HistoryRow, HistoryRows } from "../store/history-rows.js";
import type { ErrorListener } from "../store/store.js";
import { DAY_MS, SECOND_MS } from "../time.js";
import { type Acquaintance, acquaintanceOf } from "./acquaintance.js";
import { addColleagues, type Colleagues } from "./colleagues.js";
import { type Consulted, consult } from "./consult.js";
import { addressKey, HashedKeys } from "./keys.js";
import type { Lesson } from "./lesson.js";
import { dealingsIn, furtherKeys, keysFor, type ReadScan, Recall } from "./recall.js";
import { type HistoryRecord, keptUntil, merge, mergeInto, type Records } from "./record.js";

export interface JudgedScan extends Scan, Partial<Pick<Consulted, "lesson">> {
  /** Only for the site's own rules, and only if the history could be read. */
  readonly acquaintance?: Acquaintance | undefined;
}

const WRITE_AFTER_MS = 1000;
const WRITE_KEYS = 200;
/** While the store fails, lessons past this many records are dropped. */
const MAX_WAITING_RECORDS = 50_000;
/** After a failed look-up, so that each message does not wait for a store that is away. */
const PAUSE_AFTER_FAULT_MS = 5 * SECOND_MS;

export const today = (): number => Math.floor(Date.now() / DAY_MS);

export class History {
  #waiting: Records = new Map();
  #writing: Records = new Map();
  #written: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #pausedUntil = 0;
  #closed = false;

  /** Without rows it knows nothing, and the rules that need no history still apply. */
  constructor(
    readonly rows?: HistoryRows,
    readonly hashed: HashedKeys = new HashedKeys(Buffer.alloc(0)),
    private readonly onError: ErrorListener = () => {},
    private readonly colleagues?: Colleagues,
  ) {}

  /** Scans a message, and holds it against the history. It teaches nothing until its lesson is passed to `teach`. */
  async scan(scanner: Pick<Scanner, "scan">, raw: Buffer, context: ScanContext = {}): Promise<JudgedScan> {
    const { address } = senderIn(headersOf(raw));
    const key = addressKey(address);
    const records = await this.#readOrGoOn([key]);
    // Anyone can write a familiar From address, so it counts as known only with authentication behind it.
    const isKnown =
      isFamiliar(dealingsIn(records.get(key)), today()) || records.get(key)?.mail?.some(([how]) => how === "earlier");
    const knownSender = context.outgoingTo !== undefined || (isAuthenticated(context, address) && isKnown === true);
    const scan = await scanner.scan(raw, { ...context, knownSender });
    if (!scan.facts) return scan;

    const read = scan as ReadScan;
    const sendersKey = addressKey(scan.from.address);
    const keys = keysFor(read, context.outgoingTo !== undefined, records.get(sendersKey), this.hashed);
    await this.#readOrGoOn(sendersKey === key ? keys : [sendersKey, ...keys], records);
    await this.#readOrGoOn(furtherKeys(read, records), records);
    if (this.colleagues) addColleagues(records, keys, this.colleagues);
    // Without the records, an impostor would look like any new sender, and must not be learnt as one.
    const isInformed = performance.now() >= this.#pausedUntil;
    const known = new Recall(records, read, this.hashed, today());
    const { assessment, lesson } = consult(read, context, known);
    const isAsked = context.forRules?.history && isInformed;
    const acquaintance = isAsked ? acquaintanceOf(new Situation(read.facts, scan.subject, context, known)) : undefined;
    return { ...scan, assessment, lesson: isInformed ? lesson : undefined, acquaintance };
  }

  async read(keys: readonly string[]): Promise<Records> {
    // Taken first: by the time that the rows come, these may have been written, and be in neither place.
    const unwritten = [this.#writing, this.#waiting];
    const rows = (await this.rows?.read(keys)) ?? [];
    const records: Records = new Map(rows.map(({ key, record }) => [key, JSON.parse(record)]));
    for (const pending of unwritten) {
      for (const key of pending.size > 0 ? keys : []) {
        const record = pending.get(key);
        if (record) records.set(key, merge(records.get(key), record));
      }
    }
    return records;
  }

  async #readOrGoOn(keys: readonly string[], into: Records = new Map()): Promise<Records> {
    if (keys.length === 0 || performance.now() < this.#pausedUntil) return into;
    try {
      for (const [key, record] of await this.read(keys)) into.set(key, record);
    } catch (cause) {
      this.#pausedUntil = performance.now() + PAUSE_AFTER_FAULT_MS;
      this.onError(new Error("The history cannot be read, so mail is judged without it", { cause }));
    }
    return into;
  }

  teach({ records }: Pick<Lesson, "records">): void {
    if (this.#waiting.size < MAX_WAITING_RECORDS) mergeInto(this.#waiting, records);
    if (!this.#closed) this.#timer ??= setTimeout(() => void this.flush(), WRITE_AFTER_MS).unref();
  }

  /** Never rejects: a fault goes to `onError`, and the lessons wait for the next try. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = this.#written.then(async () => {
      [this.#writing, this.#waiting] = [this.#waiting, new Map()];
      await this.add(this.#writing).catch((cause: unknown) => {
        this.teach({ records: [...this.#writing] });
        this.onError(new Error("The history could not be written", { cause }));
      });
      this.#writing = new Map();
    });
    return this.#written;
  }

  /** Writes at once, and gives the number of records that this changed. */
  async add(added: ReadonlyMap<string, HistoryRecord>): Promise<number> {
    let changed = 0;
    for await (const keys of inTurns([...added.keys()].sort(), WRITE_KEYS)) {
      changed += await this.change(keys, (record, key) => merge(record, added.get(key) ?? {}));
    }
    return changed;
  }

  async change(
    keys: readonly string[],
    edit: (record: HistoryRecord, key: string) => HistoryRecord | undefined,
  ): Promise<number> {
    const rowOf = (key: string, text = "{}"): HistoryRow | undefined => {
      const record = edit(JSON.parse(text), key);
      const until = record ? keptUntil(record) : 0;
      return until >= today() ? { key, record: JSON.stringify(record), until } : undefined;
    };
    return (await this.rows?.change(keys, rowOf)) ?? 0;
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.flush();
  }
}
