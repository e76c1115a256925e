// Frees the buffers that large messages leave behind. V8 notices them late, when the copies of several have piled up,
// and then collects the whole heap, which costs fifty times as much as collecting only its young part.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Bytes of buffers. */
const COLLECT_YOUNG_AFTER = 3 * 1024 * 1024;
/** Bytes of mail. A full collection takes some tens of milliseconds. */
const COLLECT_AFTER = 48 * 1024 * 1024;

let gc: ((options?: { type: "minor" }) => void) | undefined;
let uncollected = 0;
let buffersAfterCollection = 0;

/**
 * For a message that must outlast many young collections. V8 would answer every second one with a full collection.
 * Shared memory it does not count, so `doneWith` must follow.
 */
export function lastingBuffer(bytes: number): Buffer {
  return Buffer.from(new SharedArrayBuffer(bytes));
}

/** To be called when nothing refers to a lasting buffer of this size any more. */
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
