// A small fingerprint of a message's text, which copies of one campaign share although their names, numbers and links
// differ. It is a MinHash of runs of three words, and the text cannot be read back from it.

const VALUES = 16;
const DIGITS = 4;
const READ_CHARS = 2000;
/** Shorter texts, such as "See the attachment", are alike by chance. */
const LEAST_WORDS = 8;
/** From this likeness on, two texts are the same letter. */
const ALIKE = 0.5;

/** What changes from one copy to the next: anything with a digit, an @ or a slash. */
const PARTICULAR = /[\d@/]/;
/** Each character is a word in the scripts that have no spaces. */
const WORD = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[a-z\u00df-\u0dff\u0f00-\u1fff\uac00-\ud7af]+/g;

function mixed(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/** 64 hexadecimal digits, or "" for a text too short to tell. */
export function fingerprintOf(text: string): string {
  const kept = text
    .slice(0, READ_CHARS)
    .toLowerCase()
    .split(/[ \n]/)
    .filter((token) => !PARTICULAR.test(token) || /[\u0e00-\u0eff\u3040-\u9fff]/.test(token));
  const words = kept.join(" ").match(WORD) ?? [];
  if (words.length < LEAST_WORDS) return "";
  const least = new Int32Array(VALUES).fill(2 ** 31 - 1);
  let [first, second] = [0, 0];
  for (const [index, word] of words.entries()) {
    const third = hashOf(word);
    const run = mixed(mixed(first) + Math.imul(second, 31)) ^ third;
    [first, second] = [second, third];
    for (let place = 0; index >= 2 && place < VALUES; place++) {
      const value = mixed(run + Math.imul(place, 0x9e3779b9));
      if (value < (least[place] as number)) least[place] = value;
    }
  }
  return Array.from(least, (value) => (value & 0xffff).toString(16).padStart(DIGITS, "0")).join("");
}

export const valueIn = (fingerprint: string, place: number): string =>
  fingerprint.slice(place * DIGITS, (place + 1) * DIGITS);

export function areAlike(one: string, other: string): boolean {
  if (!one || !other) return false;
  let same = 0;
  for (let place = 0; place < VALUES; place++) if (valueIn(one, place) === valueIn(other, place)) same++;
  return same >= ALIKE * VALUES;
}
