// Finds the conditions that hold for a message. It runs in a thread, which `matching.ts` starts and ends.
import { LRUCache } from "lru-cache";
import type { SetUpThread } from "../plugins/thread.js";
import { MAX_RULES } from "../policy/site-rule.js";
import { type Condition, conditionOf } from "./condition.js";
import { factsOfScan, type ScannedArrival } from "./facts.js";
import { sparingly } from "./patterns.js";

/** Past this, a quick job is given up, as other mail waits behind it. */
const QUICK_MS = 100;

export interface MatchJob {
  readonly conditions: readonly string[];
  readonly mail: ScannedArrival;
  readonly quick: boolean;
}

/** By their place in the job. A quick job tells only what it found, and nothing if it was given up. */
export type MatchNews = { readonly trying: number } | { readonly matched: readonly number[] };

/** The file and the store may each have their most. */
const compiled = new LRUCache<string, Condition>({
  max: 2 * MAX_RULES,
  memoMethod: (when) => conditionOf({ name: "", when }),
});

function match({ conditions, mail, quick }: MatchJob, send: (news: MatchNews) => void): void {
  const all = conditions.map((when) => compiled.memo(when));
  const deadline = performance.now() + QUICK_MS;
  if (!quick) send({ trying: 0 });
  const values = factsOfScan(mail, new Set(all.flatMap(({ facts }) => [...facts])));
  const matched: number[] = [];
  for (const [index, { holdsFor }] of all.entries()) {
    if (!quick) send({ trying: index });
    else if (performance.now() > deadline) return;
    const holds = quick ? sparingly(() => holdsFor(values) === true) : holdsFor(values) === true;
    if (holds === undefined) return;
    if (holds) matched.push(index);
  }
  send({ matched });
}

const setUp: SetUpThread<MatchJob, MatchNews> = async () => match;
export default setUp;
