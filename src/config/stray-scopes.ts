// Finds settings for an address or a domain that is not among the site's, as they would never apply.
import { domainOf } from "../mail/address.js";
import { LIST_NAMES } from "../policy/list-entry.js";
import { closest } from "./keys.js";
import type { Config } from "./schema.js";

const MAX_SLIPS = 2;

export interface StrayScope {
  readonly fault: string;
  /** The site's domain of which it is a misspelling. */
  readonly meant: string | undefined;
}

export function strayScopes({ domains, localDomains, policy }: Config): StrayScope[] {
  if (domains.length === 0) return [];
  const own = [...domains, ...localDomains];
  const scopes = {
    domains: Object.keys(policy.domains),
    users: Object.keys(policy.users),
    exempt: policy.exempt,
    headersOnly: policy.headersOnly,
    reviewers: Object.keys(policy.reviewers),
    ...Object.fromEntries(LIST_NAMES.map((list) => [list, policy[list].flatMap((entry) => entry.for || [])])),
  };
  return Object.entries(scopes).flatMap(([key, named]) =>
    [...new Set(named.map((scope) => domainOf(scope) || scope))]
      .filter((domain) => !own.includes(domain))
      .map((domain) => ({
        fault: `policy.${key} names ${domain}, which is not in domains`,
        meant: closest(domain, own, MAX_SLIPS),
      })),
  );
}
