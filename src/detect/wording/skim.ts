// Skims a whole text with one weight a token, to find the stretch that the student should look at besides the opening.

/** In tokens: a sentence or two, a paragraph, a short letter. */
const LENGTHS = [40, 80, 160];

export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly logOdds: number;
}

/** The most suspicious stretch that begins at one of `starts`. */
export function skim(weights: Float32Array, tokens: readonly number[], starts: readonly number[]): Stretch {
  const sums = new Float64Array(tokens.length + 1);
  let sum = 0;
  for (let at = 0; at < tokens.length; at++) {
    sum += weights[tokens[at] as number] as number;
    sums[at + 1] = sum;
  }
  let best: Stretch = { start: 0, end: 0, logOdds: Number.NEGATIVE_INFINITY };
  for (const start of starts) {
    for (const length of LENGTHS) {
      const end = Math.min(start + length, tokens.length);
      // A few last words are no lure on their own, and must not score as if they were.
      const logOdds = ((sums[end] as number) - (sums[start] as number)) / Math.sqrt(Math.max(end - start, 40));
      if (logOdds > best.logOdds) best = { start, end, logOdds };
    }
  }
  return best;
}
