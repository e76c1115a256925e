// Finds what a text asks for, sentence by sentence, with a small network over the sum of each sentence's tokens.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ASKS, type Ask } from "../ask.js";
import type { TextLayout } from "./text-layout.js";

const WIDTH = 64;
const MAX_TOKENS = 1024;

export interface Asks {
  /** The probability that some sentence asks for this. */
  readonly asks: Readonly<Record<Ask, number>>;
  /** The likeliest sentence for each, as it stands in the text. */
  readonly askQuotes: Readonly<Record<Ask, string>>;
}

export function loadAsks(folder: string): (text: TextLayout) => Asks {
  const { buffer } = new Uint8Array(readFileSync(join(folder, "asks.bin")));
  // The table's scale, the two layers' biases, and the second's weights.
  const weights = new Float32Array(buffer, 0, 1 + WIDTH + ASKS.length * (1 + WIDTH));
  const table = new Int8Array(buffer, weights.byteLength);
  const hidden = new Float32Array(WIDTH);

  return ({ sentences, starts, tokens }) => {
    const asks = Object.fromEntries(ASKS.map((ask) => [ask, 0])) as Record<Ask, number>;
    const askQuotes = Object.fromEntries(ASKS.map((ask) => [ask, ""])) as Record<Ask, string>;
    for (const [index, from] of starts.entries()) {
      if (from > MAX_TOKENS) break;
      const to = (starts[index + 1] ?? tokens.length) - (index === 0 ? 1 : 0);
      hidden.fill(0);
      for (let at = from; at < to; at++) {
        const row = (tokens[at] as number) * WIDTH;
        for (let unit = 0; unit < WIDTH; unit++) (hidden[unit] as number) += table[row + unit] as number;
      }
      const scale = (weights[0] as number) / Math.sqrt(Math.max(6, to - from));
      for (let unit = 0; unit < WIDTH; unit++)
        hidden[unit] = Math.max(0, (hidden[unit] as number) * scale + (weights[1 + unit] as number));
      for (const [place, ask] of ASKS.entries()) {
        let logOdds = weights[1 + WIDTH + place] as number;
        const row = 1 + WIDTH + ASKS.length + place * WIDTH;
        for (let unit = 0; unit < WIDTH; unit++) logOdds += (hidden[unit] as number) * (weights[row + unit] as number);
        const probability = 1 / (1 + Math.exp(-logOdds));
        if (probability > asks[ask]) [asks[ask], askQuotes[ask]] = [probability, sentences[index] as string];
      }
    }
    return { asks, askQuotes };
  };
}
