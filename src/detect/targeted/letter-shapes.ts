// Reduces text to what a hasty reader sees: no case, accents or punctuation, and one letter for all that look alike.
import { latinLookAlike } from "../brands/look-alike-letters.js";

const SAME_SHAPE: Readonly<Record<string, string>> = {
  i: "l",
  "1": "l",
  ı: "l",
  ł: "l",
  "0": "o",
  ø: "o",
  "5": "s",
  ß: "ss",
  đ: "d",
  rn: "m",
  vv: "w",
};

export function plainLetters(text: string): string {
  const lower = text.toLowerCase();
  if (/^[a-z\d-]*$/.test(lower)) return lower.replaceAll("-", "");
  return lower
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "")
    .normalize("NFC");
}

export function letterShapes(text: string): string {
  const latin = plainLetters(text).replace(/[\u0250-\u058f]/g, (letter) => latinLookAlike(letter) ?? letter);
  return latin.replace(/[i1ıł0ø5ßđ]|rn|vv/g, (letters) => SAME_SHAPE[letters] ?? letters);
}
