// Says whose a host is: a site of its own, or a tenant of a platform where anyone can publish.
// A platform's popularity is never lent to its tenants, or to what strangers upload to it.
import { type Site, siteOf } from "./site.js";
import { lookUpSite, POPULARITY_BITS, SERVICE } from "./site-table.js";
import { withoutWww } from "./url-parts.js";

/** Reserved endings, and non-Latin ones, which training hardly sees, are read as this: neither for nor against. */
const NEUTRAL_SUFFIX = "com";
/** The longest name in the site table has no more labels than this. */
const MAX_KNOWN_LABELS = 5;
/** Private suffixes whose names only a government or a university hands out. */
const INSTITUTIONAL = /(?:^|\.)(?:gov|gouv|edu|ac|mil|nhs)(?:\.[a-z]{2})?$/;
/** A large platform keeps these names for itself; a small one may hand them to anyone. */
const LARGE_PLATFORM = 5;
const PLATFORM_OWN = /^(?:app|accounts?|login|auth|help|support|blog|status|docs|api|cdn|static|assets|email|mail)$/;
/** Under a shortener, but they lead only to a map or an album. */
export const CLOSED_HOSTS: ReadonlySet<string> = new Set(["maps.app.goo.gl", "photos.app.goo.gl"]);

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
  /** From 0 (unknown) to 7, of the site itself. */
  readonly popularity: number;
  /** That of the platform, for a tenant. */
  readonly platformPopularity: number;
}

export function placeOf(host: string, table: Uint32Array): Place {
  const site = siteOf(withoutWww(host));
  const ending = site.isReserved || site.suffix.startsWith("xn--") ? NEUTRAL_SUFFIX : site.suffix;
  const own = (subdomain: string, services = 0, popularity = 0): Place => ({
    site,
    name: site.isIp ? "" : site.name,
    ending,
    subdomain,
    isTenant: false,
    services,
    popularity,
    platformPopularity: 0,
  });
  if (site.isIp || site.isReserved) return own(site.subdomain);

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

  if (CLOSED_HOSTS.has(site.host)) return own("", 0, parentPopularity);
  // These services' subdomains are serial numbers, which look as random as phishing and mean nothing.
  if (services & (SERVICE.tracker | SERVICE.shortener)) return own("", services, popularity);
  const tenant = site.host.slice(0, Math.max(0, site.host.length - platform.length - 1));
  const platformsOwn = !site.isPrivateSuffix && popularity >= LARGE_PLATFORM && PLATFORM_OWN.test(tenant);
  if (platform === "" || tenant === "" || platformsOwn) {
    // The popularity of "service.gov.uk" holds for the names under it, as not everyone may have one.
    const inherited = site.isPrivateSuffix && INSTITUTIONAL.test(site.suffix) ? parentPopularity : 0;
    return own(site.subdomain, services, popularity || inherited);
  }
  const dot = tenant.lastIndexOf(".");
  return {
    site,
    name: tenant.slice(dot + 1),
    ending: platform,
    subdomain: tenant.slice(0, Math.max(0, dot)),
    isTenant: true,
    services: services & ~SERVICE.freeMail,
    popularity: 0,
    platformPopularity: parentPopularity,
  };
}
