// Builds the two tables that need no labels from the corpus lists: known sites, and how site names are spelt.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { getDomain } from "tldts";
import { siteOf } from "../../src/detect/links/site.js";
import { encodeSiteTable, POPULARITY_BITS, SERVICE, type Service } from "../../src/detect/links/site-table.js";
import { CONTEXTS, forEachSymbol, ORDER, STEPS_PER_BIT, SYMBOLS } from "../../src/detect/links/spelling.js";
import { withoutWww } from "../../src/detect/links/url-parts.js";
import { OWN_SERVICES } from "./links-services.js";

const CORPUS_SERVICES: Readonly<Record<string, Service>> = {
  free_subdomain_hosts: "subdomains",
  free_file_hosts: "content",
  self_service_platforms: "content",
  url_shorteners_sublime: "shortener",
  free_mail_providers: "freeMail",
  disposable_mail_providers: "freeMail",
};
/** How many observations a shorter context is worth when a longer one is smoothed with it. */
const PRIOR_COUNT = 8;

export function readList(corpus: string, name: string): string[] {
  return readFileSync(join(corpus, "links", "lists", `${name}.txt`), "utf8").match(/\S+/g) ?? [];
}

/** The visited hosts come without ranks. A large site has many of them, and so may a spammer, who has no home page there. */
export function popularities(visited: readonly string[], firmsSites: readonly string[]): Map<string, number> {
  const hosts = new Set(visited.map(withoutWww));
  const counts = new Map<string, number>();
  for (const host of hosts) {
    const domain = getDomain(host);
    if (domain) counts.set(domain, (counts.get(domain) ?? 0) + 1);
  }
  const classes = new Map<string, number>();
  for (const [domain, count] of counts) {
    const most = hosts.has(domain) || siteOf(`a.${domain}`).isPrivateSuffix ? POPULARITY_BITS : 1;
    classes.set(domain, Math.min(most, 1 + Math.floor(Math.log2(count))));
  }
  for (const domain of firmsSites) classes.set(domain, Math.min(POPULARITY_BITS, 1 + (classes.get(domain) ?? 0)));
  return classes;
}

export function buildSiteTable(corpus: string, popularity: ReadonlyMap<string, number>): Uint32Array {
  const entries = new Map(popularity);
  const mark = (names: readonly string[], service: Service): void => {
    for (const name of names) entries.set(name, (entries.get(name) ?? 0) | SERVICE[service]);
  };
  const trackers = new Set(OWN_SERVICES.tracker);
  for (const [list, service] of Object.entries(CORPUS_SERVICES)) {
    const names = readList(corpus, list).filter((name) => !trackers.has(name));
    mark(names, service);
  }
  for (const [service, names] of Object.entries(OWN_SERVICES)) mark(names, service as Service);
  mark(createRequire(import.meta.url)("email-providers/common.json"), "freeMail");
  return encodeSiteTable(entries);
}

/** An interpolated n-gram model: each order is smoothed towards the one below. */
export function buildSpellingTable(domains: readonly string[]): Uint8Array {
  const seen = new Float64Array(CONTEXTS * SYMBOLS);
  for (const name of new Set(domains.map((domain) => siteOf(domain).name))) {
    forEachSymbol(name, (index) => (seen[index] as number)++);
  }
  let chances = Float64Array.of(1 / SYMBOLS);
  for (let order = 1; order <= ORDER; order++) {
    const counts = new Float64Array(SYMBOLS ** order);
    const totals = new Float64Array(SYMBOLS ** (order - 1));
    for (const [index, count] of seen.entries()) {
      (counts[index % counts.length] as number) += count;
      (totals[Math.floor((index % counts.length) / SYMBOLS)] as number) += count;
    }
    const shorter = chances;
    chances = counts.map((count, index) => {
      const total = totals[Math.floor(index / SYMBOLS)] as number;
      return (count + PRIOR_COUNT * (shorter[index % shorter.length] as number)) / (total + PRIOR_COUNT);
    });
  }
  return Uint8Array.from(chances, (chance) => Math.min(255, Math.round(-Math.log2(chance) * STEPS_PER_BIT)));
}
