// Whose mail an address gets. A filter sees a recipient before Postfix expands it, so letter case, extensions and
// aliases are resolved here. An address that more than one person reads has reviewers instead of an owner.
import { LRUCache } from "lru-cache";
import { domainOf } from "../mail/address.js";
import { localPartOf, plainAddress } from "./address.js";
import type { Aliases } from "./aliases.js";

const CACHED_MAILBOXES = 50_000;
/** Postfix's virtual_alias_expansion_limit. */
const MAX_EXPANSION = 1000;

export interface SiteAddresses {
  readonly domains: readonly string[];
  readonly admins: readonly string[];
  readonly recipientDelimiter: string;
  readonly aliases: Aliases;
  readonly reviewers: Readonly<Record<string, readonly string[]>>;
  readonly headersOnly: readonly string[];
}

interface Holder {
  /** The one person whose mail this is. */
  readonly owner: string | undefined;
  /** The owner, or else the named reviewers, or else the administrators. */
  readonly reviewers: readonly string[];
  /** It goes on to a list or to another site, where a broken DKIM signature would get it refused. */
  readonly passedOn: boolean;
}

/** RFC 2142: these must get complaints, which quote the very mail that we hold. */
export const isRoleAddress = (mailbox: string): boolean => /^(postmaster|abuse)(@|$)/.test(mailbox);

/**
 * Lists and shared mailboxes are often expanded where we cannot see it, so their usual names count as shared: those
 * of RFC 2142, of departments, and of list managers. A wrong guess only sends a report to the administrators.
 */
const SHARED_NAMES = [
  "info marketing sales support noc security hostmaster webmaster root",
  "all everyone everybody staff team employees office contact hello help helpdesk service",
  "accounts accounting billing finance invoices orders purchasing payroll hr jobs careers legal press board management",
  "announce list members users discuss",
  "alle kontakt vertrieb buchhaltung todos ventas contacto vendas contato tous equipe",
].flatMap((names) => names.split(" "));
const LOOKS_SHARED = new RegExp(
  `^(${SHARED_NAMES.join("|")})@|^(all|team|list|owner)[-_]|[-_](all|team|staff|list|announce|users|request|owner)@|@(lists?|groups?)\\.`,
);

/** Postfix routes `user%host@` and `host!user@` on to that host, so mail to such an address could reach anyone. */
const isOnePerson = (address: string): boolean =>
  /^[^\s\p{C}@%!<>,"]+@[^@]+$/u.test(address) && !isRoleAddress(address) && !LOOKS_SHARED.test(address);

export class Ownership {
  readonly #holders = new LRUCache<string, Holder>({ max: CACHED_MAILBOXES });
  readonly #ownDomains: ReadonlySet<string>;
  readonly #named: ReadonlySet<string>;
  /** Some alias, such as a catch-all, stands for addresses that `addressesOf` cannot list. */
  readonly hasPatterns: boolean;
  #spelledOut: string[] | undefined;

  constructor(private readonly site: SiteAddresses) {
    this.#ownDomains = new Set([...site.domains, ...[...site.aliases.keys()].map(domainOf)]);
    this.hasPatterns = [...site.aliases.keys()].some((alias) => alias.startsWith("@") || !/[@.]/.test(alias));
    this.#named = new Set(Object.values(site.reviewers).flat());
  }

  /** Without its extension, unless the aliases name the address with it. */
  mailboxOf(recipient: string): string {
    const address = plainAddress(recipient);
    if (this.site.aliases.has(address)) return address;
    const local = localPartOf(address);
    const cuts = [...this.site.recipientDelimiter].map((delimiter) => local.indexOf(delimiter)).filter((at) => at > 0);
    return cuts.length === 0 ? address : local.slice(0, Math.min(...cuts)) + address.slice(local.length);
  }

  holderOf(mailbox: string): Holder {
    const holder = this.#holders.get(mailbox) ?? this.#resolve(mailbox);
    this.#holders.set(mailbox, holder);
    return holder;
  }

  isAdministrator(address: string): boolean {
    return this.site.admins.includes(plainAddress(address));
  }

  /** The configuration names this address as that of a person. */
  isNamed(address: string): boolean {
    return this.isAdministrator(address) || this.#named.has(address);
  }

  /** Who signs in when this address is typed, and gets the link. Undefined for shared, list and outside addresses. */
  userOf(typed: string): string | undefined {
    const address = plainAddress(typed.trim());
    if (this.isNamed(address)) return address;
    return this.holderOf(this.mailboxOf(address)).owner;
  }

  reviews(user: string, mailbox: string): boolean {
    return this.holderOf(mailbox).reviewers.includes(user);
  }

  /** The user's own address, and the aliases and shared addresses that they review. */
  addressesOf(user: string): string[] {
    const { aliases, reviewers, headersOnly } = this.site;
    this.#spelledOut ??= [
      ...[...aliases.keys()].map((alias) => (alias.includes("@") ? alias : `${alias}@${this.site.domains[0]}`)),
      ...Object.keys(reviewers),
      ...headersOnly,
    ].filter((name) => name.indexOf("@") > 0);
    return [...new Set([user, ...this.#spelledOut.filter((mailbox) => this.reviews(user, mailbox))])];
  }

  #resolve(mailbox: string): Holder {
    const { domains, admins, reviewers, headersOnly } = this.site;
    const { seen, ends } = this.#expand(mailbox);
    const isOwn = (address: string): boolean =>
      this.#ownDomains.has(domainOf(address)) || (domains.length === 0 && domainOf(address) === domainOf(mailbox));
    const inside = ends.filter(isOwn);
    const listed = seen.some((address) => headersOnly.includes(address) || headersOnly.includes(domainOf(address)));
    const named = seen.find((address) => Object.hasOwn(reviewers, address));
    const passedOn = listed || (seen.length > 1 && inside.length < ends.length);

    // Someone who keeps their mail and forwards a copy to one other site still owns it.
    const [only = ""] = inside;
    const personal =
      inside.length === 1 &&
      (ends.length === 1 || (ends.length === 2 && this.site.aliases.has(only) && this.#expand(only).ends.length === 2));
    if (personal && !listed && named === undefined && isOnePerson(only)) {
      return { owner: only, reviewers: [only], passedOn };
    }
    const chosen = named === undefined ? undefined : reviewers[named];
    return { owner: undefined, reviewers: chosen?.length ? chosen : admins, passedOn };
  }

  /** Every address on the way, and those where the mail ends up. */
  #expand(mailbox: string): { seen: string[]; ends: string[] } {
    const seen = new Set([mailbox]);
    const ends: string[] = [];
    for (const address of seen) {
      const targets = seen.size > MAX_EXPANSION ? undefined : this.#lookUp(address);
      if (!targets || targets.includes(address)) ends.push(address);
      for (const target of targets ?? []) seen.add(target);
    }
    return { seen: [...seen], ends };
  }

  /** In the order of virtual(5). The first of `domains` stands in for Postfix's myorigin. */
  #lookUp(address: string): string[] | undefined {
    const { aliases, domains } = this.site;
    const [local, domain] = [localPartOf(address), domainOf(address)];
    const origin = domains[0] ?? domain;
    const targets =
      aliases.get(address) ?? (domain === origin ? aliases.get(local) : undefined) ?? aliases.get(`@${domain}`);
    return targets?.map((target) => {
      if (target.startsWith("@")) return local + target;
      return this.mailboxOf(["", "localhost"].includes(domainOf(target)) ? `${localPartOf(target)}@${origin}` : target);
    });
  }
}
