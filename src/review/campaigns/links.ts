// Tells the links that a sender wants followed from those that are there to look honest, and says whose each host is.
import type { Config } from "../../config/schema.js";
import { brandOwning } from "../../detect/brands/ownership.js";
import { probability } from "../../detect/fusion.js";
import { SERVICE } from "../../detect/links/site-table.js";
import type { LinkKnowledge } from "../../jobs/link-model.js";
import { domainOf } from "../../mail/address.js";
import type { Specimen } from "../../store/after-delivery.js";
import { hostsIn } from "../../store/log-keys.js";

const RISKY = 0.5;
const OPEN_TO_ALL = SERVICE.content | SERVICE.shortener | SERVICE.tracker | SERVICE.freeMail;
/** Names under these look like tenants', but most are the provider's own and serve all its customers. */
const CLOUD_SERVICES = /\.(?:googleapis|amazonaws|oraclecloud|\w+usercontent)\.com$/;

/** Only a "site" is one owner's to be blocked. On a "shared" host, strangers have their pages or addresses side by side. */
export type HostKind = "site" | "shared" | "well-known" | "own";

export interface Bait {
  /** Without its fragment. */
  readonly url: string;
  readonly host: string;
  readonly kind: HostKind;
  readonly isRisky: boolean;
}

/** A picture is mostly a logo, which honest mail has too. */
export const filesOf = ({ attachments }: Specimen): string[] =>
  attachments.flatMap(({ type, size, sha256 }) => (type.startsWith("image/") || size === 0 ? [] : sha256));

/** Of a link that was too long the log keeps only the origin, which on a shared host says nothing. */
export const isPage = (url: string): boolean => url.indexOf("/", "https://".length) < url.length - 1;
export const withoutFragment = (url: string): string => url.split("#", 1)[0] ?? url;

export class LinkReader {
  readonly #own: readonly string[];

  constructor(
    private readonly model: LinkKnowledge,
    private readonly config: Config,
  ) {
    const pages = [config.web?.publicUrl, config.web?.click?.publicUrl].flatMap((url) => url ?? []);
    this.#own = [...config.domains, ...config.localDomains, ...hostsIn(pages)];
  }

  kindOf(host: string): HostKind {
    // A block takes in the names below it.
    if (this.#own.some((own) => `.${host}`.endsWith(`.${own}`) || own.endsWith(`.${host}`))) return "own";
    const { site, services, isTenant, popularity } = this.model.placeOf(host);
    const isPlatform = !isTenant && ((services & SERVICE.subdomains) !== 0 || site.host === site.suffix);
    if (isPlatform || (services & OPEN_TO_ALL) !== 0 || CLOUD_SERVICES.test(host)) return "shared";
    return popularity > 0 || (!isTenant && brandOwning(site.host)) ? "well-known" : "site";
  }

  /** A colleague or a large service, whose address stands on much honest mail. */
  speaksForMany(sender: string): boolean {
    const domain = domainOf(sender);
    return domain !== "" && !this.model.reputation(domain).freeMail && this.kindOf(domain) !== "site";
  }

  /** The risky links, or else the riskiest of those that have no good name. */
  baitsOf({ links }: Specimen): Bait[] {
    const baits: Bait[] = [];
    // The log keeps the riskiest first.
    for (const link of links) {
      const [host = ""] = hostsIn([link]);
      const kind = this.kindOf(host);
      if (kind === "own") continue;
      const isRisky = probability(this.model.score(link, this.config.domains)) >= RISKY;
      if (!isRisky && baits.length > 0) break;
      if (isRisky || kind !== "well-known") baits.push({ url: withoutFragment(link), host, kind, isRisky });
    }
    return baits;
  }
}
