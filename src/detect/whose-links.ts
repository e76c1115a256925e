// Sorts the links that a reader can click by whose they are.
import { isPrivateAddress } from "../net/networks.js";
import { brandOwning } from "./brands/ownership.js";
import type { ScanContext } from "./context.js";
import { type Host, isOwnSite, type ScoredLink, type SortedLinks, WELL_KNOWN } from "./signals/signal.js";

export function sortLinks(links: readonly ScoredLink[], sender: Host, context: ScanContext): SortedLinks {
  const owner = brandOwning(sender.site.host);
  function isSenders({ site, reputation }: Host): boolean {
    if (isOwnSite(site, context)) return true;
    if (sender.reputation.freeMail) return false;
    // A company writes from shop.com and links to shop.de. The name alone would let anyone pose as it.
    if (site.name === sender.site.name && reputation.linkPopularity > 0) return true;
    return site.domain === sender.site.domain || (owner !== undefined && brandOwning(site.host) === owner);
  }

  const own: ScoredLink[] = [];
  const foreign: ScoredLink[] = [];
  for (const scored of links) {
    if (scored.link.hidden || (scored.site.isIp && isPrivateAddress(scored.site.host))) continue;
    if (!isSenders(scored)) foreign.push(scored);
    else if (!scored.link.carriedBy) own.push(scored);
  }
  const strange = foreign.filter(
    ({ site, reputation }) => !reputation.tracker && reputation.linkPopularity < WELL_KNOWN && !brandOwning(site.host),
  );
  return { own, foreign, strange };
}
