// What training cannot be trusted to teach, because the lists hardly hold it or it depends on who is asking.
// An override moves a score to its bound, and only if the trees left it on the wrong side.
import { isPrivateAddress } from "../../net/networks.js";
import { lookalikeOf } from "../brands/lookalike.js";
import type { Finding, Reason } from "../reason.js";
import type { HostFeatures } from "./features.js";
import type { Place } from "./place.js";
import type { UrlParts } from "./url-parts.js";

/** Log-odds: a risk of 0.95, 0.73 and 0.05. */
const [PHISHING, SUSPICIOUS, CLEAN] = [3, 1, -3];
/** A user name that passes for a host, as in https://bank.com@evil.top. */
const LIKE_A_HOST = /\.[a-z]{2}/i;

export interface Override {
  readonly finding: Finding;
  /** The least score if positive, the greatest if negative. */
  readonly bound: number;
}

export function hostOverride(
  host: string,
  place: Place,
  features: HostFeatures,
  ownDomains: readonly string[],
): Override | undefined {
  const evidence = { host };
  if (features.tracker || ownDomains.some((domain) => `.${host}`.endsWith(`.${domain.toLowerCase()}`))) {
    return { finding: { code: "link-ordinary", evidence }, bound: CLEAN };
  }
  // A brand's real name looks like phishing to n-grams that learnt it from its imitators.
  if (features.brandOwned) return { finding: { code: "link-well-known", evidence }, bound: CLEAN };
  if (features.ipAddress) {
    if (isPrivateAddress(place.site.host)) return undefined;
    return { finding: { code: "link-ip-address", evidence }, bound: SUSPICIOUS };
  }

  if (place.popularity > 0 || (features.lookalike === 0 && ownDomains.length === 0)) return undefined;
  const lookalike = lookalikeOf(host, ownDomains);
  const ofOwnDomain = lookalike?.brand === undefined;
  if (!lookalike || !(lookalike.deceptive || ofOwnDomain)) return undefined;
  return {
    finding: { code: "lookalike-domain", evidence: { host, brand: lookalike.name } },
    bound: (ofOwnDomain && lookalike.deceptive) || lookalike.kind === "punycode" ? PHISHING : SUSPICIOUS,
  };
}

/** Goes before the host's own override. */
export function disguiseOverride({ host, userName }: UrlParts): Override | undefined {
  if (!LIKE_A_HOST.test(userName)) return undefined;
  return { finding: { code: "link-disguised", evidence: { host } }, bound: PHISHING };
}

/** The override as a reason, weighing what it adds to `score`. */
export function overrule(score: number, override: Override | undefined): Reason | undefined {
  if (override === undefined) return undefined;
  const weight = override.bound - score;
  return weight * override.bound > 0 ? { ...override.finding, weight } : undefined;
}
