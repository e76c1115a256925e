// Finds, in a display name of any script, one of the thousands of banks, carriers and shops that the brand table lacks.
// Nobody has checked these names for ordinary words, so a short one counts only where it is the whole name.
import { readFileSync } from "node:fs";
import { foldLetters } from "./fold-letters.js";
import { bareLetters } from "./name-tree.js";

export interface Firm {
  readonly domains: readonly string[];
  /** Its names, as `keyOf` gives them. */
  readonly keys: readonly string[];
}

export interface FirmMention {
  /** As it stands in the display name. */
  readonly written: string;
  /** The sites of all firms of that name. */
  readonly domains: readonly string[];
}

/** A word, or one character of a script that sets none apart. */
const UNIT =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}]|[^\P{L}\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}]+|\d+/gu;
const MAX_UNITS = 16;
/** In bytes of UTF-8, which weighs a letter by how much it tells: 4 Latin letters, or 2 Chinese characters. */
const SHORTEST = 4;
const DISTINCT = 12;
const BANK = /ban[ckq]|банк/;

export function keyOf(name: string): string | undefined {
  const key = bareLetters(name).normalize();
  return Buffer.byteLength(key) >= SHORTEST && !/^ban[ckq][aeou]{0,2}$|^банк$|^[銀银]行$/.test(key) ? key : undefined;
}

/** The file is read when first needed, as only doubtful mail is asked about. */
export function loadFirms(path: string): (displayName: string) => FirmMention | undefined {
  let domainsByKey: Map<string, string[]> | undefined;

  function read(): Map<string, string[]> {
    const byKey = new Map<string, string[]>();
    for (const { keys, domains } of JSON.parse(readFileSync(path, "utf8")) as Firm[]) {
      for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), ...domains]);
    }
    return byKey;
  }

  return (displayName) => {
    domainsByKey ??= read();
    const name = foldLetters(displayName.slice(0, 8 * MAX_UNITS)).text;
    const units = [...name.matchAll(UNIT)].slice(0, MAX_UNITS);
    const letters = units.map(([unit]) => bareLetters(unit).normalize());
    for (let count = units.length; count > 0; count--) {
      for (let first = 0; first + count <= units.length; first++) {
        const key = letters.slice(first, first + count).join("");
        const domains = domainsByKey.get(key);
        if (!domains || !(count === units.length || Buffer.byteLength(key) >= DISTINCT || BANK.test(key))) continue;
        const [start, last] = [units[first], units[first + count - 1]] as [RegExpExecArray, RegExpExecArray];
        return { written: name.slice(start.index, last.index + last[0].length), domains };
      }
    }
    return undefined;
  };
}
