// Holds one piece of a plugin's work to a limit of CPU time and memory. The clock on the wall plays no part,
// so a busy machine reads as much as an idle one.
import { NotReadError } from "./errors.js";

const LOOK_EVERY_MS = 20;
/** Half of a scanner's default memory. */
const MAX_GROWTH_BYTES = 384 * 1024 * 1024;

/** Most work is over sooner, and asking the system would cost more than the work. */
const READING_LASTS_MS = 1;
const reading = { at: Number.NEGATIVE_INFINITY, ms: 0 };

/** Of all threads of this process. */
export function cpuMs(): number {
  const now = performance.now();
  if (now - reading.at >= READING_LASTS_MS) {
    const { user, system } = process.cpuUsage();
    reading.at = now;
    reading.ms = (user + system) / 1000;
  }
  return reading.ms;
}

export class Meter {
  #started = cpuMs();
  #pausedAt: number | undefined;
  #controller: AbortController | undefined;
  #passed = false;

  /** `maxWait` is for work that may wait for something outside, and so never use up its CPU time. */
  constructor(
    private readonly limit: number,
    private readonly maxWait = Number.POSITIVE_INFINITY,
  ) {}

  get spent(): number {
    return (this.#pausedAt ?? cpuMs()) - this.#started;
  }

  /** The work was told to stop. */
  get passed(): boolean {
    return this.#passed;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  check(): void {
    if (this.#passed || this.spent > this.limit) throw this.#stop();
  }

  async pausedFor<T>(loading: Promise<T>): Promise<T> {
    this.#pausedAt ??= cpuMs();
    try {
      return await loading;
    } finally {
      this.#started += cpuMs() - (this.#pausedAt ?? cpuMs());
      this.#pausedAt = undefined;
    }
  }

  /** Settles as `work` does, or rejects at the limit. */
  async watch(work: Promise<void>): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const since = performance.now();
    const stopped = new Promise<never>((_, reject) => {
      let resident: number | undefined;
      timer = setInterval(() => {
        const now = process.memoryUsage.rss();
        resident ??= now;
        const isLate = this.spent > this.limit || performance.now() - since > this.maxWait;
        if (isLate || now - resident > MAX_GROWTH_BYTES) reject(this.#stop());
      }, LOOK_EVERY_MS);
    });
    await Promise.race([work, stopped]).finally(() => clearInterval(timer));
  }

  #stop(): NotReadError {
    const error = new NotReadError("limit");
    this.#passed = true;
    this.#controller?.abort(error);
    return error;
  }
}
