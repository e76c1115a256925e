// Says which asks and lures a sentence shows, with a small network over the sum of its tokens' embeddings.
// training/wording/sentence_model.py fits it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ASKS } from "../ask.js";
import { CONSTANTS } from "../constants.js";
import { LURES } from "../lure.js";

const { width: WIDTH, shortest: SHORTEST } = CONSTANTS.sentence;
const OUTPUTS = ASKS.length + LURES.length;

/** Gives the log-odds of each of ASKS, or of LURES, in an array that the next call overwrites. */
export type SentenceReader = (tokens: readonly number[], from: number, to: number) => Float32Array;

export interface SentenceModel {
  readonly asks: SentenceReader;
  readonly lures: SentenceReader;
}

export function loadSentenceModel(folder: string): SentenceModel {
  const { buffer } = new Uint8Array(readFileSync(join(folder, "sentences.bin")));
  // The table's scale, the two layers' biases, and the second's weights.
  const weights = new Float32Array(buffer, 0, 1 + WIDTH + OUTPUTS * (1 + WIDTH));
  const table = new Int8Array(buffer, weights.byteLength);
  const sums = new Int32Array(WIDTH);

  function reader(first: number, count: number): SentenceReader {
    const logOdds = new Float32Array(count);
    const offsets = weights.subarray(1 + WIDTH + first, 1 + WIDTH + first + count);
    return (tokens, from, to) => {
      sums.fill(0);
      for (let at = from; at < to; at++) {
        const row = (tokens[at] as number) * WIDTH;
        for (let unit = 0; unit < WIDTH; unit++) (sums[unit] as number) += table[row + unit] as number;
      }
      const scale = (weights[0] as number) / Math.sqrt(Math.max(SHORTEST, to - from));
      logOdds.set(offsets);
      for (let unit = 0; unit < WIDTH; unit++) {
        const active = (sums[unit] as number) * scale + (weights[1 + unit] as number);
        if (active <= 0) continue;
        const column = 1 + WIDTH + OUTPUTS + first * WIDTH + unit;
        for (let at = 0; at < count; at++) (logOdds[at] as number) += active * (weights[column + at * WIDTH] as number);
      }
      return logOdds;
    };
  }
  return { asks: reader(0, ASKS.length), lures: reader(ASKS.length, LURES.length) };
}
