// Every number that the trees read about a link. Training gets them from here too, through the export.
// Host features stand first in a row and are computed apart, so that they can be cached.
import { censusOf, entropyOf } from "./characters.js";
import type { Place } from "./place.js";
import { SERVICE } from "./site-table.js";
import { surpriseOf } from "./spelling.js";
import { countBorrowedEndings, countLureWords, signInWordIn } from "./telling-words.js";
import { endingTerms, gramTerms, pathTerms, type Weigh } from "./terms.js";
import type { UrlParts } from "./url-parts.js";

const SCRIPT_PAGE = /\.(?:php\d?|s?html?)$/i;
/** Folders of a site's software, where nobody publishes a page unless they have broken in. */
const SOFTWARE_FOLDER = /(?:^|\/)(?:wp-(?:admin|includes|content\/(?:plugins|themes))|cgi-bin|\.[\w-]+|vendor|tmp)\//;

/** The host's chosen part, which is all of it but the ending. */
export function chosenPart({ subdomain, name }: Place): string {
  return subdomain === "" ? name : `${subdomain}.${name}`;
}

export function hostFeatures(place: Place, spelling: Uint8Array, weigh: Weigh) {
  const { site, name, subdomain, services } = place;
  const chosen = chosenPart(place);
  const [ofHost, ofName, ofSubdomain] = [censusOf(site.host), censusOf(name), censusOf(subdomain)];
  const [nameSurprise, subdomainSurprise] = [surpriseOf(name, spelling), surpriseOf(subdomain, spelling)];
  return {
    nameScore: weigh("name", gramTerms(name)),
    subdomainScore: weigh("subdomain", gramTerms(subdomain)),
    endingScore: weigh("ending", endingTerms(place)),
    topLevelDomains: 1 + countBorrowedEndings(chosen),
    // A reserved ending is as long as the neutral one that stands for it.
    hostLength: site.isIp ? site.host.length : chosen.length + 1 + place.ending.length,
    hostDelimiters: ofHost.delimiters,
    hostEntropy: entropyOf(site.isIp ? site.host : `${chosen}.${place.ending}`),
    nameLength: name.length,
    nameDigits: ofName.digits,
    nameHyphens: ofName.hyphens,
    nameSwitches: ofName.switches,
    nameSurprise: nameSurprise.mean,
    namePeakSurprise: nameSurprise.peak,
    subdomainLength: subdomain.length,
    subdomainDots: ofSubdomain.dots,
    subdomainSurprise: subdomainSurprise.mean,
    lureWords: countLureWords(chosen),
    hostSignInWord: Number(signInWordIn(chosen) !== undefined),
    ipAddress: Number(site.isIp),
    popularity: services & (SERVICE.content | SERVICE.shortener) ? 0 : place.popularity,
    platformPopularity: services & (SERVICE.content | SERVICE.shortener) ? place.popularity : place.platformPopularity,
    tenant: Number(place.isTenant),
    contentHost: Number((services & SERVICE.content) !== 0),
    shortener: Number((services & SERVICE.shortener) !== 0),
    tracker: Number((services & SERVICE.tracker) !== 0),
  };
}
export type HostFeatures = ReturnType<typeof hostFeatures>;

export function restFeatures({ rest, port, hasUserName }: UrlParts, place: Place, host: HostFeatures, weigh: Weigh) {
  const mark = rest.search(/[?#]/);
  const path = mark < 0 ? rest : rest.slice(0, mark);
  const query = mark < 0 ? "" : rest.slice(mark);
  const [ofPath, ofQuery] = [censusOf(path), censusOf(query)];
  return {
    pathScore: weigh("path", pathTerms(rest)),
    urlLength: host.hostLength + rest.length,
    dots: censusOf(place.site.host).dots + ofPath.dots + ofQuery.dots,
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
    softwareFolder: Number(SOFTWARE_FOLDER.test(path)),
    pathSignInWord: Number(signInWordIn(path) !== undefined),
    port: Number(port !== ""),
    userName: Number(hasUserName),
  };
}

export type Features = HostFeatures & ReturnType<typeof restFeatures>;
export type FeatureName = keyof Features;
