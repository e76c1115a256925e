// Finds the sentences that show what a text asks for, and the one that shows its lure.
import { ASKS, type Ask } from "../ask.js";
import type { WeighedSentence } from "../assessment.js";
import { LURES, type Lure } from "../lure.js";
import type { Passage } from "./passage.js";
import type { SentenceModel } from "./sentence-model.js";
import type { TextLayout } from "./text-layout.js";

/** How far the sentences are read. */
const MAX_TOKENS = 1024;
/** A reason has room for about so many, and the lure must show in them. Fewer than the least show nothing. */
const QUOTED_TOKENS = { least: 4, most: 28 };
/** In log-odds: how surely a sentence must show a lure. */
const SHOWS_LURE = 0.5;
/** The probability that the student must give that lure too. */
const LEAST_LURE = 0.1;
/** In log-odds: the preference for a sentence that raised the score. */
const WEIGHED = 2;

export interface Asks {
  /** The probability that some sentence asks for this. */
  readonly asks: Readonly<Record<Ask, number>>;
  /** The likeliest sentence for each, as it stands in the text. */
  readonly askQuotes: Readonly<Record<Ask, string>>;
}

export interface ShownLure extends WeighedSentence {
  readonly lure: Lure;
}

/** The subject's closing mark is no part of it. */
function endOf({ starts, tokens }: TextLayout, sentence: number): number {
  return (starts[sentence + 1] ?? tokens.length) - (sentence === 0 ? 1 : 0);
}

export function asksIn(model: SentenceModel, text: TextLayout): Asks {
  const best = ASKS.map(() => ({ logOdds: Number.NEGATIVE_INFINITY, quote: "" }));
  for (const [index, from] of text.starts.entries()) {
    if (from > MAX_TOKENS) break;
    const to = endOf(text, index);
    if (to === from) continue;
    const scores = model.asks(text.tokens, from, to);
    for (let place = 0; place < best.length; place++) {
      const logOdds = scores[place] as number;
      if (logOdds > (best[place]?.logOdds as number)) best[place] = { logOdds, quote: text.sentences[index] as string };
    }
  }
  const byAsk = <Value>(value: (found: (typeof best)[number]) => Value): Record<Ask, Value> =>
    Object.fromEntries(best.map((found, place) => [ASKS[place], value(found)])) as Record<Ask, Value>;
  return { asks: byAsk(({ logOdds }) => 1 / (1 + Math.exp(-logOdds))), askQuotes: byAsk(({ quote }) => quote) };
}

/** A lure is named only if the student finds it in the passage, and one sentence shows it on its own. */
export function lureShown(
  model: SentenceModel,
  { source, start, sentences }: Passage,
  lures: Readonly<Record<Lure, number>>,
): ShownLure | undefined {
  let shown: ShownLure | undefined;
  let best = Number.NEGATIVE_INFINITY;
  const first = source.starts.indexOf(start);
  for (let index = first; (source.starts[index] ?? Number.POSITIVE_INFINITY) < start + MAX_TOKENS; index++) {
    const from = source.starts[index] as number;
    const to = Math.min(endOf(source, index), from + QUOTED_TOKENS.most);
    if (to - from < QUOTED_TOKENS.least) continue;
    const scores = model.lures(source.tokens, from, to);
    const weight = sentences[index - first]?.weight ?? 0;
    for (const [place, lure] of LURES.entries()) {
      const logOdds = scores[place] as number;
      if (logOdds < SHOWS_LURE || lures[lure] < LEAST_LURE) continue;
      const merit = logOdds + 2 * Math.log(lures[lure]) + (weight > 0 ? WEIGHED : 0);
      if (merit > best) [best, shown] = [merit, { lure, text: source.sentences[index] as string, weight }];
    }
  }
  return shown;
}
