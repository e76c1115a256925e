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

/** The name that the owner chose, as a mail program shows it. */
export const nameOfDomain = (domain: string): string => domainToUnicode(siteOf(domain).name);

export function resemblance(domain: string, original: string): Resemblance | undefined {
  const [name, known] = [nameOfDomain(domain), nameOfDomain(original)];
  const [shape, knownShape] = [letterShapes(name), letterShapes(known)];
  const least = Math.min(shape.length, knownShape.length);
  if (siteOf(domain).domain === siteOf(original).domain || least < LEAST_LETTERS) return undefined;
  if (shape === knownShape) return name.replaceAll("-", "") === known.replaceAll("-", "") ? "respelt" : "homoglyph";
  if (least < LEAST_FOR_TYPO) return undefined;
  const slips = Math.min(distance(shape, knownShape), distance(plainLetters(name), plainLetters(known)));
  const isSwap = slips === 2 && [...shape].sort().join("") === [...knownShape].sort().join("");
  if (slips === 1 || isSwap || (slips === 2 && least >= LEAST_FOR_TWO_TYPOS)) return "typo";
  const [stem = ""] = known.split("-").map(letterShapes);
  const keepsStem = stem.length >= 2 * LEAST_LETTERS - 1 && shape.startsWith(stem);
  return shape.includes(knownShape) || knownShape.startsWith(shape) || keepsStem ? "added-word" : undefined;
}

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
