// Keeps one queue, and a worker on it, connected. After any fault both are thrown away and made anew, so a server
// that is down at the start, restarts, stops answering or comes back empty is all one case. Nothing waits for it long.
import { setTimeout as wait } from "node:timers/promises";
import type { Logger } from "../jobs/post.js";
import { SECOND_MS } from "../time.js";
import type { AnyQueue, AnyWorker, Backend, Work } from "./backend.js";

const ANSWER_WITHIN_MS = 20 * SECOND_MS;
const CHECK_EVERY_MS = 10 * SECOND_MS;
const RECONNECT_AFTER_MS = 2 * SECOND_MS;

export class QueueAway extends Error {}

export interface Duties {
  /** Runs on connecting and every few seconds, which also shows whether the server still answers. */
  tend(queue: AnyQueue): Promise<unknown>;
  readonly work?: Work | undefined;
  /** Told when the queue comes and goes. */
  onChange?(connected: boolean): unknown;
}

async function inTime<T>(answer: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("no answer in time")), ANSWER_WITHIN_MS);
  });
  return Promise.race([answer, silence]).finally(() => clearTimeout(timer));
}

export class QueueLink {
  readonly #stop = new AbortController();
  readonly #running: Promise<void>;
  #current: { queue: AnyQueue; fail(cause: unknown): void } | undefined;
  #connected: boolean | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly duties: Duties,
    private readonly logger: Logger,
  ) {
    this.#running = this.#run();
  }

  /** Rejects only with QueueAway. */
  async ask<T>(question: (queue: AnyQueue) => Promise<T>): Promise<T> {
    const current = this.#current;
    if (!current) throw new QueueAway();
    return inTime(question(current.queue)).catch((cause: unknown) => {
      current.fail(cause);
      throw new QueueAway(undefined, { cause });
    });
  }

  /** Lets jobs under way finish, if they do so soon. */
  close(): Promise<void> {
    this.#stop.abort();
    return this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    do await this.#connect();
    while (await wait(RECONNECT_AFTER_MS, true, { signal }).catch(() => false));
  }

  /** Lasts as long as the connection does. */
  async #connect(): Promise<void> {
    const { tend, work } = this.duties;
    const ended = new AbortController();
    const { signal } = ended;
    const fail = (cause: unknown): void => ended.abort(cause);
    const over = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#stop.signal.addEventListener("abort", fail, { signal });
    let queue: AnyQueue | undefined;
    let worker: AnyWorker | undefined;
    try {
      queue = this.backend.queue().on("error", fail);
      for (;;) {
        await Promise.race([inTime(tend(queue)), over]);
        signal.throwIfAborted();
        worker ??=
          work &&
          this.backend
            .worker(work)
            .on("error", fail)
            .on("ioredis:close", () => fail("it closed"));
        this.#current = { queue, fail };
        this.#become(true);
        await wait(CHECK_EVERY_MS, undefined, { signal });
      }
    } catch (error) {
      fail(error);
    }
    this.#current = undefined;
    const stopping = this.#stop.signal.aborted;
    if (!stopping) this.#become(false, signal.reason);
    await inTime(Promise.all([worker?.close(!stopping), queue?.close()])).catch(() => undefined);
  }

  #become(connected: boolean, cause?: unknown): void {
    if (connected === this.#connected) return;
    this.#connected = connected;
    if (connected) this.logger.info({}, "the queue is connected");
    else this.logger.warn({ cause: String(cause) }, "the queue is away");
    this.duties.onChange?.(connected);
  }
}
