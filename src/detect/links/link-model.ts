// Judges a link by its address alone: nothing is fetched or looked up. Any target gets a score, in bounded time.
import type { Reason } from "../reason.js";
import { reasonsFor } from "./explain.js";
import { hostFeatures, restFeatures } from "./features.js";
import { readModelFiles, unusableModel } from "./model-files.js";
import { placeOf } from "./place.js";
import { remembering } from "./remembering.js";
import { SERVICE } from "./site-table.js";
import { shapleyValues } from "./tree-shap.js";
import { predict } from "./trees.js";
import { splitUrl } from "./url-parts.js";

/** What is known of a host, whether it stands in a link or in a sender's address. */
export interface Reputation {
  /** 0 unranked, 1 top 100,000, 2 top 30,000, 3 top 10,000, 4 top 3,000, 5 top 1,000, 6 top 300, 7 top 100. */
  readonly popularity: number;
  /** The same, but 0 where strangers choose what a link shows: shared hosting and shorteners. */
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

/** A `target` is as in `Link.target`. A look-alike of one of `ownDomains` scores as phishing. */
export interface LinkModel {
  /** Log-odds, calibrated so that 1% of legitimate URLs pass a risk of 0.5, and 0.1% a risk of 0.9. */
  score(target: string, ownDomains?: readonly string[]): number;
  /** Heaviest first. With `baseline`, the weights add up to the score. */
  explain(target: string, ownDomains?: readonly string[]): Reason[];
  reputation(host: string): Reputation;
  readonly baseline: number;
}

export function loadLinkModel(folder: string): LinkModel {
  const { features, baseline, sites, spelling, trees, weigh } = readModelFiles(folder);
  const row = new Float64Array(features.length);

  const readHost = remembering((host) => {
    const place = placeOf(host, sites);
    const named = hostFeatures(place, spelling, weigh);
    return { place, named, values: Object.values(named) };
  });

  /** Leaves the link's features in `row`. */
  function read(target: string) {
    const parts = splitUrl(target);
    const host = readHost(parts.host);
    const rest = restFeatures(parts, host.place, host.named, weigh);
    row.set(host.values);
    row.set(Object.values(rest), host.values.length);
    return { parts, place: host.place, host: host.named, rest };
  }

  const sample = read("https://example.org/");
  if (Object.keys({ ...sample.host, ...sample.rest }).join() !== features.join()) {
    throw unusableModel(folder, "it was trained for another version");
  }

  return {
    baseline,
    score(target) {
      read(target);
      return predict(trees, row);
    },
    explain(target) {
      const { parts, place, host, rest } = read(target);
      return reasonsFor({ parts, place, features: { ...host, ...rest } }, shapleyValues(trees, row));
    },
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
