// Turns the parts of a link into hashed terms (character n-grams, words and shapes) for the linear scorers.
// Training reads these same terms from the export, so the two cannot drift apart.
import { DIGIT, kindOf, LOWER, UPPER } from "./characters.js";
import type { Place } from "./place.js";

export const TERM_BITS = 18;
export const SCORERS = ["name", "subdomain", "ending", "path"] as const;
export type Scorer = (typeof SCORERS)[number];

/** Log-odds of phishing, by one scorer's trained weights. */
export type Weigh = (scorer: Scorer, terms: readonly number[]) => number;

const MAX_GRAM = 5;
const MAX_HOST_PART_CHARACTERS = 48;
const MAX_PATH_CHARACTERS = 128;
/** A longer run of letters is a token and not a word. */
const MAX_WORD_CHARACTERS = 20;
const EDGE = 1;

const mix = (hash: number, code: number): number => Math.imul(hash ^ (hash >>> 15) ^ code, 0x2c1b3c6d) + code;
const slot = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - TERM_BITS);

function wholeTerm(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return slot(hash);
}

/** Every n-gram of a host's part, with its edges marked and all digits alike. */
export function gramTerms(part: string): number[] {
  const terms: number[] = [];
  if (part === "") return terms;
  const length = Math.min(part.length, MAX_HOST_PART_CHARACTERS);
  for (let start = -1; start < length; start++) {
    let hash = 7;
    for (let at = start; at < start + MAX_GRAM && at <= length; at++) {
      const code = at < 0 || at === length ? EDGE : part.charCodeAt(at);
      hash = mix(hash, kindOf(code) === DIGIT ? DIGIT : code);
      terms.push(slot(hash));
    }
  }
  return terms;
}

export function endingTerms({ ending, isTenant }: Place): number[] {
  if (ending === "") return [];
  const last = ending.slice(ending.lastIndexOf(".") + 1);
  return [wholeTerm(ending, 1), isTenant ? wholeTerm("", 2) : wholeTerm(last, 3), wholeTerm("", 4 + last.length)];
}

/** Words, pairs of words, the letter 4-grams within words, and the shape of each stretch between separators. */
export function pathTerms(rest: string): number[] {
  const terms: number[] = [];
  if (rest === "") return terms;
  const length = Math.min(rest.length, MAX_PATH_CHARACTERS);
  let start = 0;
  let before = EDGE;
  let previousWord = 0;
  let previousShape = 0;
  while (start <= length) {
    let end = start;
    let word = 11;
    let kinds = 0;
    for (; end < length; end++) {
      const code = rest.charCodeAt(end);
      const kind = kindOf(code);
      if (kind !== LOWER && kind !== UPPER && kind !== DIGIT) break;
      kinds |= kind === LOWER ? 1 : kind === UPPER ? 2 : 4;
      word = mix(word, kind === DIGIT ? DIGIT : code | 32);
    }
    const size = end - start;
    const after = end < length ? rest.charCodeAt(end) : EDGE;
    const shape = mix(mix(13, kinds), size < 9 ? size : 40 - Math.clz32(size));
    terms.push(slot(mix(mix(shape, before), after)), slot(mix(mix(shape, before), previousShape)));
    if (size > 0 && size <= MAX_WORD_CHARACTERS) {
      terms.push(slot(word), slot(mix(mix(word, before), after)), slot(mix(word, previousWord)));
      for (let at = start; kinds < 4 && at + 4 <= end; at++) {
        let gram = 17;
        for (let next = at; next < at + 4; next++) gram = mix(gram, rest.charCodeAt(next) | 32);
        terms.push(slot(gram));
      }
      previousWord = word;
    }
    previousShape = shape;
    before = after;
    start = end + 1;
  }
  return terms;
}
