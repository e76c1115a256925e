// Matches mail against the allow and block lists. Anyone can write a From line, so an allow entry counts only with
// an aligned SPF or DKIM pass, or from a network that it names.

import type { Authentication } from "../detect/context.js";
import { domainOf } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import { inNetworks } from "../net/networks.js";
import { plainAddress } from "./address.js";
import type { ListEntry } from "./list-entry.js";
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
  /** The entry names the envelope sender, and the From address is another. */
  | "envelope-only";

/** DNS allows no longer name, and a longer one would make the walk up its labels slow. */
const MAX_DOMAIN_CHARS = 253;

export function isAuthentic({ from, authentication }: Arrival): boolean {
  return from.address !== "" && authentication?.alignedDomain === domainOf(from.address);
}

/** From the most specific: the address, its domain, and each domain above. */
function namesOf(address: string): string[] {
  const names = address.includes("@") ? [address] : [];
  const labels = domainOf(address).slice(-MAX_DOMAIN_CHARS).split(".");
  for (let start = 0; start < labels.length - 1; start++) names.push(labels.slice(start).join("."));
  return names;
}

export class Lists {
  readonly #bySender = new Map<string, ListEntry[]>();
  readonly #networks = new Map<string, (address: string) => boolean>();
  /** One test for all entries that name only a network, as these are tried on every message. */
  readonly #inAnyNetwork: (address: string) => boolean;

  constructor(readonly entries: readonly ListEntry[]) {
    for (const entry of entries) {
      if (!this.#bySender.get(entry.sender)?.push(entry)) this.#bySender.set(entry.sender, [entry]);
    }
    this.#inAnyNetwork = inNetworks(this.#bySender.get("")?.map(({ network }) => network) ?? []);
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

  /** Whether an administrator has blocked this host's whole domain in these scopes. */
  blocksHost(host: string, scopes: readonly Scope[]): boolean {
    const entries = namesOf(`@${host}`)
      .flatMap((name) => this.#bySender.get(name) ?? [])
      .filter(({ authority, network }) => authority === "administrator" && network === "");
    return decidingEntry(entries, scopes)?.list === "block";
  }

  #naming({ from, envelope }: Arrival): ListEntry[] {
    const names = new Set([...namesOf(from.address), ...namesOf(plainAddress(envelope.sender))]);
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
    if (entry.network) return "other-network";
    const { spf = "unknown", dkim = "unknown" } = mail.authentication ?? {};
    return spf === "unknown" || dkim === "unknown" ? "not-checked" : "not-authenticated";
  }

  #fromNetwork({ network }: ListEntry, { envelope }: Arrival): boolean {
    const test = this.#networks.get(network) ?? inNetworks([network]);
    this.#networks.set(network, test);
    return test(envelope.client?.address ?? "");
  }
}

/**
 * The entry that decides for a recipient, of those that match. A user's own block always does, and a user's allow
 * entry only if nothing blocks. Otherwise the most specific sender wins, then the narrowest scope, then the block.
 */
export function decidingEntry(matching: readonly ListEntry[], scopes: readonly Scope[]): ListEntry | undefined {
  const entries = matching.filter(({ scope }) => scopes.includes(scope));
  const standing = ({ authority, list }: ListEntry): number => (authority !== "user" ? 1 : list === "block" ? 0 : 2);
  const precision = ({ sender }: ListEntry): number => (sender.includes("@") ? 1000 : sender.length);
  return entries.sort(
    (a, b) =>
      standing(a) - standing(b) ||
      precision(b) - precision(a) ||
      scopes.indexOf(a.scope) - scopes.indexOf(b.scope) ||
      Number(a.list === "allow") - Number(b.list === "allow"),
  )[0];
}
