// Skims a whole text with a linear model of tokens and pairs of tokens. It judges the opening, further than the student
// reads, and finds the stretch that both should look at besides. training/wording/skimmer.py fits it.
import { CONSTANTS } from "../constants.js";
import { WINDOW } from "./student.js";

/** `SHORTEST` is in terms. A few words are no lure on their own, and must not score as if they were. */
const { pairSlots: PAIR_SLOTS, pairFactor: PAIR_FACTOR, shortest: SHORTEST } = CONSTANTS.skim;
/** In tokens. */
const LENGTHS = [40, 80, WINDOW];
const LONGEST_HEAD = 256;

export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly logOdds: number;
}

const NOTHING: Stretch = { start: 0, end: 0, logOdds: Number.NEGATIVE_INFINITY };

/** A bit for each term that `score` has met, and clear between its calls. Tokens are fewer than pairs. */
const met = new Int32Array(PAIR_SLOTS >> 4);

export class Skim {
  /** The intercept, then the weights of the tokens, then those of the pairs. */
  readonly #weights: Float32Array;
  /** For each place, the pair that ends there and its token. */
  readonly #terms: Int32Array;
  /** The weights of the terms before each place, added up. */
  readonly #sums: Float64Array;

  constructor(weights: Float32Array, tokens: readonly number[]) {
    const pairs = weights.length - PAIR_SLOTS;
    this.#weights = weights;
    this.#terms = new Int32Array(2 * tokens.length);
    this.#sums = new Float64Array(tokens.length + 1);
    for (let at = 0, previous = 0, sum = 0; at < tokens.length; at++) {
      const token = tokens[at] as number;
      const pair = pairs + ((Math.imul(previous, PAIR_FACTOR) + token) & (PAIR_SLOTS - 1));
      this.#terms[2 * at] = pair;
      this.#terms[2 * at + 1] = previous = token;
      this.#sums[at + 1] = sum += (weights[pair] as number) + (weights[token] as number);
    }
  }

  /** The log-odds of the tokens from `start` to `end`. Each term counts once. */
  score(start: number, end: number): number {
    const terms = this.#terms.subarray(2 * start + 1, 2 * end);
    let sum = 0;
    let count = 0;
    for (const term of terms) {
      if ((met[term >> 5] as number) & (1 << term)) continue;
      (met[term >> 5] as number) |= 1 << term;
      sum += this.#weights[term] as number;
      count++;
    }
    for (const term of terms) met[term >> 5] = 0;
    return (this.#weights[0] as number) + sum / Math.sqrt(Math.max(count, SHORTEST));
  }

  /** About what the tokens from `start` to `end` add to the log-odds of a stretch of `length` tokens. */
  share(start: number, end: number, length: number): number {
    return ((this.#sums[end] as number) - (this.#sums[start] as number)) / Math.sqrt(Math.max(2 * length, SHORTEST));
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
    return { ...worst, logOdds: this.score(worst.start, worst.end) };
  }

  /** The most suspicious beginning, up to one of `ends`: the text as it would be without what follows. */
  worstHead(ends: readonly number[]): Stretch {
    let worst = NOTHING;
    for (const end of ends) {
      if (end > LONGEST_HEAD) break;
      const logOdds = this.score(0, end);
      if (end > 1 && logOdds > worst.logOdds) worst = { start: 0, end, logOdds };
    }
    return worst;
  }
}
