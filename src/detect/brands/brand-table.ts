// The often-imitated brands, from table/. A line there reads `Name, Other name: domain other.{com,de}`.
// `~` marks a name that is also an ordinary word, a place or a person. `*` stands for MAIN_SUFFIXES, and is used only
// for firms that guard their name in all those countries. A bare suffix (`gov.uk`, `google`) covers all under it.
// `+` marks a federation.
import { ASIA_PACIFIC } from "./table/asia-pacific.js";
import { CENTRAL_EUROPE } from "./table/europe-central.js";
import { WESTERN_EUROPE } from "./table/europe-west.js";
import { LATIN_AMERICA } from "./table/latin-america.js";
import { MONEY } from "./table/money.js";
import { NORTH_AMERICA } from "./table/north-america.js";
import { TECHNOLOGY } from "./table/technology.js";
import { TRADE } from "./table/trade.js";

export interface BrandName {
  readonly text: string;
  /** Also an ordinary word, a place or a person's name. */
  readonly ambiguous: boolean;
}

export interface Brand {
  /** As shown to readers. */
  readonly name: string;
  readonly names: readonly BrandName[];
  /** The main one first. */
  readonly domains: readonly string[];
  /** Hundreds of local firms share the name, each with a domain of its own, so `domains` is far from complete. */
  readonly federation: boolean;
}

const MAIN_SUFFIXES =
  "com,co.uk,ie,de,at,ch,fr,be,nl,lu,es,pt,it,se,no,dk,fi,pl,cz,sk,hu,ro,gr,eu,ca,com.mx,com.br,com.ar,cl," +
  "co.jp,jp,in,co.in,com.au,co.nz,com.sg,com.tr";

export const BRANDS: readonly Brand[] = [
  TECHNOLOGY,
  MONEY,
  TRADE,
  NORTH_AMERICA,
  WESTERN_EUROPE,
  CENTRAL_EUROPE,
  LATIN_AMERICA,
  ASIA_PACIFIC,
].flatMap((table) => table.trim().split("\n").map(brandOf));

/** The domains of a list in the table's notation. */
export function domainsOf(list: string): string[] {
  return list
    .trim()
    .split(/\s+/)
    .flatMap((entry) => {
      const [before = "", choices, after = ""] = entry.replace("*", MAIN_SUFFIXES).split(/[{}]/);
      return choices === undefined ? before : choices.split(",").map((choice) => before + choice + after);
    });
}

function brandOf(line: string): Brand {
  const [written = "", domains = ""] = line.replace(/^\+/, "").split(": ");
  const names = written.split(", ").map((name) => ({ text: name.replace("~", ""), ambiguous: name.startsWith("~") }));
  return { name: names[0]?.text ?? "", names, domains: domainsOf(domains), federation: line.startsWith("+") };
}
