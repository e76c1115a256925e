// Takes in messages for both fronts in bounded memory. A large message waits in a nameless file until it is whole
// and fits the budget, so slow senders hold next to nothing and ordinary mail never waits behind them.

import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MailError } from "../delivery/mail-error.js";
import { collectBuffers, doneWith, lastingBuffer } from "../garbage.js";
import { LARGE_MESSAGE_SIZE } from "../mail/limits.js";
import { Budget } from "./budget.js";

/** Bytes that one connection keeps in memory. Most mail fits, and never touches the disk. */
const BUFFER_SIZE = 128 * 1024;
const MEDIUM_MESSAGES_MEMORY = 16 * LARGE_MESSAGE_SIZE;
/** A bill or a screenshot, which must not wait for memory behind scanned documents. */
const SMALL_MESSAGE_SIZE = 4 * BUFFER_SIZE;
const NOTHING = Buffer.alloc(0);

export class Spool {
  readonly #large: Budget;
  readonly #small = new Budget(32 * SMALL_MESSAGE_SIZE);
  readonly #medium = new Budget(MEDIUM_MESSAGES_MEMORY);

  constructor(
    private readonly folder: string,
    private readonly limits: { readonly messageSize: number; readonly memory: number },
  ) {
    this.#large = new Budget(limits.memory);
  }

  open(): Intake {
    const budgetFor = (size: number): Budget =>
      size > LARGE_MESSAGE_SIZE ? this.#large : size > SMALL_MESSAGE_SIZE ? this.#medium : this.#small;
    return new Intake(this.folder, this.limits.messageSize, budgetFor);
  }
}

/** One message coming in. It must end in `use` or `discard`. */
export class Intake {
  /** Bytes written so far, also those past the limit. */
  size = 0;
  #buffer = NOTHING;
  #buffered = 0;
  #file: number | undefined;
  #failure: MailError | undefined;
  #finished = false;

  constructor(
    private readonly folder: string,
    private readonly maxSize: number,
    private readonly budgetFor: (size: number) => Budget,
  ) {}

  /** Copies the chunk. A fault waits for `use`, as the sender does not listen until it has finished. */
  write(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.#finished) return;
    try {
      if (this.size > this.maxSize) this.discard();
      else if (this.#buffered + chunk.length <= BUFFER_SIZE) this.#keep(chunk);
      else this.#spill(chunk);
    } catch (cause) {
      this.#failure = new MailError(452, "4.3.1", "There is no room for the message, try again later", { cause });
      this.discard();
    }
  }

  /** Runs `work` on the whole message, once there is memory for it. */
  async use<T>(work: (raw: Buffer) => Promise<T>): Promise<T> {
    if (this.size > this.maxSize) throw new MailError(552, "5.3.4", `The message is larger than ${this.maxSize} bytes`);
    if (this.#finished) throw this.#failure ?? new Error("The message was discarded");
    // From here on the file is ours alone: if `discard` closed it, its number could come to mean another message.
    const file = this.#file;
    const tail = this.#buffer.subarray(0, this.#buffered);
    this.#file = undefined;
    this.discard();
    if (file === undefined) return work(tail);
    const { size } = this;
    try {
      return await this.budgetFor(size).spend(size, () => work(joined(file, size - tail.length, tail)));
    } finally {
      closeSync(file);
      doneWith(size);
    }
  }

  /** Safe at any time, and more than once. It does not disturb `use`. */
  discard(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#buffer = NOTHING;
    this.#finished = true;
  }

  #keep(chunk: Buffer): void {
    const needed = this.#buffered + chunk.length;
    if (needed > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(Math.min(needed * 2, BUFFER_SIZE));
      this.#buffer.copy(larger, 0, 0, this.#buffered);
      this.#buffer = larger;
    }
    this.#buffered += chunk.copy(this.#buffer, this.#buffered);
  }

  /** Writes synchronously, so that a slow disk slows the sender instead of filling the memory. */
  #spill(chunk: Buffer): void {
    if (this.#file === undefined) {
      const path = join(this.folder, randomUUID());
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.#file = openSync(path, "wx+", 0o600);
      unlinkSync(path);
    }
    writeFileSync(this.#file, this.#buffer.subarray(0, this.#buffered));
    writeFileSync(this.#file, chunk);
    collectBuffers();
    this.#buffered = 0;
  }
}

function joined(file: number, fileSize: number, tail: Buffer): Buffer {
  const raw = lastingBuffer(fileSize + tail.length);
  if (readSync(file, raw, 0, fileSize, 0) !== fileSize) throw new Error("The spool file is shorter than was written");
  tail.copy(raw, fileSize);
  return raw;
}
