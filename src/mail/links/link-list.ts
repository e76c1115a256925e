// Gathers a message's links in reading order, each target with each text once.
import { unescape as unescapePercent } from "node:querystring";
import { normaliseAddress } from "../address.js";
import { enforceLimit } from "../limits.js";
import type { Link } from "../message.js";
import { type Destination, destinationsOf } from "../resolve-link.js";
import { fileShareOf } from "./file-shares.js";
import { findTextLinks } from "./text-links.js";

/** A link as it was met, before it is resolved. */
export interface WrittenLink {
  readonly url: string;
  readonly text?: string;
  readonly hidden?: boolean;
  /** What a relative address is resolved against. */
  readonly base?: string | undefined;
}

// Clients open `www.example.org`, `example.org/page` and `example.org` on the web, but not `page.html`.
const SCHEMELESS = /^(?:www\.[^\s/@]+(?:[/?#]|$)|[\w-]+(?:\.[\w-]+){0,126}\.[a-z]{2,}(?::\d+)?\/)/i;

const HOST_ALONE = /^[\w.-]{4,253}$/;
// These hand the web address that follows to a certain browser, or to Office.
const HANDLER = /^(?:microsoft-edge:\/{0,2}|x-safari-|ms-[a-z]+:of[ev]\|u\|)(?=https?:)/i;

/** The address with the scheme that a client assumes where it has none, or has that of a program. */
export function withScheme(url: string): string {
  if (/^https?:/.test(url)) return url;
  if (/^[/\\]{2}/.test(url)) return `https:${url}`;
  const isWeb = SCHEMELESS.test(url) || (HOST_ALONE.test(url) && findTextLinks(`${url}/`).length > 0);
  return isWeb ? `http://${url}` : url.replace(HANDLER, "");
}

export class LinkList {
  readonly #links = new Map<string, Link>();
  readonly #destinations = new Map<string, readonly Destination[]>();
  readonly #mailto = new Set<string>();
  #characters = 0;

  constructor(links: readonly Link[] = []) {
    for (const link of links) this.#keep(link);
  }

  get links(): Link[] {
    return [...this.#links.values()];
  }

  get mailtoLinks(): string[] {
    return [...this.#mailto];
  }

  add({ url: written, text = "", hidden = false, base }: WrittenLink, foundIn: string): void {
    const url = written.trim();
    if (/^mailto:/i.test(url)) {
      const addresses = unescapePercent(url.slice("mailto:".length).split("?", 1)[0] ?? "").split(/[,;]/);
      for (const address of addresses) if (address.includes("@")) this.#mailto.add(normaliseAddress(address));
      return;
    }
    const share = fileShareOf(url);
    const destinations = share ? [{ target: share, isFileShare: true } as const] : this.#resolve(url, base);
    for (const destination of destinations) this.#keep({ url, ...destination, text, foundIn, hidden });
  }

  /** Adds the addresses in running text. */
  addFrom(text: string, foundIn: string): void {
    for (const url of findTextLinks(text)) this.add({ url }, foundIn);
  }

  #resolve(url: string, base: string | undefined): readonly Destination[] {
    if (base !== undefined) return url.startsWith("#") ? [] : destinationsOf(url, base);
    let destinations = this.#destinations.get(url);
    if (!destinations) {
      destinations = destinationsOf(withScheme(url));
      this.#destinations.set(url, destinations);
    }
    return destinations;
  }

  #keep(link: Link): void {
    const key = `${link.target} ${link.text}${link.isFileShare ? "\0" : ""}`;
    this.#characters += key.length;
    enforceLimit("characters of links", this.#characters);
    const earlier = this.#links.get(key);
    // A hidden or merely carried twin that comes first must not mask the link that the reader can click.
    if (!earlier || remoteness(link) < remoteness(earlier)) this.#links.set(key, link);
    enforceLimit("links", this.#links.size);
  }
}

function remoteness({ hidden, carriedBy }: Link): number {
  return (hidden ? 2 : 0) + (carriedBy === undefined ? 0 : 1);
}
