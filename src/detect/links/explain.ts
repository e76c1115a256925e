// Groups a link's Shapley values into reasons. A reason is given only if it is true of the link:
// weight that has no true reason of its own goes to a more general one, so the weights keep their sum.
import { lookalikeOf } from "../brands/lookalike.js";
import type { Finding, Reason } from "../reason.js";
import { chosenPart, DECEPTIVE, type FeatureName, type HostFeatures } from "./features.js";
import type { Place } from "./place.js";
import { signInWordIn } from "./telling-words.js";
import { pathTerms, type Weigh } from "./terms.js";
import type { UrlParts } from "./url-parts.js";

type Topic =
  | "lookalike"
  | "name"
  | "ending"
  | "path"
  | "standing"
  | "sharing"
  | "shortener"
  | "signIn"
  | "ip"
  | "port"
  | "disguise";

const TOPICS: Readonly<Record<FeatureName, Topic>> = {
  nameScore: "name",
  subdomainScore: "name",
  topLevelDomains: "name",
  hostLength: "name",
  hostDelimiters: "name",
  hostEntropy: "name",
  international: "name",
  nameLength: "name",
  nameDigits: "name",
  nameHyphens: "name",
  nameSwitches: "name",
  nameSurprise: "name",
  namePeakSurprise: "name",
  subdomainLength: "name",
  hostDots: "name",
  subdomainSurprise: "name",
  lureWords: "name",
  endingScore: "ending",
  popularity: "standing",
  tracker: "standing",
  platformPopularity: "sharing",
  tenant: "sharing",
  contentHost: "sharing",
  shortener: "shortener",
  hostSignInWord: "signIn",
  pathSignInWord: "signIn",
  ipAddress: "ip",
  port: "port",
  lookalike: "lookalike",
  brandOwned: "standing",
  pathBrand: "path",
  userName: "disguise",
  pathScore: "path",
  urlLength: "path",
  dots: "path",
  queryDigits: "path",
  pathDelimiters: "path",
  longestPathToken: "path",
  pathLength: "path",
  pathDepth: "path",
  pathHyphens: "path",
  pathCapitals: "path",
  pathSwitches: "path",
  queryLength: "path",
  scriptPage: "path",
};

export interface JudgedLink {
  readonly parts: UrlParts;
  readonly place: Place;
  readonly features: HostFeatures;
  readonly pathScore: number;
  readonly weigh: Weigh;
}

/** What may be said against the link on this topic, if anything. */
function findingOn(topic: Topic, link: JudgedLink): Finding | undefined {
  const { parts, place, features } = link;
  const { host } = parts;
  const ofHost = (code: Extract<Finding, { evidence: { host: string } }>["code"], holds: unknown) =>
    holds ? ({ code, evidence: { host } } as Finding) : undefined;
  switch (topic) {
    case "ip":
      return ofHost("link-ip-address", features.ipAddress);
    case "shortener":
      return ofHost("link-shortener", features.shortener);
    case "sharing":
      return ofHost("link-shared-hosting", features.tenant || features.contentHost);
    case "disguise":
      return ofHost("link-disguised", parts.userName);
    case "standing":
      return ofHost(
        "link-unknown-site",
        place.popularity + place.platformPopularity + place.services + features.brandOwned === 0,
      );
    case "name":
      // What is odd about a deceptive look-alike's name is the brand in it.
      if (features.lookalike === DECEPTIVE) return findingOn("lookalike", link);
      return ofHost("link-odd-name", features.nameScore > 0 || features.subdomainScore > 0 || features.lureWords > 0);
    case "path":
      return ofHost("link-odd-path", link.pathScore > 0 && !features.shortener);
    case "lookalike": {
      const brand = lookalikeOf(host)?.name;
      return brand === undefined ? undefined : { code: "lookalike-domain", evidence: { host, brand } };
    }
    case "port":
      return parts.port ? { code: "link-unusual-port", evidence: { host, port: parts.port } } : undefined;
    case "ending":
      if (features.endingScore < ODD_ENDING_LOG_ODDS || place.isTenant || place.site.isReserved) return undefined;
      return { code: "link-odd-ending", evidence: { host, ending: `.${place.ending}` } };
    case "signIn": {
      const word = signInWordIn(parts.rest) ?? signInWordIn(chosenPart(place));
      return word === undefined ? undefined : { code: "link-sign-in-words", evidence: { host, word } };
    }
  }
}

/** An ending is called odd only if phishing uses it about three times as often as other sites do. */
const ODD_ENDING_LOG_ODDS = 1;
/** Log-odds below which a topic is not worth a reason of its own. */
const LEAST_WEIGHT = 0.1;
/** The first of these that is true of a link takes the weight of topics on which nothing can be said. */
const GENERAL_TOPICS: readonly Topic[] = ["ip", "shortener", "sharing", "standing"];

/** How much of the path's score goes when its sign-in word does, from 0 to 1. */
function signInShare({ parts, pathScore, weigh }: JudgedLink): number {
  const word = signInWordIn(parts.rest);
  if (word === undefined || pathScore <= 0) return 0;
  const without = weigh("path", pathTerms(parts.rest.replaceAll(word, "")));
  return Math.min(1, Math.max(0, 1 - without / pathScore));
}

/** `values` are in the order of `names`. The heaviest reason comes first. */
export function reasonsFor(
  link: JudgedLink,
  names: readonly FeatureName[],
  values: Float64Array,
  override?: Reason,
): Reason[] {
  const byTopic = {
    lookalike: 0,
    name: 0,
    ending: 0,
    path: 0,
    standing: 0,
    sharing: 0,
    shortener: 0,
    signIn: 0,
    ip: 0,
    port: 0,
    disguise: 0,
  };
  names.forEach((name, index) => {
    byTopic[TOPICS[name]] += values[index] as number;
  });
  const ofSignInWord = (values[names.indexOf("pathScore")] as number) * signInShare(link);
  byTopic.signIn += ofSignInWord;
  byTopic.path -= ofSignInWord;

  const evidence = { host: link.parts.host };
  // One thing at most is said in a link's favour.
  const wellKnown = link.features.popularity + link.features.brandOwned > 0;
  const favourable: Finding = { code: wellKnown ? "link-well-known" : "link-ordinary", evidence };
  const general = GENERAL_TOPICS.map((topic) => findingOn(topic, link)).find(Boolean) ?? favourable;
  const reasons: Reason[] = [];
  const add = ({ code, evidence }: Finding, weight: number): void => {
    const given = reasons.findIndex((reason) => reason.code === code);
    const reason = { code, evidence, weight: weight + (given < 0 ? 0 : (reasons[given] as Reason).weight) } as Reason;
    reasons[given < 0 ? reasons.length : given] = reason;
  };
  for (const topic of Object.keys(byTopic) as Topic[]) {
    const weight = byTopic[topic];
    add(weight <= 0 ? favourable : (weight >= LEAST_WEIGHT && findingOn(topic, link)) || general, weight);
  }
  if (override) add(override.weight > 0 ? override : favourable, override.weight);
  // A popular site has no general reason, so the trees' doubts are named by the part that raised most of them.
  const doubt = reasons.find(({ code, weight }) => code === favourable.code && weight > 0);
  if (doubt) {
    add(favourable, -doubt.weight);
    add(
      { code: link.parts.rest && byTopic.path > byTopic.name ? "link-odd-path" : "link-odd-name", evidence },
      doubt.weight,
    );
  }
  return reasons.filter(({ weight }) => weight !== 0).sort((a, b) => b.weight - a.weight);
}
