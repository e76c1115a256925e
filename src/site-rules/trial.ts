// Tries rules on the recent mail in the log, and says what the log cannot tell.
import { setImmediate as breathe } from "node:timers/promises";
import type { Ownership } from "../policy/ownership.js";
import type { SiteRule } from "../policy/site-rule.js";
import type { Log, LogEntry } from "../store/log.js";
import { conditionOf } from "./condition.js";
import { factsOfEntry } from "./facts.js";
import { sparingly } from "./patterns.js";
import { FACTS } from "./vocabulary.js";

const MAX_MESSAGES = 5000;
const MAX_EXAMPLES = 20;
const PAGE_ROWS = 100;
const BUDGET_MS = 5000;
/** After this, mail gets its turn. */
const TURN_MS = 5;

export interface Matches {
  count: number;
  /** The newest. */
  readonly examples: LogEntry[];
}

export interface Trial {
  readonly rule: SiteRule;
  readonly summary: string;
  /** When the oldest of the messages came. */
  readonly since: number | undefined;
  readonly certain: Matches;
  /** These hang on a fact that the log does not keep, or on a pattern that is too costly to try here. */
  readonly possible: Matches;
  /** What the log lacks of the rule's facts. */
  readonly gaps: readonly string[];
}

const noMatches = (): Matches => ({ count: 0, examples: [] });

const isJudged = (entry: LogEntry): entry is LogEntry & { risk: number } =>
  entry.risk !== null &&
  entry.result !== "deferred" &&
  entry.reasons[0]?.code !== "not-scanned" &&
  entry.outcomes[0]?.rule !== "outgoing";

/** Throws a UserError for the first rule that is wrong. */
export async function tryRules(log: Log, ownership: Ownership, rules: readonly SiteRule[]): Promise<Trial[]> {
  const tried = rules.map((rule) => {
    const condition = conditionOf(rule);
    const gaps = [...condition.facts].flatMap((name) => FACTS[name].unlogged ?? []);
    return { condition, rule, certain: noMatches(), possible: noMatches(), gaps };
  });
  const wanted = new Set(tried.flatMap(({ condition }) => [...condition.facts]));
  const deadline = performance.now() + BUDGET_MS;
  let turnEnds = 0;
  let messages = 0;
  let since: number | undefined;
  let cursor: string | undefined;
  do {
    const page = await log.search({ limit: PAGE_ROWS, cursor });
    for (const entry of page.items.filter(isJudged)) {
      const values = factsOfEntry({ ...entry, reached: ownership.reachedBy(entry.envelope.recipients) }, wanted);
      for (const { condition, certain, possible } of tried) {
        const holds = sparingly(() => condition.holdsFor(values));
        const matches = holds ? certain : possible;
        if (holds !== false && ++matches.count <= MAX_EXAMPLES) matches.examples.push(entry);
      }
      messages += 1;
      since = entry.at;
      if (performance.now() < turnEnds) continue;
      if (performance.now() >= deadline) break;
      await breathe();
      turnEnds = performance.now() + TURN_MS;
    }
    cursor = page.next;
    await breathe();
  } while (cursor !== undefined && messages < MAX_MESSAGES && performance.now() < deadline);
  return tried.map(({ condition: _, ...trial }) => ({ ...trial, summary: summaryOf(trial, messages), since }));
}

function summaryOf({ certain, possible }: Pick<Trial, "certain" | "possible">, messages: number): string {
  if (messages === 0) return "The log has no incoming mail to try it on.";
  const perhaps = possible.count > 0 ? `, and may match ${possible.count} more` : "";
  return `It matches ${certain.count} of the last ${messages} incoming messages${perhaps}.`;
}
