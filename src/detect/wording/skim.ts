// Skims a whole text with a linear model of tokens and pairs of tokens, to find the stretch that the student should
// look at besides the opening. training/wording/skimmer.py fits it.
import { CONSTANTS } from "../constants.js";
import { WINDOW } from "./student.js";

/** `SHORTEST` is in tokens. A few words are no lure on their own, and must not score as if they were. */
const { pairSlots: PAIR_SLOTS, pairFactor: PAIR_FACTOR, shortest: SHORTEST } = CONSTANTS.skim;
const LENGTHS = [SHORTEST, 2 * SHORTEST, WINDOW];

export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly logOdds: number;
}

const NOTHING: Stretch = { start: 0, end: 0, logOdds: Number.NEGATIVE_INFINITY };

export class Skim {
  /** The weights of the tokens before each place, added up. */
  readonly #sums: Float64Array;

  constructor(weights: Float32Array, tokens: readonly number[]) {
    const pairs = weights.length - PAIR_SLOTS;
    this.#sums = new Float64Array(tokens.length + 1);
    let sum = 0;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] as number;
      sum += weights[token] as number;
      if (at > 0)
        sum += weights[
          pairs + ((Math.imul(tokens[at - 1] as number, PAIR_FACTOR) + token) & (PAIR_SLOTS - 1))
        ] as number;
      this.#sums[at + 1] = sum;
    }
  }

  /** What the tokens from `start` to `end` add to the log-odds of a stretch of `length` tokens. */
  share(start: number, end: number, length: number): number {
    return ((this.#sums[end] as number) - (this.#sums[start] as number)) / Math.sqrt(Math.max(length, SHORTEST));
  }

  /** The most suspicious stretch that begins at one of `starts`. */
  worst(starts: readonly number[]): Stretch {
    let worst = NOTHING;
    for (const start of starts) {
      for (const length of LENGTHS) {
        const end = Math.min(start + length, this.#sums.length - 1);
        const logOdds = this.share(start, end, end - start);
        if (logOdds > worst.logOdds) worst = { start, end, logOdds };
      }
    }
    return worst;
  }

  /** The most suspicious beginning that is shorter than a stretch: a subject and a line or two, up to one of `ends`. */
  worstHead(ends: readonly number[]): Stretch {
    let worst = NOTHING;
    for (const end of ends) {
      if (end > SHORTEST) break;
      const logOdds = this.share(0, end, end);
      if (end > 1 && logOdds > worst.logOdds) worst = { start: 0, end, logOdds };
    }
    return worst;
  }
}
