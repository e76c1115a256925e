// Every number that the trees read about a link. Training gets them from here too, through the export.
// Host features stand first in a row and are computed apart, so that they can be cached.
import { brandsIn } from "../brands/brands-in.js";
import { lookalikeOf } from "../brands/lookalike.js";
import { brandOwning } from "../brands/ownership.js";
import { censusOf, entropyOf } from "./characters.js";
import type { Place } from "./place.js";
import { SERVICE } from "./site-table.js";
import { surpriseOf } from "./spelling.js";
import { countBorrowedEndings, countLureWords, signInWordIn } from "./telling-words.js";
import { endingTerms, gramTerms, pathTerms, type Weigh } from "./terms.js";
import type { UrlParts } from "./url-parts.js";

/** The `lookalike` feature of a misspelt or baited brand name; 1 is a host that merely bears the name. */
export const DECEPTIVE = 2;
/** Stands for a name without Latin letters, of which the model has seen too few to judge. */
const NEUTRAL_NAME = "example";
/** On these a stranger chooses what a link shows, so the host's good name does not vouch for it. */
const STRANGERS_CHOOSE = SERVICE.content | SERVICE.shortener | SERVICE.tracker;
const SCRIPT_PAGE = /\.(?:php\d?|s?html?)$/i;
/** A kit names the brand early in its path, and looking further would be slow. */
const MAX_BRAND_CHARACTERS = 48;

/** The host's chosen part, which is all of it but the ending. */
export function chosenPart({ subdomain, name }: Place): string {
  return subdomain === "" ? plainLetters(name) : `${subdomain}.${plainLetters(name)}`;
}

/** Of a punycode label, only the ASCII letters (RFC 3492 3.1): the rest would read as gibberish in any language. */
function plainLetters(label: string): string {
  return label.startsWith("xn--") ? label.slice(4, label.lastIndexOf("-")) || NEUTRAL_NAME : label;
}

export function hostFeatures(place: Place, spelling: Uint8Array, weigh: Weigh) {
  const { site, subdomain, services } = place;
  const name = plainLetters(place.name);
  const chosen = chosenPart(place);
  // Not site.host, as a reserved ending has been replaced by the neutral one.
  const whole = site.isIp ? site.host : `${chosen}.${place.ending}`;
  const [ofHost, ofName] = [censusOf(whole), censusOf(name)];
  const [nameSurprise, subdomainSurprise] = [surpriseOf(name, spelling), surpriseOf(subdomain, spelling)];
  const lookalike = lookalikeOf(site.host);
  return {
    nameScore: weigh("name", gramTerms(name)),
    subdomainScore: weigh("subdomain", gramTerms(subdomain)),
    endingScore: weigh("ending", endingTerms(place)),
    topLevelDomains: 1 + countBorrowedEndings(chosen),
    hostLength: whole.length,
    hostDelimiters: ofHost.delimiters,
    hostDots: ofHost.dots,
    hostEntropy: entropyOf(whole),
    international: Number(name !== place.name && name !== NEUTRAL_NAME),
    nameLength: name.length,
    nameDigits: ofName.digits,
    nameHyphens: ofName.hyphens,
    nameSwitches: ofName.switches,
    nameSurprise: nameSurprise.mean,
    namePeakSurprise: nameSurprise.peak,
    subdomainLength: subdomain.length,
    subdomainSurprise: subdomainSurprise.mean,
    lureWords: countLureWords(chosen),
    hostSignInWord: Number(signInWordIn(chosen) !== undefined),
    lookalike: lookalike?.deceptive ? DECEPTIVE : Number(lookalike !== undefined),
    brandOwned: Number(!(services & STRANGERS_CHOOSE) && !place.isTenant && brandOwning(site.host) !== undefined),
    ipAddress: Number(site.isIp),
    popularity: services & STRANGERS_CHOOSE ? 0 : place.popularity,
    platformPopularity: services & STRANGERS_CHOOSE ? place.popularity : place.platformPopularity,
    tenant: Number(place.isTenant),
    contentHost: Number((services & SERVICE.content) !== 0),
    shortener: Number((services & SERVICE.shortener) !== 0),
    tracker: Number((services & SERVICE.tracker) !== 0),
  };
}
export type HostFeatures = ReturnType<typeof hostFeatures>;

function namesBrand(path: string): boolean {
  return path !== "" && brandsIn(path.slice(0, MAX_BRAND_CHARACTERS)).some(({ ambiguous }) => !ambiguous);
}

export function restFeatures({ rest, port, userName }: UrlParts, host: HostFeatures, weigh: Weigh) {
  const mark = rest.search(/[?#]/);
  const path = mark < 0 ? rest : rest.slice(0, mark);
  const query = mark < 0 ? "" : rest.slice(mark);
  const [ofPath, ofQuery] = [censusOf(path), censusOf(query)];
  return {
    pathScore: weigh("path", pathTerms(rest)),
    urlLength: host.hostLength + rest.length,
    dots: host.hostDots + ofPath.dots + ofQuery.dots,
    queryDigits: ofQuery.digits,
    pathDelimiters: ofPath.delimiters,
    longestPathToken: ofPath.longestToken,
    pathLength: path.length,
    pathDepth: ofPath.slashes,
    pathHyphens: ofPath.hyphens,
    pathCapitals: ofPath.capitals,
    pathSwitches: ofPath.switches,
    queryLength: query.length,
    scriptPage: Number(SCRIPT_PAGE.test(path)),
    pathSignInWord: Number(signInWordIn(path) !== undefined),
    pathBrand: Number(host.popularity + host.tracker === 0 && namesBrand(path)),
    port: Number(port !== ""),
    userName: Number(userName !== ""),
  };
}

export type FeatureName = keyof HostFeatures | keyof ReturnType<typeof restFeatures>;
