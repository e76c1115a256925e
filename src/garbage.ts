// Frees the buffers that large messages leave behind. V8 notices them late, when the copies of several have piled up,
// and then collects the whole heap, which costs fifty times as much as collecting only its young part.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Bytes of buffers. */
const COLLECT_YOUNG_AFTER = 3 * 1024 * 1024;
/** Bytes of mail. A full collection takes some tens of milliseconds. */
const COLLECT_AFTER = 48 * 1024 * 1024;

/**
 * V8 counts buffers toward the limit at which it begins to mark the heap in steps, so every few megabytes of mail
 * start a full collection. Without that, and without helper threads for the young part, office mail costs a third less.
 */
export const COLLECTOR_FLAGS: readonly string[] = ["--no-incremental-marking", "--no-parallel-scavenge"];

let gc: ((options?: { type: "minor" }) => void) | undefined;
let uncollected = 0;
let buffersAfterCollection = 0;

/** For a process that was not started with the flags. To be called early, while its heap is small. */
export function setCollectorFlags(): void {
  for (const flag of COLLECTOR_FLAGS) setFlagsFromString(flag);
}

/** To be called when nothing refers to a message of this size any more. */
export function doneWith(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_AFTER) return;
  uncollected = 0;
  setImmediate(collectGarbage);
}

/** To be called when short-lived buffers have been dropped. It does nothing while they are few. */
export function collectBuffers(): void {
  const buffers = getHeapStatistics().external_memory;
  buffersAfterCollection = Math.min(buffersAfterCollection, buffers);
  if (buffers - buffersAfterCollection < COLLECT_YOUNG_AFTER) return;
  collector()({ type: "minor" });
  buffersAfterCollection = getHeapStatistics().external_memory;
}

export function collectGarbage(): void {
  collector()();
}

function collector(): NonNullable<typeof gc> {
  if (!gc) setFlagsFromString("--expose-gc");
  gc ??= runInNewContext("gc") as NonNullable<typeof gc>;
  return gc;
}
