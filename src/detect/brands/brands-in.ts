// Finds the brands that a text names, as whole words and in one pass, however they are cased, accented,
// spaced out or disguised.
import { BRANDS, type Brand, type BrandName } from "./brand-table.js";
import { foldLetters } from "./fold-letters.js";
import { bareLetters, isUnspaced, keepsDigits, NameTree, shapeAt } from "./name-tree.js";
import { isOpenToAll } from "./ownership.js";

export interface BrandMention {
  readonly brand: Brand;
  /** As it stands in the text, once disguised letters are folded. */
  readonly written: string;
  /** It may be an ordinary word or a person (Apple, Chase, "drop box"): count it only with other evidence. */
  readonly ambiguous: boolean;
}

/** Enough for " & " and "P - a - y". */
const MAX_GAP_CHARACTERS = 3;
/** Shorter names turn up by chance, so they must be written just as the brand writes them. */
const DISTINCT_NAME_LETTERS = 5;
const DISTINCT_PHRASE_LETTERS = 10;
const MAX_DOMAIN_CHARACTERS = 64;

type Entry = { brand: Brand; name: BrandName };
let names: NameTree<Entry> | undefined;

/** Each brand once, in the order of the text; its clearest mention stands for it. */
export function brandsIn(text: string): BrandMention[] {
  names ??= nameTree();
  const folded = foldLetters(text).text;
  const mentions = new Map<Brand, BrandMention>();
  let longest: BrandMention | undefined;
  let longestEnd = 0;
  const found = (entry: Entry, start: number, end: number): void => {
    if (!endsWord(folded, start, end) || isMailboxAt(folded, start)) return;
    const mention = mentionOf(entry, folded.slice(start, end));
    if (mention) [longest, longestEnd] = [mention, end];
  };

  let previous = 0;
  for (let index = 0; index < folded.length; index++) {
    const shape = shapeAt(folded, index);
    if (shape !== 0 && index >= longestEnd && (previous === 0 || isUnspaced(previous) || isUnspaced(shape))) {
      names.walk(folded, index, MAX_GAP_CHARACTERS, found);
      if (longest && mentions.get(longest.brand)?.ambiguous !== false) mentions.set(longest.brand, longest);
      longest = undefined;
    }
    previous = shape;
  }
  return [...mentions.values()];
}

function endsWord(text: string, start: number, end: number): boolean {
  const next = shapeAt(text, end);
  if (next === 0 || isUnspaced(next) || isUnspaced(shapeAt(text, end - 1))) return true;
  // PayPalSupport, Netflix24
  return end - start >= DISTINCT_NAME_LETTERS && /^[a-z][A-Z\d]$/.test(text.slice(end - 1, end + 1));
}

/** anna@gmail.com does not speak of Google, while service@paypal.com does of PayPal. */
function isMailboxAt(text: string, start: number): boolean {
  return (
    text[start - 1] === "@" && isOpenToAll(/^[\w.-]*/.exec(text.slice(start, start + MAX_DOMAIN_CHARACTERS))?.[0] ?? "")
  );
}

function mentionOf({ brand, name }: Entry, written: string): BrandMention | undefined {
  if (written === name.text) return { brand, written, ambiguous: name.ambiguous };
  const letters = bareLetters(written);
  const words = wordsOf(written);
  const spelledOut = words.length > 2 && words.length === letters.length;
  const ownWords = wordsOf(name.text).length;
  const splitUp = words.length > ownWords && !spelledOut;
  const sameLetters = letters === bareLetters(name.text);
  if (!sameLetters && (splitUp || !keepsDigits(letters, name.text))) return undefined;

  if (letters.length < DISTINCT_NAME_LETTERS) {
    if (splitUp || !(sameLetters || /^[A-Z]{2,}[l10]?[A-Z]*$/.test(written)) || /^\d/.test(written)) return undefined;
    const clear = sameLetters && words.length >= ownWords && (letters.length > 3 || written === written.toUpperCase());
    return { brand, written, ambiguous: name.ambiguous || !clear };
  }
  // "one drive" and "an post" are ordinary words, while "Pay Pal" and "wells fargo" are not.
  const asProse =
    words.length > 1 &&
    words.some((word) => /^\p{Ll}/u.test(word)) &&
    (splitUp || letters.length < DISTINCT_PHRASE_LETTERS);
  const byChance = !sameLetters && letters.length === DISTINCT_NAME_LETTERS;
  return { brand, written, ambiguous: name.ambiguous || byChance || (asProse && !spelledOut) };
}

function wordsOf(text: string): string[] {
  return text.split(/[^\p{L}\p{N}]+/u);
}

function nameTree(): NameTree<Entry> {
  const tree = new NameTree<Entry>();
  for (const brand of BRANDS) for (const name of brand.names) tree.add(name.text, { brand, name });
  return tree;
}
