// One reading of a window, sentence by sentence.

import type { WeighedSentence } from "../assessment.js";
import { CONSTANTS } from "../constants.js";
import { LURES } from "../lure.js";
import { type Reading, type Student, WINDOW } from "./student.js";
import type { TextLayout } from "./text-layout.js";

/** The skimmer knows the exact words, and the student their meaning and order. They err in different places. */
const SKIM_SHARE = CONSTANTS.skim.share;
const MAX_SENTENCES = 3;
/** In log-odds: by about this much the student raises what the skimmer finds very harmless. */
const USUALLY_ADDED = 2;

export interface Passage {
  readonly source: TextLayout;
  readonly start: number;
  readonly reading: Reading;
  /** Those that the student read, with what each added to the log-odds. */
  readonly sentences: readonly WeighedSentence[];
  readonly logOdds: number;
}

function sum(shares: Float32Array, from = 0, to = shares.length): number {
  let total = 0;
  for (let at = from; at < to; at++) total += shares[at] as number;
  return total;
}

/** `start` is where a sentence begins. The skimmer reads up to `limit`, and the student no further than its window. */
export async function readPassage(
  student: Student,
  source: TextLayout,
  start: number,
  limit: number,
): Promise<Passage> {
  const { starts, tokens, skim } = source;
  const reading = await student.read(tokens.slice(start, Math.min(limit, start + WINDOW)));
  const end = start + reading.shares.length;
  const sentences: WeighedSentence[] = [];
  for (let index = starts.indexOf(start); (starts[index] ?? end) < end; index++) {
    const from = starts[index] as number;
    const to = Math.min(starts[index + 1] ?? tokens.length, end);
    const weight =
      (1 - SKIM_SHARE) * sum(reading.shares, from - start, to - start) + SKIM_SHARE * skim.share(from, to, end - start);
    sentences.push({ text: source.sentences[index] as string, weight });
  }
  const logOdds = (1 - SKIM_SHARE) * sum(reading.shares) + SKIM_SHARE * skim.score(start, limit);
  return { source, start, reading, sentences, logOdds };
}

/** For an opening that the skimmer finds so harmless that no reading by the student could make it a lure. */
export function skimmedPassage(source: TextLayout, skimmed: number): Passage {
  const reading = { lures: new Float32Array(LURES.length), shares: new Float32Array(WINDOW) };
  return { source, start: 0, reading, sentences: [], logOdds: skimmed + USUALLY_ADDED };
}

export function weightiest({ sentences }: Passage): WeighedSentence[] {
  const raising = sentences.filter(({ text, weight }) => text && weight > 0);
  return raising.sort((a, b) => b.weight - a.weight).slice(0, MAX_SENTENCES);
}
