// Undoes the tricks that make a word read one way to a person and another to a filter: invisible characters,
// look-alike letters and stray marks. ASCII, accents and real text in other scripts come back as they were.
import { isBorrowed, isTwin, latinLookAlike, unstyled } from "./look-alike-letters.js";

export interface FoldedText {
  readonly text: string;
  /** The first disguised word, as written. */
  readonly firstDisguised: string | undefined;
  /** Invisible padding between words is removed but not counted, as newsletters are full of it. */
  readonly disguisedWords: number;
}

/** Anything but Latin letters, punctuation, common symbols, kana, Chinese characters and Hangul. */
const UNUSUAL =
  /[^\t-\xac\xae-\u024f\u1e00-\u1eff\u2000-\u200a\u2010-\u2029\u202f-\u205f\u20a0-\u20bf\u2122\u2190-\u23ff\u2500-\u27bf\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff0f\uff1a-\uff20\uff5b-\uff9d]/g;
/** Longer runs are taken in pieces, which bounds the work on each. */
const WORD = /[\p{L}\p{M}\p{N}\p{DI}\u24b6-\u24e9\u{1f130}-\u{1f149}]{1,200}/gu;
const INVISIBLE = /\p{DI}/gu;
const INVISIBLE_IN_WORD = /(?<=\p{sc=Latn})(?:(?!\xad)\p{DI})+\p{sc=Latn}|\xad\p{sc=Latn}\xad\p{sc=Latn}\xad/u;
/** Joiners and variation selectors are spelling in Persian, in Indic scripts and in emoji. */
const SPELT_WITH_JOINERS = /[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]|\u20e3/;
const EMOJI_JOINER = /^(?:\ufe0f\u200d?|\ufe0e|\u200d)/;
const AFTER_EMOJI = /(?<=[\p{ExtPict}\p{EMod}])$/u;
/** Yoruba and Lithuanian put one accent on a letter that has one already, and Unicode has no single sign for that. */
const STRAY_MARKS = /(?<=[a-zA-Z])\p{M}+|(?<=\p{sc=Latn})(?![\u0300-\u0304](?!\p{M}))\p{M}+/gu;
const PLAIN_LATIN = /[a-zA-Z\xc0-\u024f]/;
const EAST_ASIAN = /[\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7a3]/;
const ONLY_GREEK_OR_CYRILLIC = /^[!-@«»\u0386-\u03ce\u0400-\u045f\u2010-\u2027]+$/;
const BORROWED_WORD = /(?<!\p{L})[\u0370-\u058f]{2,40}(?!\p{L})/gu;
/** Science writes μm, TNFα and Δt. */
const GREEK_SYMBOL = /^[α-ξπ-ω][^\u0370-\u058f]{1,2}$|^[^\u0370-\u058f]{1,4}[α-ξπ-ω]\d*$/;

/** What the rest of the text says about a word in it. */
interface Surroundings {
  /** The text has Latin letters, and no word that can only be Russian, Greek or Armenian. */
  readonly latin: boolean;
  /** Full-width letters are ordinary there. */
  readonly eastAsian: boolean;
}

export function foldLetters(text: string): FoldedText {
  let folded = "";
  let done = 0;
  let firstDisguised: string | undefined;
  let disguisedWords = 0;
  let surroundings: Surroundings | undefined;
  const around = (): Surroundings => {
    surroundings ??= surroundingsOf(text);
    return surroundings;
  };

  UNUSUAL.lastIndex = 0;
  while (UNUSUAL.test(text)) {
    let start = UNUSUAL.lastIndex - 1;
    let end = UNUSUAL.lastIndex;
    while (start > done && text.charCodeAt(start - 1) > 32) start--;
    while (text.charCodeAt(end) > 32) end++;
    const run = text.slice(start, end);
    UNUSUAL.lastIndex = end;
    if (ONLY_GREEK_OR_CYRILLIC.test(run) && !around().latin) continue;
    folded += text.slice(done, start);
    folded += run.replace(WORD, (word: string, at: number) => {
      const joiner = EMOJI_JOINER.exec(word)?.[0];
      const kept = joiner && AFTER_EMOJI.test(run.slice(Math.max(0, at - 2), at)) ? joiner : "";
      const [plain, disguised] = foldWord(word.slice(kept.length), around);
      if (disguised) {
        firstDisguised ??= word;
        disguisedWords++;
      }
      return kept + plain;
    });
    done = end;
  }
  return { text: folded + text.slice(done), firstDisguised, disguisedWords };
}

function foldWord(word: string, around: () => Surroundings): [plain: string, disguised: boolean] {
  if (SPELT_WITH_JOINERS.test(word) && !PLAIN_LATIN.test(word)) return [word, false];
  const visible = word.replace(INVISIBLE, "").normalize("NFC");
  if (!visible) return ["", false];
  const upright = unstyled(visible);
  const latin = foldLookAlikes(upright, around);
  const plain = latin.replace(STRAY_MARKS, "");
  const styled = upright !== visible && /[a-z]{2}/i.test(upright) && !around().eastAsian;
  return [plain, styled || (plain !== upright && plain.length > 1) || INVISIBLE_IN_WORD.test(word)];
}

function foldLookAlikes(word: string, around: () => Surroundings): string {
  const characters = [...word];
  const borrowed = characters.filter(isBorrowed);
  const latinCount = characters.filter((character) => PLAIN_LATIN.test(character)).length;
  if (borrowed.length === 0) {
    // Small capitals make words of their own; one among ordinary letters is phonetics.
    if (latinCount * 2 > characters.length) return word;
  } else if (latinCount === 0) {
    if (!borrowed.every(isTwin) || /^[\u0370-\u03ff]$/.test(word) || !around().latin) return word;
  } else if (GREEK_SYMBOL.test(word) || (borrowed.length > latinCount && !around().latin)) {
    return word;
  }
  if (!borrowed.every(latinLookAlike)) return word;
  return characters.map((character) => latinLookAlike(character) ?? character).join("");
}

function surroundingsOf(text: string): Surroundings {
  const eastAsian = EAST_ASIAN.test(text);
  for (const [word] of text.matchAll(BORROWED_WORD)) {
    if (![...word].every(isTwin)) return { latin: false, eastAsian };
  }
  return { latin: PLAIN_LATIN.test(text), eastAsian };
}
