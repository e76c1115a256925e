// Tunes V8 for a stream of small jobs. Node 20 has no middle tier of compiler, and by default spends more time on
// compiling and collecting than that saves in thousands of messages. Later versions keep their own settings.
import { setFlagsFromString } from "node:v8";

const IS_NODE_20 = process.versions.node.startsWith("20.");
/** Bytes of bytecode that a function runs before it is optimised; the default is 67,584. */
const LATE_BUDGET = 1_000_000;
const EARLY_BUDGET = 10_000;

/** These count only on the command line. */
export const SCANNER_FLAGS: readonly string[] = IS_NODE_20
  ? [
      // Mail keeps taking new branches, and each undoes the code of every function that it was inlined into.
      // Only small functions have too few branches for that.
      "--max-inlined-bytecode-size=80",
      // Between messages no object of theirs is alive, so a collection would drop their shapes and the code for them.
      "--no-memory-reducer",
      "--retain-maps-for-n-gc=1000",
    ]
  : [];

export function optimiseLater(): void {
  tune(`--interrupt-budget=${LATE_BUDGET}`);
}

/** For a time when no mail waits. */
export function optimiseSooner(): void {
  tune(`--interrupt-budget=${EARLY_BUDGET}`);
}

/** The buffers that mail passes through count as growth of the heap, which caused a full collection every 60 messages. */
export function collectLessOften(): void {
  tune("--heap-growing-percent=200");
  // Little survives a message, and waking other threads for it costs more than it saves.
  tune("--no-parallel-scavenge");
}

/** What a large message leaves behind would triple the heap, and cost the scanner its process. */
export async function collectingOften<Result>(work: () => Promise<Result>): Promise<Result> {
  tune("--heap-growing-percent=30");
  return work().finally(collectLessOften);
}

function tune(flag: string): void {
  if (IS_NODE_20) setFlagsFromString(flag);
}
