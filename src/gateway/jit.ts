// Makes V8 optimise only code that is really hot. Node 20 has no middle tier of compiler, and by default spends more
// time compiling the many lukewarm functions of this service than that saves in thousands of messages.
import { setFlagsFromString } from "node:v8";

/** Bytes of bytecode that a function runs before it is optimised; the default is 67,584. */
const INTERRUPT_BUDGET = 1_000_000;

export function optimiseLater(): void {
  // Later versions have that tier, and no longer know the flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
