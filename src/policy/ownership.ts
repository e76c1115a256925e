// Whose mail an address gets. A filter sees a recipient before Postfix expands it, so letter case, extensions and
// aliases are resolved here. An address that more than one person reads has reviewers instead of an owner.
// Postfix may have aliases that are unknown here, so it has the last word on sign-in links (jobs/letters/route.ts).
import { LRUCache } from "lru-cache";
import { domainOf, localPartOf } from "../mail/address.js";
import { plainAddress } from "./address.js";
import type { AliasTables } from "./aliases.js";
import type { Directory, DirectoryRole } from "./directory.js";

const CACHED_MAILBOXES = 50_000;
/** Postfix's virtual_alias_expansion_limit. */
const MAX_EXPANSION = 1000;
/** In aliases(5): a command, a file or a list. */
const NO_ADDRESS = /^([|/]|:include:)/;

export interface SiteAddresses extends AliasTables {
  readonly domains: readonly string[];
  readonly localDomains: readonly string[];
  readonly origin?: string | undefined;
  /** Those of the configuration, and those of the directory. */
  readonly admins: readonly string[];
  readonly directory: Directory;
  readonly roleHolders: ReadonlyMap<DirectoryRole, ReadonlySet<string>>;
  readonly recipientDelimiter: string;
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
  /** Where it ends up at this site. */
  readonly accounts: readonly string[];
}

/** RFC 2142: these must get complaints, which quote the very mail that we hold. */
export const isRoleAddress = (mailbox: string): boolean => /^(postmaster|abuse)(@|$)/.test(mailbox);

/** Postfix routes `user%host@` and `host!user@` on to that host, so mail to such an address could reach anyone. */
const isOnePerson = (address: string): boolean =>
  /^[^\s\p{C}@%!<>,"]+@[^@]+$/u.test(address) && !isRoleAddress(address);

export class Ownership {
  readonly #holders = new LRUCache<string, Holder>({ max: CACHED_MAILBOXES });
  readonly #ownDomains: ReadonlySet<string>;
  readonly #origin: string | undefined;
  readonly #named: ReadonlySet<string>;
  /** Some alias, such as a catch-all, stands for addresses that `addressesOf` cannot list. */
  readonly hasPatterns: boolean;
  #spelledOut: string[] | undefined;

  constructor(private readonly site: SiteAddresses) {
    this.#ownDomains = new Set([...site.domains, ...site.localDomains, ...[...site.aliases.keys()].map(domainOf)]);
    this.#origin = site.origin ?? site.domains[0];
    this.hasPatterns = [...site.aliases.keys()].some((alias) => alias.startsWith("@") || !/[@.]/.test(alias));
    this.#named = new Set(Object.values(site.reviewers).flat());
  }

  /** Without its extension, unless the aliases or the directory name the address with it. */
  mailboxOf(recipient: string): string {
    const address = plainAddress(recipient);
    if (this.site.aliases.has(address) || this.site.directory.has(address)) return address;
    const local = localPartOf(address);
    const cuts = [...this.site.recipientDelimiter].map((delimiter) => local.indexOf(delimiter)).filter((at) => at > 0);
    return cuts.length === 0 ? address : local.slice(0, Math.min(...cuts)) + address.slice(local.length);
  }

  holderOf(mailbox: string): Holder {
    const holder = this.#holders.get(mailbox) ?? this.#resolve(mailbox);
    this.#holders.set(mailbox, holder);
    return holder;
  }

  /** The recipients, and the mailboxes and owners behind them: an extension or an alias gets round no rule. */
  reachedBy(recipients: readonly string[]): string[] {
    const all = recipients.flatMap((recipient) => {
      const mailbox = this.mailboxOf(recipient);
      const { owner, accounts } = this.holderOf(mailbox);
      const readers = owner === undefined ? accounts.map((account) => this.#usualName(account)) : [owner];
      return [plainAddress(recipient), mailbox, ...readers];
    });
    return [...new Set(all)];
  }

  get admins(): readonly string[] {
    return this.site.admins;
  }

  /** By the mailbox's own address: anyone who may edit their entry could give themselves an alias. */
  directoryRolesOf(address: string): DirectoryRole[] {
    return [...this.site.roleHolders].flatMap(([role, holders]) => (holders.has(plainAddress(address)) ? role : []));
  }

  accountsOf(mailbox: string): readonly string[] {
    return this.holderOf(mailbox).accounts;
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

  /** Where a user's mail is delivered: an account, if their address is an alias of the account of that name. */
  finalAddressOf(user: string): string {
    return this.#expand(user).ends.find((end) => this.site.localDomains.includes(domainOf(end))) ?? user;
  }

  reviews(user: string, mailbox: string): boolean {
    return this.holderOf(mailbox).reviewers.includes(user);
  }

  /** The user's own address, and the aliases and shared addresses that they review. */
  addressesOf(user: string): string[] {
    const { aliases, localAliases, localDomains, reviewers, headersOnly, directory } = this.site;
    const atLocalDomains = (name: string): string[] => localDomains.map((domain) => `${name}@${domain}`);
    this.#spelledOut ??= [
      ...[...aliases.keys()].map((alias) => (alias.includes("@") ? alias : `${alias}@${this.#origin}`)),
      ...[...localAliases.keys()].flatMap(atLocalDomains),
      ...Object.keys(reviewers),
      ...headersOnly,
    ].filter((name) => name.indexOf("@") > 0);
    const reviewed = (mailboxes: readonly string[]): string[] => mailboxes.filter((each) => this.reviews(user, each));
    const shared = this.isAdministrator(user) ? directory.sharedAddresses : [];
    const own = [user, ...reviewed([this.finalAddressOf(user), ...this.#spelledOut, ...shared])];
    return [...new Set([...own, ...reviewed(own.flatMap((mailbox) => directory.person(mailbox)?.aliases ?? []))])];
  }

  #resolve(mailbox: string): Holder {
    const { domains, admins, reviewers, headersOnly, directory } = this.site;
    const { seen, ends } = this.#expand(mailbox);
    const isOwn = (address: string): boolean =>
      this.#ownDomains.has(domainOf(address)) || (domains.length === 0 && domainOf(address) === domainOf(mailbox));
    const inside = ends.filter((end) => isOwn(end) && !NO_ADDRESS.test(end));
    const listed = seen.some((address) => headersOnly.includes(address) || headersOnly.includes(domainOf(address)));
    const named = seen.find((address) => Object.hasOwn(reviewers, address));
    const passedOn = listed || (seen.length > 1 && ends.some((end) => !isOwn(end) && !NO_ADDRESS.test(end)));

    // Someone who keeps their mail and forwards a copy to one other site still owns it.
    const owner = this.#usualName(inside[0] ?? "");
    const personal =
      inside.length === 1 && (ends.length === 1 || (ends.length === 2 && this.#expand(owner).ends.length === 2));
    if (personal && !listed && !directory.isShared(owner) && named === undefined && isOnePerson(owner)) {
      return { owner, reviewers: [owner], passedOn, accounts: inside };
    }
    const chosen = named === undefined ? undefined : reviewers[named];
    return { owner: undefined, reviewers: chosen?.length ? chosen : admins, passedOn, accounts: inside };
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

  /** As Postfix does: by virtual(5) and the directory, and by aliases(5) for what stays at a local domain. */
  #lookUp(address: string): string[] | undefined {
    const { aliases, localAliases, localDomains, directory } = this.site;
    const [local, domain] = [localPartOf(address), domainOf(address)];
    const origin = this.#origin ?? domain;
    const isLocal = localDomains.includes(domain);
    const completed = (target: string): string => {
      if (target.startsWith("@")) return local + target;
      if (NO_ADDRESS.test(target)) return target;
      const isBare = ["", "localhost"].includes(domainOf(target)) && !localDomains.includes(domainOf(target));
      return this.mailboxOf(isBare ? `${localPartOf(target).replace(/^\\/, "")}@${origin}` : target);
    };
    const behind = directory.mailboxBehind(address);
    const virtual =
      aliases.get(address) ??
      (behind === undefined ? undefined : [behind]) ??
      (isLocal || domain === origin ? aliases.get(local) : undefined) ??
      (directory.has(address) ? undefined : aliases.get(`@${domain}`));
    // An account is the same at every local domain, so it keeps the one that the mail was for.
    const nearby = (target: string): string => {
      const here = `${target.replace(/^\\/, "")}@${domain}`;
      return /^\\?[\w.-]+$/.test(target) && localDomains.includes(origin) && !aliases.has(here)
        ? here
        : completed(target);
    };
    const onward = isLocal ? localAliases.get(local)?.map(nearby) : undefined;
    return virtual?.map(completed).flatMap((target) => (target === address && onward) || target) ?? onward;
  }

  /** People and settings know the account behind "ann@example.org ann" by that address. */
  #usualName(end: string): string {
    const { aliases, domains, localDomains } = this.site;
    if (!localDomains.includes(domainOf(end)) || domains.includes(domainOf(end))) return end;
    const leadsThere = (name: string): boolean => {
      const own = aliases.has(name)
        ? this.#expand(name).ends.filter((each) => this.#ownDomains.has(domainOf(each)))
        : [];
      return own.join() === end;
    };
    return domains.map((domain) => `${localPartOf(end)}@${domain}`).find(leadsThere) ?? end;
  }
}
