// Splits large writes, so that none passes a database's limit on parameters or keeps mail waiting.
import { setImmediate as breathe } from "node:timers/promises";

const INSERT_ROWS = 50;
const DELETE_ROWS = 200;
export const TURN_ROWS = 500;

export function* batchesOf<T>(rows: readonly T[], size = INSERT_ROWS): Generator<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

/** As `batchesOf`, and lets mail through between two batches. */
export async function* inTurns<T>(rows: readonly T[], size = TURN_ROWS): AsyncGenerator<T[]> {
  for (const batch of batchesOf(rows, size)) {
    yield batch;
    await breathe();
  }
}

/** Repeats a deletion of at most `rows` rows until it finds fewer, and gives the total. */
export async function deleteInBatches(
  remove: (rows: number) => Promise<number>,
  signal: AbortSignal | undefined,
  rows = DELETE_ROWS,
): Promise<number> {
  let total = 0;
  for (;;) {
    const removed = await remove(rows);
    total += removed;
    if (removed < rows || signal?.aborted) return total;
    await breathe();
  }
}
