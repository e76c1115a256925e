// Says whose a host is: a site of its own, or a tenant of a platform where anyone can publish.
// A platform's popularity is never lent to its tenants, or to what strangers upload to it.
import { type Site, siteOf } from "./site.js";
import { lookUpSite, POPULARITY_BITS, SERVICE } from "./site-table.js";
import { withoutWww } from "./url-parts.js";

/** Reserved endings are read as the commonest one, so that they count neither for nor against. */
const NEUTRAL_SUFFIX = "com";
/** The longest name in the site table has no more labels than this. */
const MAX_KNOWN_LABELS = 5;
/** Private suffixes whose names only a government or a university hands out. */
const INSTITUTIONAL = /(?:^|\.)(?:gov|gouv|edu|ac|mil|nhs)(?:\.[a-z]{2})?$/;
/** The platform's own pages, as opposed to its tenants'. */
const PLATFORM_OWN = /^(?:app|accounts?|login|auth|help|support|blog|status|docs|api|cdn|static|assets|email|mail)$/;

export interface Place {
  readonly site: Site;
  /** The label that the owner chose: "shop" in "shop.co.uk", "anna" in "anna.weebly.com". */
  readonly name: string;
  /** What follows the name: a public suffix, or the platform. */
  readonly ending: string;
  /** What precedes the name, without "www". */
  readonly subdomain: string;
  readonly isTenant: boolean;
  /** SERVICE flags. */
  readonly services: number;
  /** 0 (unranked) to 7 (top 100), of the site itself. */
  readonly popularity: number;
  /** That of the platform, for a tenant. */
  readonly platformPopularity: number;
}

export function placeOf(host: string, table: Uint32Array): Place {
  const site = siteOf(withoutWww(host));
  const own = { site, name: site.name, ending: site.suffix, subdomain: site.subdomain, isTenant: false };
  if (site.isIp) return { ...own, name: "", services: 0, popularity: 0, platformPopularity: 0 };
  if (site.isReserved) return { ...own, ending: NEUTRAL_SUFFIX, services: 0, popularity: 0, platformPopularity: 0 };

  const labels = site.host.split(".");
  let services = 0;
  let popularity = 0;
  let parentPopularity = 0;
  let platform = site.isPrivateSuffix && !INSTITUTIONAL.test(site.suffix) ? site.suffix : "";
  let known = labels.at(-1) ?? "";
  for (let count = 2; count <= Math.min(labels.length, MAX_KNOWN_LABELS); count++) {
    known = `${labels[labels.length - count]}.${known}`;
    const entry = lookUpSite(table, known);
    services |= entry & ~POPULARITY_BITS;
    if (known === site.domain) popularity = entry & POPULARITY_BITS;
    parentPopularity = Math.max(parentPopularity, entry & POPULARITY_BITS);
    if (entry & SERVICE.subdomains && known.length > platform.length) platform = known;
  }

  const tenant = site.host.slice(0, Math.max(0, site.host.length - platform.length - 1));
  if (platform === "" || tenant === "" || (!site.isPrivateSuffix && PLATFORM_OWN.test(tenant))) {
    // A registry's own rank ("gov.uk") says nothing of a name under it, unless not everyone may have one.
    const inherited = site.isPrivateSuffix && INSTITUTIONAL.test(site.suffix) ? parentPopularity : 0;
    return { ...own, services, popularity: popularity || inherited, platformPopularity: 0 };
  }
  const dot = tenant.lastIndexOf(".");
  return {
    site,
    name: tenant.slice(dot + 1),
    ending: platform,
    subdomain: tenant.slice(0, Math.max(0, dot)),
    isTenant: true,
    services: services & ~SERVICE.freeMail,
    popularity: platform === site.suffix ? popularity : 0,
    platformPopularity: parentPopularity,
  };
}
