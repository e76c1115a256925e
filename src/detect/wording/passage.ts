// One reading of a window, sentence by sentence, and which of those sentences may be quoted as evidence.

import type { WeighedSentence } from "../assessment.js";
import { CONSTANTS } from "../constants.js";
import { type Reading, type Student, WINDOW } from "./student.js";
import type { TextLayout } from "./text-layout.js";

/** The skimmer is the weaker judge, but errs elsewhere than the student. */
const SKIM_SHARE = CONSTANTS.skim.share;
const MAX_SENTENCES = 3;
/** In log-odds: what a sentence must take with it when it goes. */
const LEAST_EFFECT = 0.1;
/** The skimmer's part in that is known without reading. From here on, a reading overturned 1 quote in 700. */
const SURE_EFFECT = 0.38;

interface PlacedSentence extends WeighedSentence {
  /** Its place among the source's tokens. */
  readonly from: number;
  readonly to: number;
}

export interface Passage {
  readonly source: TextLayout;
  readonly start: number;
  readonly reading: Reading;
  /** Their weights add up to the log-odds of the reading. */
  readonly sentences: readonly PlacedSentence[];
  readonly logOdds: number;
}

function sum(shares: Float32Array, from = 0, to = shares.length): number {
  let total = 0;
  for (let at = from; at < to; at++) total += shares[at] as number;
  return total;
}

/** `start` is where a sentence begins. */
export async function readPassage(
  student: Student,
  source: TextLayout,
  start: number,
  limit: number,
): Promise<Passage> {
  const { starts, tokens, skim } = source;
  const reading = await student.read(tokens.slice(start, limit));
  const end = start + reading.shares.length;
  const sentences: PlacedSentence[] = [];
  let logOdds = 0;
  for (let index = starts.indexOf(start); (starts[index] ?? end) < end; index++) {
    const from = starts[index] as number;
    const to = Math.min(starts[index + 1] ?? tokens.length, end);
    const weight =
      (1 - SKIM_SHARE) * sum(reading.shares, from - start, to - start) + SKIM_SHARE * skim.share(from, to, end - start);
    sentences.push({ text: source.sentences[index] as string, weight, from, to });
    logOdds += weight;
  }
  return { source, start, reading, sentences, logOdds };
}

export function weightiest({ sentences }: Passage): PlacedSentence[] {
  const raising = sentences.filter(({ text, weight }) => text && weight > 0);
  return raising.sort((a, b) => b.weight - a.weight).slice(0, MAX_SENTENCES);
}

/**
 * The weightiest sentences, from the first one without which the passage really scores lower: a token's share also
 * holds what it took from its neighbours. A lure that says everything twice has no such sentence, and keeps all.
 */
export async function quotable(student: Student, passage: Passage): Promise<PlacedSentence[]> {
  const { source, start, reading } = passage;
  const candidates = weightiest(passage);
  const { length } = reading.shares;
  for (const [index, { from, to }] of candidates.entries()) {
    const skimmed = SKIM_SHARE * source.skim.share(from, to, length);
    if (skimmed >= SURE_EFFECT) return candidates.slice(index);
    const end = start + length + (length === WINDOW ? to - from : 0);
    const rest = [...source.tokens.slice(start, from), ...source.tokens.slice(to, end)];
    if (rest.length === 0) break;
    const read = sum(reading.shares) - sum((await student.read(rest)).shares);
    if ((1 - SKIM_SHARE) * read + skimmed > LEAST_EFFECT) return candidates.slice(index);
  }
  return candidates;
}
