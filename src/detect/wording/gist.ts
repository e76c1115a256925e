// A linear model of which tokens a text holds at all. It sees four times as far as the student, where a company's letter
// has its particulars and a lure has run out of things to say. training/wording/gist.py fits it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONSTANTS } from "../constants.js";

/** Gives a margin: about -1 for legitimate mail, and 1 for phishing. */
export function loadGist(folder: string): (tokens: readonly number[]) => number {
  // The intercept, then each token's rarity and weight.
  const values = new Float32Array(new Uint8Array(readFileSync(join(folder, "gist.bin"))).buffer);
  const counted = new Uint8Array(values.length >> 1);

  return (tokens) => {
    const end = Math.min(tokens.length, CONSTANTS.gistTokens);
    let sum = 0;
    let squares = 0;
    for (let at = 0; at < end; at++) {
      const token = tokens[at] as number;
      if (counted[token]) continue;
      counted[token] = 1;
      const rarity = values[2 * token + 1] as number;
      sum += rarity * (values[2 * token + 2] as number);
      squares += rarity * rarity;
    }
    for (let at = 0; at < end; at++) counted[tokens[at] as number] = 0;
    return (values[0] as number) + sum / Math.sqrt(squares);
  };
}
