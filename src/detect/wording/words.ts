// Cuts text into the sentences and words that the wording model reads, in training and in use alike.
// Web addresses, digits, letter case and decoration are taken out: they tell who collected a message, not what it asks.
import { holdsAddress } from "../../mail/addresses-in-text.js";

/** A line that goes on in lower case was wrapped, and one that ends in a comma or colon, or before a bullet, leads on. */
const SENTENCE_END = /(?<=[.!?]) (?=[^a-zß-ÿά-ώа-џ])|(?<=[。！？])|(?<![,:、，：])\n(?![a-zß-ÿά-ώа-џ]|[-•*] )/;
/** In characters. A longer sentence is cut, so that a quote holds all that was judged. */
const LONGEST_SENTENCE = 240;
const RUN_END = /[^!-~\udc00-\udfff]/g;
const SUBJECT_PREFIXES = /^(?:\s*(?:\[[^\]]{0,40}\]|(?:re|fwd?|aw|wg|res?|enc|tr|rv|sv)\s?:))+/i;
const WEB_ADDRESS = /(?:https?:\/\/|www\.)\S*/g;
const CHUNK_WITH_AT = /(?<!\S)[^\s@]*@\S*/g;

/** A run of letters or digits is a word, a run of one symbol is that symbol once, and all else only parts words. */
const [UNSEEN, LETTER, DIGIT, SYMBOL, OTHER] = [0, 1, 2, 3, 4];
const KIND = /([\p{L}\p{M}])|(0)|([.,!?:%#*&'@。、\p{Sc}\p{Extended_Pictographic}])|./su;
/** By code point, filled in as characters are met. */
const kinds = new Uint8Array(0x110000);
/** In characters. Longer runs, as in Chinese or Japanese, are cut, which keeps the tokenizer linear. */
export const MAX_WORD_LENGTH = 24;
const MAX_DIGITS = 10;
const word = new Int32Array(MAX_WORD_LENGTH);
/** V8 holds sentences in so many kinds of string that it would look the method up for every character. */
const { codePointAt } = String.prototype;

/** The subject without reply marks and list tags, then the sentences of the text, each as it stands in the message. */
export function sentencesOf(subject: string, text: string): string[] {
  const sentences = [subject.replace(SUBJECT_PREFIXES, "").trim().slice(0, LONGEST_SENTENCE)];
  for (const sentence of text.split(SENTENCE_END)) {
    let start = 0;
    while (sentence.length - start > LONGEST_SENTENCE) {
      const end = cutOf(sentence, start);
      sentences.push(sentence.slice(start, end));
      start = end;
    }
    sentences.push(sentence.slice(start));
  }
  return sentences;
}

/** After a clause or else a word, in the second half. A web address stays whole. */
function cutOf(sentence: string, start: number): number {
  const half = start + LONGEST_SENTENCE / 2;
  const rest = sentence.slice(half, start + LONGEST_SENTENCE);
  const last = (...marks: string[]): number => Math.max(...marks.map((mark) => rest.lastIndexOf(mark)));
  const at = [last(", ", "; ", "、", "，"), last(" ", "\n")].find((place) => place >= 0);
  if (at !== undefined) return half + at + 1;
  RUN_END.lastIndex = start + LONGEST_SENTENCE;
  return RUN_END.exec(sentence)?.index ?? sentence.length;
}

export function wordsOf(sentence: string): string[] {
  const words: string[] = [];
  forEachWord(sentence, (letters, length) => words.push(String.fromCodePoint(...letters.subarray(0, length))));
  return words;
}

/** Gives each word as code points, in an array that the next overwrites: a string for each would cost more than the model. */
export function forEachWord(sentence: string, visit: (letters: Int32Array, length: number) => void): void {
  const text = withoutAddresses(sentence.toLowerCase());
  let kind = OTHER;
  let length = 0;
  for (let at = 0, end = text.length; at < end; at++) {
    let code = codePointAt.call(text, at) as number;
    if (code > 0xffff) at++;
    else if (code >= 0x30 && code <= 0x39) code = 0x30;
    else if (code === 0x2019) code = 0x27;
    // The lower case of the Turkish İ is an i with a second dot.
    else if (code === 0x307) continue;
    const next = kinds[code] === UNSEEN ? learnKind(code) : (kinds[code] as number);
    if (next === SYMBOL && kind === SYMBOL && code === word[0]) continue;
    if (
      length > 0 &&
      (next !== kind || kind === SYMBOL || length === (kind === DIGIT ? MAX_DIGITS : MAX_WORD_LENGTH))
    ) {
      visit(word, length);
      length = 0;
    }
    kind = next;
    if (kind !== OTHER) word[length++] = code;
  }
  if (length > 0) visit(word, length);
}

/** A web address goes, and a mail address leaves an @. */
function withoutAddresses(text: string): string {
  const prose = text.replace(WEB_ADDRESS, "");
  if (!prose.includes("@")) return prose;
  return prose.replace(CHUNK_WITH_AT, (chunk) => (holdsAddress(chunk) ? "@" : chunk.replaceAll("@", " ")));
}

function learnKind(code: number): number {
  const [, letter, digit, symbol] = KIND.exec(String.fromCodePoint(code)) ?? [];
  kinds[code] = letter ? LETTER : digit ? DIGIT : symbol ? SYMBOL : OTHER;
  return kinds[code];
}
