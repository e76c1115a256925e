// Judges a link by its address alone: nothing is fetched or looked up. Any target gets a score, in bounded time.
import { join } from "node:path";
import { type FirmMention, loadFirms } from "../brands/firms.js";
import type { Reason } from "../reason.js";
import { reasonsFor } from "./explain.js";
import { type FeatureName, hostFeatures, restFeatures } from "./features.js";
import { readModelFiles, unusableModel } from "./model-files.js";
import { disguiseOverride, hostOverride, type Override, overrule } from "./overrides.js";
import { pathCredit } from "./path-credit.js";
import { placeOf } from "./place.js";
import { remembering } from "./remembering.js";
import { SERVICE } from "./site-table.js";
import { treeShap } from "./tree-shap.js";
import { type Attribute, predict, type Trees } from "./trees.js";
import { splitUrl } from "./url-parts.js";

/** What is known of a host, whether it stands in a link or in a sender's address. */
export interface Reputation {
  /** By the site's hosts among the million most visited: 0 for none, 1 for one, and one more for each doubling, up to 7. */
  readonly popularity: number;
  /** The same, but 0 where strangers choose what a link shows: shared hosting, shorteners and trackers. */
  readonly linkPopularity: number;
  /** Anyone can have a subdomain here, or publish a page, form or file. */
  readonly sharedHosting: boolean;
  readonly shortener: boolean;
  /** A mail provider's click counter, which says nothing of where the link ends. */
  readonly tracker: boolean;
  readonly freeMail: boolean;
  /** Log-odds of phishing from the suffix or platform alone. */
  readonly suffixRisk: number;
  /** Log-odds of phishing from the n-grams of the name that the owner chose. */
  readonly nameScore: number;
}

/** A `target` is as in `Link.target`. A link to one of `ownDomains` is clean, and one to a look-alike is not. */
export interface LinkModel {
  /** Log-odds, calibrated so that 1% of legitimate URLs pass a risk of 0.5, and 0.1% a risk of 0.9. */
  score(target: string, ownDomains?: readonly string[]): number;
  /** Exact Shapley values, heaviest first. With `baseline`, the weights add up to the score. */
  explain(target: string, ownDomains?: readonly string[]): Reason[];
  /** For bulk checks: as true and with the same sum, but with estimates of the Shapley values. */
  explainRoughly(target: string, ownDomains?: readonly string[]): Reason[];
  reputation(host: string): Reputation;
  /** The bank, carrier or shop that a display name gives, with its sites. */
  firmIn(displayName: string): FirmMention | undefined;
  readonly baseline: number;
}

const NO_DOMAINS: readonly string[] = [];

export function loadLinkModel(folder: string): LinkModel {
  const { features, baseline, sites, spelling, hostTrees, linkTrees, weigh } = readModelFiles(folder);
  const [row, hostRow] = [new Float64Array(features.length), new Float64Array(features.length)];

  const readHost = remembering((host) => {
    const place = placeOf(host, sites);
    const named = hostFeatures(place, spelling, weigh);
    const values = Object.values(named);
    hostRow.set(values);
    const lastOverride: { ownDomains?: string; value?: Override | undefined } = {};
    return { name: host, place, named, values, score: predict(hostTrees, hostRow), lastOverride };
  });

  let last: { target: string; ownDomains: readonly string[]; judged: ReturnType<typeof judgeAnew> } | undefined;

  /** Leaves the link's features in `row`. A link is often explained just after it was scored. */
  function judge(target: string, ownDomains: readonly string[] = NO_DOMAINS): ReturnType<typeof judgeAnew> {
    if (last?.target !== target || last.ownDomains !== ownDomains) {
      last = { target, ownDomains, judged: judgeAnew(target, ownDomains) };
    }
    return last.judged;
  }

  function judgeAnew(target: string, ownDomains: readonly string[]) {
    const parts = splitUrl(target);
    const host = readHost(parts.host);
    const rest = restFeatures(parts, host.named, weigh);
    let column = 0;
    for (const value of host.values) row[column++] = value;
    for (const name in rest) row[column++] = rest[name as keyof typeof rest];
    const score = host.score + predict(linkTrees, row);

    const { lastOverride } = host;
    if (lastOverride.ownDomains !== ownDomains.join()) {
      lastOverride.ownDomains = ownDomains.join();
      lastOverride.value = hostOverride(host.name, host.place, host.named, ownDomains);
    }
    const override = disguiseOverride(parts) ?? lastOverride.value;
    return { parts, host, rest, score, override: overrule(score, override) };
  }

  function explainer(method: (trees: Trees) => Attribute): LinkModel["explain"] {
    // Most mail needs no explanation, so these are prepared when the first one does.
    let forests: Attribute[] | undefined;
    const values = new Float64Array(row.length);
    return (target, ownDomains) => {
      const { parts, host, rest, override } = judge(target, ownDomains);
      forests ??= [hostTrees, linkTrees].map(method);
      values.fill(0);
      for (const attribute of forests) attribute(row, values);
      const link = { parts, place: host.place, features: host.named, pathScore: rest.pathScore, weigh };
      return reasonsFor(link, features as readonly FeatureName[], values, override);
    };
  }

  const sample = judge("https://192.0.2.1/");
  if (Object.keys({ ...sample.host.named, ...sample.rest }).join() !== features.join()) {
    throw unusableModel(folder, "it was trained for another version");
  }

  return {
    baseline,
    firmIn: loadFirms(join(folder, "firms.json")),
    score(target, ownDomains) {
      const { score, override } = judge(target, ownDomains);
      return score + (override?.weight ?? 0);
    },
    explain: explainer(treeShap),
    explainRoughly: explainer(pathCredit),
    reputation(host) {
      const { place, named } = readHost(host);
      return {
        popularity: place.popularity,
        linkPopularity: named.popularity,
        sharedHosting: place.isTenant || named.contentHost === 1,
        shortener: named.shortener === 1,
        tracker: named.tracker === 1,
        freeMail: (place.services & SERVICE.freeMail) !== 0,
        suffixRisk: named.endingScore,
        nameScore: named.nameScore,
      };
    },
  };
}
