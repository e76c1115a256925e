// Lets work run only while the bytes of all running work stay within a budget. The rest waits its turn, for a while.
import { MailError } from "../delivery/mail-error.js";

/** Long enough for a batch of scanned documents to be read. Postfix waits 100 s for a proxy. */
const MAX_WAIT_MS = 80_000;

export class Budget {
  #used = 0;
  readonly #waiting = new Set<{ readonly bytes: number; admit(): void }>();

  constructor(private readonly limit: number) {}

  /** Work that is larger than the whole budget runs alone. */
  async spend<T>(bytes: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(turn);
        this.#admit();
        reject(new MailError(452, "4.3.1", "Too many large messages at once, try again later"));
      }, MAX_WAIT_MS);
      const turn = {
        bytes,
        admit(): void {
          clearTimeout(timer);
          resolve();
        },
      };
      this.#waiting.add(turn);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#used -= bytes;
      this.#admit();
    }
  }

  #admit(): void {
    for (const turn of this.#waiting) {
      if (this.#used > 0 && this.#used + turn.bytes > this.limit) return;
      this.#waiting.delete(turn);
      this.#used += turn.bytes;
      turn.admit();
    }
  }
}
