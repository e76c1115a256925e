// Frees the buffers of a large message at once. Left alone, V8 lets the copies of several pile up first.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Bytes. A collection takes some tens of milliseconds, which is less than passing this much mail does. */
const COLLECT_AFTER = 16 * 1024 * 1024;

let collect: (() => void) | undefined;
let uncollected = 0;

/** To be called when nothing refers to a message of this size any more. */
export function doneWith(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_AFTER) return;
  uncollected = 0;
  setImmediate(collectGarbage);
}

export function collectGarbage(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}
