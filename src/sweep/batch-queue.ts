// Both ends of the queue of batches. The command keeps each batch until it has the result, and sends it again if the
// queue has lost it, so the queue needs no persistence and a worker may die at any time.
import { setTimeout as wait } from "node:timers/promises";
import type { Config } from "../config/schema.js";
import type { Logger } from "../jobs/post.js";
import { modelsInUse } from "../models/choice.js";
import { type AnyQueue, type Backend, backendOf } from "../queue/backend.js";
import { QueueAway, QueueLink } from "../queue/link.js";
import type { Store } from "../store/store.js";
import { HOUR_MS, SECOND_MS } from "../time.js";
import type { BatchResult } from "./batch.js";
import { unpackResult } from "./packing.js";

const POLL_MS = 100;
const ATTEMPTS = 3;
const TELL_AFTER_MS = 10 * SECOND_MS;
/** What an interrupted sweep left behind holds mail, so it does not stay. */
const LEFTOVERS_KEPT_MS = HOUR_MS;
const LEFTOVERS_AT_A_TIME = 100;
/** What BullMQ's `isFinished` answers. */
const STATUS = { missing: -1, completed: 1, failed: 2 } as const;

async function dropLeftovers(queue: AnyQueue): Promise<void> {
  for (const state of ["completed", "failed"] as const)
    await queue.clean(LEFTOVERS_KEPT_MS, LEFTOVERS_AT_A_TIME, state);
}

export async function takeBatches(
  url: string,
  { config, store, logger }: { config: Config; store: Store; logger: Logger },
  processes: number,
): Promise<QueueLink> {
  const env = {
    ...process.env,
    SCAN_OPTIONS: JSON.stringify({ models: modelsInUse(config), plugins: config.plugins }),
  };
  const work = {
    processor: new URL("batch-process.js", import.meta.url),
    options: { concurrency: processes, workerForkOptions: { env } },
  };
  return new QueueLink(await backendOf(url, store, "sweep"), { tend: dropLeftovers, work }, logger);
}

export class BatchQueue {
  readonly #link: QueueLink;

  constructor(
    backend: Backend,
    private readonly tell: (note: string) => void,
  ) {
    const warn = ({ cause }: { cause?: string }): void => tell(`waiting for the queue, which is away (${cause})`);
    this.#link = new QueueLink(backend, { tend: dropLeftovers }, { info: () => undefined, warn, error: warn });
  }

  /** Sending an ID that the queue has already does nothing. */
  async send(id: string, text: string): Promise<void> {
    await this.#insist((queue) => queue.add("batch", { text }, { jobId: id, attempts: ATTEMPTS }));
  }

  /** Waits as long as it takes. Undefined if the workers have failed at it again and again. */
  async resultOf(id: string, text: string): Promise<BatchResult | undefined> {
    let tellAt = Date.now() + TELL_AFTER_MS;
    for (; ; await wait(POLL_MS)) {
      const answer = await this.#insist((queue) => queue.getBackend().isFinished(id, true));
      const [status, value] = answer as [number, string];
      if (status === STATUS.missing) await this.send(id, text);
      else if (status === STATUS.completed || status === STATUS.failed) {
        await this.#insist((queue) => queue.remove(id));
        if (status === STATUS.completed) return unpackResult(JSON.parse(value));
        this.tell(`the workers failed at a batch (${value}), so it is judged here`);
        return undefined;
      } else if (Date.now() > tellAt) {
        tellAt = Number.POSITIVE_INFINITY;
        const active = await this.#insist((queue) => queue.getActiveCount());
        if (active === 0) this.tell('waiting for a worker; start "mailweir worker" with this configuration');
      }
    }
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  async #insist<T>(question: (queue: AnyQueue) => Promise<T>): Promise<T> {
    for (; ; await wait(POLL_MS)) {
      try {
        return await this.#link.ask(question);
      } catch (error) {
        if (!(error instanceof QueueAway)) throw error;
      }
    }
  }
}
