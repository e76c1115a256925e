// Tells whether a host is dressed up as a brand or as one of the site's own domains, and how.
// A host that a brand or the site really runs is never a look-alike.
import { domainToUnicode } from "node:url";
import { LRUCache } from "lru-cache";
import { type Site, siteOf } from "../links/site.js";
import { BRANDS, type Brand } from "./brand-table.js";
import { hasBait, type Imitated, ImitatedNames, type LookalikeKind } from "./imitated-names.js";
import { latinLookAlike } from "./look-alike-letters.js";
import { bareLetters } from "./name-tree.js";
import { customersPart } from "./ownership.js";

export interface Lookalike {
  /** The brand's name, or the own domain. */
  readonly name: string;
  /** Absent for an own domain. */
  readonly brand: Brand | undefined;
  readonly kind: LookalikeKind;
  /**
   * Misspelt, or joined with a word such as "login". Otherwise the host only bears the name, as do a brand's
   * unlisted domains (amazon.eg, netflix.zendesk.com) and fan sites: weigh that lightly, and not on a popular site.
   */
  readonly deceptive: boolean;
}

/** RFC 1035 2.3.4. Nothing longer resolves. */
const MAX_HOST_CHARACTERS = 253;

const MISSPELT: ReadonlySet<LookalikeKind> = new Set(["homoglyph", "punycode", "typo"]);

let brandNames: ImitatedNames | undefined;
const ownNames = new LRUCache<string, ImitatedNames>({
  max: 8,
  memoMethod: (list) => new ImitatedNames(list.split(" ").map(imitatedDomain)),
});

export function lookalikeOf(host: string, ownDomains: readonly string[] = []): Lookalike | undefined {
  const site = siteOf(host);
  if (site.isIp || site.host.length > MAX_HOST_CHARACTERS) return undefined;
  if (ownDomains.some((domain) => siteOf(domain).domain === site.domain)) return undefined;
  const customers = customersPart(host);
  if (customers === "") return undefined;

  brandNames ??= new ImitatedNames(BRANDS.flatMap(imitatedBrand));
  // A company's name at a service that it rents (acme.sharepoint.com, acme.zendesk.com) is most likely its own.
  const own = ownDomains.length > 0 && customers === undefined ? ownNames.memo(ownDomains.join(" ")) : undefined;
  return (own && compare(site, customers, own)) ?? compare(site, customers, brandNames);
}

function compare(site: Site, customers: string | undefined, names: ImitatedNames): Lookalike | undefined {
  const name = customers === undefined ? site.name : "";
  const international = name.startsWith("xn--");
  const match =
    names.inName(international ? asLatin(name) : name, site.isPrivateSuffix) ??
    names.inSubdomain(customers ?? site.subdomain, name);
  if (!match) return undefined;
  const { shown, brand, letters } = match.imitated;
  const respelled = international && (match.kind === "other-suffix" || match.kind === "homoglyph");
  const kind = respelled ? "punycode" : match.kind;
  // A firm names its own subdomains as it likes (login.amazon.eg), so only the labels with the name count.
  const labels = kind === "subdomain" ? (customers ?? `${site.subdomain}.${name}`) : name;
  const deceptive = MISSPELT.has(kind) || match.wholeDomain === true || hasBait(labels.replace(letters, "."));
  return brand?.federation && !deceptive ? undefined : { name: shown, brand, kind, deceptive };
}

function asLatin(label: string): string {
  const letters = [...domainToUnicode(label)].map((letter) => latinLookAlike(letter) ?? letter);
  return letters.map((letter) => bareLetters(letter).replace(/[^a-z\d]+/, "") || "-").join("");
}

function imitatedBrand(brand: Brand): Imitated[] {
  const shared = { shown: brand.name, brand, domains: brand.domains };
  const names = brand.names
    .map(({ text, ambiguous }) => ({ ...shared, letters: bareLetters(text), ambiguous }))
    .filter(({ letters }) => /^[a-z0-9]{3,}$/.test(letters));
  // steampowered.com and ionos.com are imitated as much as the names are; chase.com adds nothing to ~Chase.
  const main = bareLetters(brand.domains[0]?.split(".", 1)[0] ?? "");
  const longer = names.some(({ letters }) => main.length > letters.length && main.includes(letters));
  return longer ? [...names, { ...shared, letters: main, ambiguous: false }] : names;
}

function imitatedDomain(domain: string): Imitated {
  const site = siteOf(domain);
  const letters = bareLetters(site.name.startsWith("xn--") ? asLatin(site.name) : site.name);
  return { shown: site.domain, brand: undefined, domains: [site.domain], letters, ambiguous: false };
}
