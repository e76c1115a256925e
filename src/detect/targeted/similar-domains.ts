// Says how one domain resembles another, and gives keys under which an index finds the few candidates among a million.
import { domainToUnicode } from "node:url";
import { distance } from "fastest-levenshtein";
import { siteOf } from "../links/site.js";
import { letterShapes, plainLetters } from "./letter-shapes.js";

/** "homoglyph" looks the same and is not. "respelt" has the same letters, with other hyphens or another ending. */
export type Resemblance = "homoglyph" | "respelt" | "typo" | "added-word";

/** Shorter names are one step from many honest ones. */
const LEAST_LETTERS = 4;
const LEAST_FOR_TYPO = 5;
const LEAST_FOR_TWO_TYPOS = 12;
const END_LETTERS = 5;

interface Spelling {
  readonly name: string;
  readonly plain: string;
  readonly shape: string;
}

const shown = (label: string): string => (label.startsWith("xn--") ? domainToUnicode(label) : label);

/** The name that the owner chose, as a mail program shows it. */
export const nameOfDomain = (domain: string): string => shown(siteOf(domain).name);

function spellingOf(name: string): Spelling {
  const plain = plainLetters(name);
  return { name, plain, shape: letterShapes(plain) };
}

export function resemblance(domain: string, original: string): Resemblance | undefined {
  if (siteOf(domain).domain === siteOf(original).domain) return undefined;
  return compare(spellingOf(nameOfDomain(domain)), spellingOf(nameOfDomain(original)));
}

/** Those of the filed domains that `domain` resembles. There may be hundreds, and each begins with its name. */
export function resembledAmong(domain: string, filed: readonly string[]): string[] {
  if (filed.length === 0) return [];
  const spelling = spellingOf(nameOfDomain(domain));
  return filed.filter((each) => compare(spelling, spellingOf(shown(each.slice(0, each.indexOf("."))))));
}

function compare({ name, plain, shape }: Spelling, known: Spelling): Resemblance | undefined {
  const least = Math.min(shape.length, known.shape.length);
  if (least < LEAST_LETTERS) return undefined;
  if (shape === known.shape)
    return name.replaceAll("-", "") === known.name.replaceAll("-", "") ? "respelt" : "homoglyph";
  if (least < LEAST_FOR_TYPO) return undefined;
  const slips = Math.min(slipsBetween(shape, known.shape), slipsBetween(plain, known.plain));
  const isSwap = slips === 2 && [...shape].sort().join("") === [...known.shape].sort().join("");
  if (slips === 1 || isSwap || (slips === 2 && least >= LEAST_FOR_TWO_TYPOS)) return "typo";
  if (shape.includes(known.shape) || known.shape.startsWith(shape)) return "added-word";
  const stem = letterShapes(known.name.slice(0, Math.max(0, known.name.indexOf("-"))));
  return stem.length >= 2 * LEAST_LETTERS - 1 && shape.startsWith(stem) ? "added-word" : undefined;
}

/** Exact up to two. */
const slipsBetween = (a: string, b: string): number => (Math.abs(a.length - b.length) > 2 ? 3 : distance(a, b));

/** One slip, or a swap, leaves either the letters before the middle one or those after it as they were. */
function halves(shape: string, length: number): string[] {
  const half = (length - 1) >> 1;
  return [`${length}<${shape.slice(0, half)}`, `${length}>${shape.slice(-half)}`];
}

const ends = (shape: string): string[] => [`<${shape.slice(0, END_LETTERS)}`, `>${shape.slice(-2 * END_LETTERS)}`];

/** Where a known domain is filed. */
export function filingKeys(domain: string): string[] {
  const shape = letterShapes(nameOfDomain(domain));
  return shape.length < LEAST_LETTERS || siteOf(domain).domain !== domain
    ? []
    : [...halves(shape, shape.length), ...ends(shape)];
}

/** Where the domains that this one resembles are filed. */
export function searchKeys(domain: string): string[] {
  const name = nameOfDomain(domain);
  const shape = letterShapes(name);
  if (shape.length < LEAST_LETTERS) return [];
  const afterWord = letterShapes(name.slice(name.indexOf("-") + 1));
  const near = [-1, 0, 1].flatMap((more) => halves(shape, shape.length + more));
  return [...new Set([...near, ...ends(shape), `<${afterWord.slice(0, END_LETTERS)}`])];
}
