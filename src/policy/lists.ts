// Matches mail against the allow and block lists. Anyone can write a From line, so an allow entry counts only with
// an aligned SPF or DKIM pass, or from a network that it names.

import type { Authentication } from "../detect/context.js";
import { domainOf } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import { inNetworks } from "../net/networks.js";
import { listedAddress } from "./address.js";
import { entryOfPage, isTooWide, type ListEntry, pageOf } from "./list-entry.js";
import type { Scope } from "./settings.js";

/** Held copies and log entries have this shape. */
export interface Arrival {
  readonly envelope: Envelope;
  readonly from: Mailbox;
  readonly authentication?: Authentication | undefined;
}

export type Miss =
  /** SPF and DKIM were not checked, or DNS failed. */
  | "not-checked"
  | "not-authenticated"
  /** Not authenticated, and not from the entry's network either. */
  | "other-network"
  /** Not authenticated, and the entry's network is too wide to vouch for anyone. */
  | "wide-network"
  /** The entry names the envelope sender, and the From address is another. */
  | "envelope-only";

/** A link as it was written, and where it leads. */
export interface LinkEnds {
  readonly url?: string;
  readonly target: string;
}

/** A linked host or page that some entry blocks, with all the entries that have a say on it. */
interface ListedHost {
  readonly host: string;
  readonly entries: readonly ListEntry[];
}

/** DNS allows no longer name, and a longer one would make the walk up its labels slow. */
const MAX_DOMAIN_CHARS = 253;

export function isAuthentic({ from, authentication }: Arrival): boolean {
  return from.address !== "" && authentication?.alignedDomain === domainOf(from.address);
}

/** From the most specific: the address, its domain, and each domain above. */
export function namesOf(sender: string): string[] {
  const address = listedAddress(sender);
  const names = address.includes("@") ? [address] : [];
  const labels = domainOf(address).slice(-MAX_DOMAIN_CHARS).split(".");
  for (let start = 0; start < labels.length - 1; start++) names.push(labels.slice(start).join("."));
  return names;
}

/** Its hosts and pages. A blocked redirector counts too, wherever it leads. */
export function blockableIn({ url, target }: LinkEnds): string[] {
  const addresses = url === undefined || url === target ? [target] : [target, url];
  return addresses.flatMap((address) => {
    const parsed = URL.parse(address);
    return parsed?.hostname ? [parsed.hostname.replace(/\.$/, ""), pageOf(parsed)] : [];
  });
}

/** An older store may hold such an entry. */
export const hasVoidNetwork = ({ list, network }: ListEntry): boolean =>
  list !== "block" && network !== "" && isTooWide(network);

export class Lists {
  readonly #bySender = new Map<string, ListEntry[]>();
  readonly #networks = new Map<string, (address: string) => boolean>();
  /** One test for all entries that name only a network, as these are tried on every message. */
  readonly #inAnyNetwork: (address: string) => boolean;
  readonly blocksSomeDomain: boolean;

  constructor(
    readonly entries: readonly ListEntry[],
    private readonly ownDomains: readonly string[],
  ) {
    for (const entry of entries) {
      if (!this.#bySender.get(entry.sender)?.push(entry)) this.#bySender.set(entry.sender, [entry]);
    }
    this.#inAnyNetwork = inNetworks(this.#bySender.get("")?.map(({ network }) => network) ?? []);
    this.blocksSomeDomain = entries.some((entry) => entry.list === "block" && this.#coversLinks(entry));
  }

  /** The entries that count for this mail, whoever it is for; the most specific first. */
  matching(mail: Arrival): ListEntry[] {
    return this.entries.length === 0 ? [] : this.#naming(mail).filter((entry) => this.#counts(entry, mail));
  }

  /** The allow entries in these scopes that name this mail's sender and still do not count, and why. */
  misses(mail: Arrival, scopes: readonly Scope[]): { entry: ListEntry; why: Miss }[] {
    return this.#naming(mail).flatMap((entry) => {
      const why = entry.list === "allow" && entry.sender && scopes.includes(entry.scope) && this.#miss(entry, mail);
      return why ? [{ entry, why }] : [];
    });
  }

  /** For `blockedAmong`. The links are gone through once, however many recipients there are. */
  linkedBy(links: readonly LinkEnds[]): ListedHost[] {
    if (!this.blocksSomeDomain) return [];
    return [...new Set(links.flatMap(blockableIn))].flatMap((host) => {
      const names = host.includes("/") ? [entryOfPage(host)] : namesOf(`@${host}`);
      const entries = names.flatMap(
        (name) => this.#bySender.get(name)?.filter((entry) => this.#coversLinks(entry)) ?? [],
      );
      return entries.some(({ list }) => list === "block") ? { host, entries } : [];
    });
  }

  /** An administrator's word on a page or a whole domain, unless it is the site's own, which is blocked to stop forgeries. */
  #coversLinks({ authority, sender, network }: ListEntry): boolean {
    return authority === "administrator" && !network && !sender.includes("@") && !this.ownDomains.includes(sender);
  }

  #naming({ from, envelope }: Arrival): ListEntry[] {
    const names = new Set([...namesOf(from.address), ...namesOf(envelope.sender)]);
    if (this.#inAnyNetwork(envelope.client?.address ?? "")) names.add("");
    return [...names].flatMap((name) => this.#bySender.get(name) ?? []);
  }

  #counts(entry: ListEntry, mail: Arrival): boolean {
    if (entry.list === "allow" && entry.sender) return this.#miss(entry, mail) === undefined;
    return entry.network === "" || this.#fromNetwork(entry, mail);
  }

  #miss(entry: ListEntry, mail: Arrival): Miss | undefined {
    if (entry.network && this.#fromNetwork(entry, mail)) return undefined;
    if (!namesOf(mail.from.address).includes(entry.sender)) return "envelope-only";
    if (isAuthentic(mail)) return undefined;
    if (entry.network) return hasVoidNetwork(entry) ? "wide-network" : "other-network";
    const { spf = "unknown", dkim = "unknown" } = mail.authentication ?? {};
    return spf === "unknown" || dkim === "unknown" ? "not-checked" : "not-authenticated";
  }

  #fromNetwork(entry: ListEntry, { envelope }: Arrival): boolean {
    if (hasVoidNetwork(entry)) return false;
    const { network } = entry;
    const test = this.#networks.get(network) ?? inNetworks([network]);
    this.#networks.set(network, test);
    return test(envelope.client?.address ?? "");
  }
}

export function blockedAmong(linked: readonly ListedHost[], scopes: readonly Scope[]): string[] {
  return linked.filter(({ entries }) => decidingEntry(entries, scopes)?.list === "block").map(({ host }) => host);
}

function standing({ authority, list }: ListEntry): number {
  if (list === "simulation") return 0;
  return authority !== "user" ? 2 : list === "block" ? 1 : 3;
}

/**
 * The entry that decides for a recipient, of those that match: a simulation, or else a user's own block. A user's allow
 * entry does only if nothing blocks. Otherwise the most specific sender wins, then the narrowest scope, then the block.
 */
export function decidingEntry(matching: readonly ListEntry[], scopes: readonly Scope[]): ListEntry | undefined {
  const entries = matching.filter(({ scope }) => scopes.includes(scope));
  const precision = ({ sender }: ListEntry): number => (sender.includes("@") ? 1000 : sender.length);
  return entries.sort(
    (a, b) =>
      standing(a) - standing(b) ||
      precision(b) - precision(a) ||
      scopes.indexOf(a.scope) - scopes.indexOf(b.scope) ||
      Number(a.list === "allow") - Number(b.list === "allow"),
  )[0];
}
