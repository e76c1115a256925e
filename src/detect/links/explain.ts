// Groups a link's Shapley values into reasons. A reason is given only if it is true of the link:
// weight that has no true reason of its own goes to a more general one, so the weights keep their sum.
import type { Finding, Reason } from "../reason.js";
import { chosenPart, type FeatureName, type Features } from "./features.js";
import type { Place } from "./place.js";
import { signInWordIn } from "./telling-words.js";
import type { UrlParts } from "./url-parts.js";

type Topic = "name" | "ending" | "path" | "standing" | "sharing" | "shortener" | "signIn" | "ip" | "port" | "disguise";

const TOPICS: Readonly<Record<FeatureName, Topic>> = {
  nameScore: "name",
  subdomainScore: "name",
  topLevelDomains: "name",
  hostLength: "name",
  hostDelimiters: "name",
  hostEntropy: "name",
  nameLength: "name",
  nameDigits: "name",
  nameHyphens: "name",
  nameSwitches: "name",
  nameSurprise: "name",
  namePeakSurprise: "name",
  subdomainLength: "name",
  subdomainDots: "name",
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
  softwareFolder: "path",
};

export interface JudgedLink {
  readonly parts: UrlParts;
  readonly place: Place;
  readonly features: Features;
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
      return ofHost("link-disguised", features.userName);
    case "standing":
      return ofHost("link-unknown-site", place.popularity + place.platformPopularity + place.services === 0);
    case "name":
      return ofHost("link-odd-name", features.nameScore > 0 || features.subdomainScore > 0 || features.lureWords > 0);
    case "path":
      return ofHost("link-odd-path", features.pathScore > 0);
    case "port":
      return features.port ? { code: "link-unusual-port", evidence: { host, port: parts.port } } : undefined;
    case "ending":
      if (features.endingScore < ODD_ENDING_LOG_ODDS || place.isTenant || place.site.isReserved) return undefined;
      return { code: "link-odd-ending", evidence: { host, ending: `.${place.ending}` } };
    case "signIn": {
      const word = signInWordIn(chosenPart(place)) ?? signInWordIn(parts.rest);
      return word === undefined ? undefined : { code: "link-sign-in-words", evidence: { host, word } };
    }
  }
}

/** An ending is called odd only if phishing uses it about three times as often as other sites do. */
const ODD_ENDING_LOG_ODDS = 1;
/** The first of these that is true of a link takes the weight of topics on which nothing can be said. */
const GENERAL_TOPICS: readonly Topic[] = ["ip", "shortener", "sharing", "standing"];

/** `values` are in the order of the link's features. The heaviest reason comes first. */
export function reasonsFor(link: JudgedLink, values: Float64Array): Reason[] {
  const byTopic = new Map<Topic, number>();
  for (const [index, name] of (Object.keys(link.features) as FeatureName[]).entries()) {
    byTopic.set(TOPICS[name], (byTopic.get(TOPICS[name]) ?? 0) + (values[index] as number));
  }

  const evidence = { host: link.parts.host };
  const ordinary: Finding = { code: "link-ordinary", evidence };
  const known: Finding = link.features.popularity > 0 ? { code: "link-well-known", evidence } : ordinary;
  const general = GENERAL_TOPICS.map((topic) => findingOn(topic, link)).find(Boolean) ?? known;
  const reasons = new Map<string, Reason>();
  for (const [topic, weight] of byTopic) {
    const finding = weight > 0 ? (findingOn(topic, link) ?? general) : topic === "standing" ? known : ordinary;
    reasons.set(finding.code, { ...finding, weight: weight + (reasons.get(finding.code)?.weight ?? 0) });
  }
  return [...reasons.values()].filter(({ weight }) => weight !== 0).sort((a, b) => b.weight - a.weight);
}
