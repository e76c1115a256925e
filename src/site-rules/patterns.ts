// The regular expressions of rules. CEL prescribes RE2, whose time grows only with the length of the text. The CEL
// library's own `matches` uses JavaScript's engine, where a sender could make one pattern run for hours.
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

const CACHED_PATTERNS = 5000;
const patterns = new LRUCache<string, RE2JS>({
  max: CACHED_PATTERNS,
  memoMethod: (source) => RE2JS.compile(source, RE2JS.CASE_INSENSITIVE),
});

/** What `matches` is renamed to in a parsed condition. */
export const LINEAR_MATCHES = "matchesPattern";

/** About a tenth of a second on the worst text. */
const SPARING_STEPS = 5_000_000;
let stepsLeft = Number.POSITIVE_INFINITY;

export function matchesPattern(text: string, source: string): boolean {
  stepsLeft -= text.length * widthOf(source);
  return stepsLeft >= 0 && patterns.memo(source).test(text);
}

/** Undefined, and soon, if the patterns that `work` runs could keep others waiting. */
export function sparingly<T>(work: () => T): T | undefined {
  stepsLeft = SPARING_STEPS;
  try {
    const result = work();
    return stepsLeft >= 0 ? result : undefined;
  } finally {
    stepsLeft = Number.POSITIVE_INFINITY;
  }
}

/** The most steps that it can take for one character. Throws if it is no pattern. */
export const widthOf = (source: string): number => patterns.memo(source).programSize();
