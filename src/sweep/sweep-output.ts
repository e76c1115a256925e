// Where a sweep writes: standard output, or a file with a note beside it of how far the sweep has come. The note never
// claims more than is on the disk, and resuming cuts the file back to it, so no result is missing or doubled.

import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import type { Output } from "../terminal/output.js";
import { safe } from "../terminal/text.js";
import { SECOND_MS } from "../time.js";
import { UserError } from "../user-error.js";
import { writeWhole } from "../write-whole.js";

const SAVE_EVERY_MS = SECOND_MS;

interface Note<State> {
  readonly task: string;
  readonly bytes: number;
  readonly state: State;
}

export class SweepOutput<State> {
  /** How far an earlier run had come. */
  readonly state: State;
  readonly #screen: Output;
  readonly #descriptor: number | undefined;
  #savedAt = 0;

  /** `task` tells this sweep from any other, and `start` is the state of one that has done nothing yet. */
  constructor(
    private readonly file: string | undefined,
    private readonly task: string,
    start: State,
    screen: Output,
  ) {
    this.#screen = screen;
    this.state = start;
    if (file === undefined) return;
    const note = this.#onDisk(() => this.#earlierNote(file));
    this.#descriptor = this.#onDisk(() => openSync(file, "a"));
    ftruncateSync(this.#descriptor, note?.bytes ?? 0);
    this.state = note?.state ?? start;
    this.#save(this.state);
  }

  /** Takes the text for `count` items, which were `bytes` of the input and bring the sweep to `state`. */
  async add(text: string | Buffer, state: State, count: number, bytes = 0): Promise<void> {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return this.#screen.add(text.toString(), count, bytes);
    this.#onDisk(() => writeFileSync(descriptor, text));
    if (Date.now() - this.#savedAt >= SAVE_EVERY_MS) this.#save(state);
    return this.#screen.add("", count, bytes);
  }

  /** For standard error. */
  async tell(text: string): Promise<void> {
    await this.#screen.flush();
    process.stderr.write(text);
  }

  async finish(closing: string): Promise<void> {
    const descriptor = this.#descriptor;
    await this.#screen.add(descriptor === undefined ? closing : "", 0);
    await this.#screen.flush();
    if (descriptor === undefined) return;
    this.#onDisk(() => {
      writeFileSync(descriptor, closing);
      fdatasyncSync(descriptor);
      closeSync(descriptor);
      rmSync(this.#noteFile);
    });
  }

  /** For input that is no longer what the earlier run read. */
  mismatch(): UserError {
    const file = safe(this.file ?? "");
    return new UserError(`${file} was begun with other input or options; repeat those, or delete it to start anew`);
  }

  get #noteFile(): string {
    return `${this.file}.progress`;
  }

  #earlierNote(file: string): Note<State> | undefined {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || (stats.isFile() && stats.size === 0)) return undefined;
    if (!existsSync(this.#noteFile))
      throw new UserError(`${safe(file)} exists, and is no unfinished sweep; name a new file`);
    const note: Note<State> = JSON.parse(readFileSync(this.#noteFile, "utf8"));
    if (note.task !== this.task || note.bytes > stats.size) throw this.mismatch();
    return note;
  }

  #save(state: State): void {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return;
    this.#onDisk(() => {
      fdatasyncSync(descriptor);
      const note: Note<State> = { task: this.task, bytes: fstatSync(descriptor).size, state };
      writeWhole(this.#noteFile, (partial) => writeFileSync(partial, JSON.stringify(note)));
    });
    this.#savedAt = Date.now();
  }

  #onDisk<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof UserError || !(cause instanceof Error)) throw cause;
      const what = `cannot write ${safe(this.file ?? "")} (${safe(cause.message)})`;
      throw new UserError(`${what}; check its folder and the free space, then run the same command again`, { cause });
    }
  }
}
