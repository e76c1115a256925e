// One block list in memory. A host blocks itself and its subdomains. An address blocks only that page,
// since many are on sites that everybody shares.
import { resolveLink } from "../../src/plugins/api.js";

const MAX_PARAMETERS = 8;
const ASCII_HOST = /^[\w-]+(?:\.[\w-]+){1,126}$/;

export class BlockList {
  readonly #domains = new Set<string>();
  readonly #sites = new Set<string>();
  readonly #pages = new Set<string>();

  constructor(entries: Iterable<string>) {
    for (const entry of entries) this.#add(entry.replace(/^hxxp/i, "http").replaceAll("[.]", "."));
  }

  get size(): number {
    return this.#domains.size + this.#sites.size + this.#pages.size;
  }

  blocks(url: URL): boolean {
    if (this.#sites.has(siteOf(url))) return true;
    // Parameters added after the listed ones, such as the victim's address, do not make it another page.
    const page = pageOf(url);
    const parameters = url.search.split("&", MAX_PARAMETERS);
    const queries = ["", url.search, ...parameters.map((_, index) => parameters.slice(0, index + 1).join("&"))];
    if (queries.some((query) => this.#pages.has(page + query))) return true;
    for (let host = url.hostname; host.includes("."); host = host.slice(host.indexOf(".") + 1)) {
      if (this.#domains.has(host)) return true;
    }
    return false;
  }

  #add(entry: string): void {
    if (ASCII_HOST.test(entry)) {
      this.#domains.add(entry.toLowerCase());
      return;
    }
    // A URL parser would take a count or an ID for an IP address.
    if (/^\d+$/.test(entry)) return;
    const target = resolveLink(entry.includes("://") ? entry : `http://${entry}`);
    const url = target === undefined ? undefined : new URL(target);
    if (!url?.hostname.includes(".")) return;
    if (!entry.includes("/")) this.#domains.add(url.hostname);
    else if (url.pathname !== "/" || url.search !== "") this.#pages.add(pageOf(url) + url.search);
    // A front page stands for its whole host, unless the entry only redirects there, perhaps to a good site.
    else if (/^(?:https?:\/\/)?[^/?]+\/?(?:#|$)/i.test(entry)) this.#sites.add(siteOf(url));
  }
}

function siteOf({ host }: URL): string {
  return host.replace(/^www\./, "");
}

function pageOf(url: URL): string {
  return siteOf(url) + url.pathname.replace(/\/$/, "");
}
