// Decides where each batch of a sweep is judged: by the workers if there is a queue, and otherwise in this process,
// as is a batch too large for the queue or one that the workers have failed at.
import { randomUUID } from "node:crypto";
import type { Config } from "../config/schema.js";
import { queueUrlOf } from "../config/sections/queue.js";
import { modelsInUse } from "../models/choice.js";
import { loadScanner } from "../scan/load-scanner.js";
import type { Scanner } from "../scan/scanner.js";
import { type Batch, type BatchResult, judgeBatch } from "./batch.js";
import type { BatchQueue } from "./batch-queue.js";
import { unpack } from "./packing.js";

/** Redis answers nobody else while it takes a value in. */
const MAX_QUEUED_CHARACTERS = 16 * 2 ** 20;

export interface Judges {
  /** Whether it pays to start batches ahead of the one that is awaited. */
  readonly parallel: boolean;
  /** Takes a packed batch, and gives the way to wait for its result. */
  start(packed: string): Promise<() => Promise<BatchResult>>;
  close(): Promise<void>;
}

async function openQueue(url: string, config: Config, tell: (note: string) => void): Promise<BatchQueue> {
  const [{ openStore }, { backendOf }, { BatchQueue }] = await Promise.all([
    import("../store/store.js"),
    import("../queue/backend.js"),
    import("./batch-queue.js"),
  ]);
  const store = await openStore(config);
  return new BatchQueue(await backendOf(url, store, "sweep").finally(() => store.close()), tell);
}

export async function openJudges(config: Config, tell: (note: string) => void): Promise<Judges> {
  const url = queueUrlOf(config);
  const queue = url ? await openQueue(url, config, tell) : undefined;
  let scanner: Scanner | undefined;
  async function here(packed: string): Promise<BatchResult> {
    scanner ??= await loadScanner({ models: modelsInUse(config), plugins: config.plugins });
    return judgeBatch(scanner, unpack<Batch>(packed));
  }
  return {
    parallel: queue !== undefined,
    async start(packed) {
      if (!queue || packed.length > MAX_QUEUED_CHARACTERS) return () => here(packed);
      const id = randomUUID();
      await queue.send(id, packed);
      return async () => (await queue.resultOf(id, packed)) ?? here(packed);
    },
    async close() {
      await Promise.all([queue?.close(), scanner?.close()]);
    },
  };
}
