// The site's copy of its LDAP directory, indexed for what mail asks of it: whose address is this, who is in this
// group, and who goes by this name. Nothing here grows with the directory once it is built.
import { z } from "zod";

export interface Person {
  readonly address: string;
  readonly aliases: readonly string[];
  readonly name: string;
  /** What each of their names is filed under (detect/targeted/person-names.ts). */
  readonly nameKeys: readonly string[];
  /** The IDs of the groups that list them. */
  readonly groups: readonly string[];
  /** In Active Directory: someone who has left, or a shared mailbox. They keep their mail, and lose role and name. */
  readonly disabled?: true;
}

export interface Group {
  readonly id: string;
  readonly dn: string;
  readonly name: string;
  readonly addresses: readonly string[];
  /** The IDs of the groups that list it. */
  readonly groups: readonly string[];
}

export type DirectoryRole = "admin" | "helpDesk" | "readOnly";
export type DirectoryEntry = Person | Group;
export const isPerson = (entry: DirectoryEntry): entry is Person => "address" in entry;

/** One spelling for a distinguished name (RFC 4514), whatever its case, spaces and escapes. */
export function plainDn(dn: string): string {
  const unescaped = dn.replace(/((?:\\[\da-f]{2})+)|\\(.)/gi, (_, hex?: string, character = "") =>
    (hex ? Buffer.from(hex.replaceAll("\\", ""), "hex").toString() : character).replace(
      /[,+\\]/g,
      (special: string) => `\\${special.charCodeAt(0).toString(16)}`,
    ),
  );
  return unescaped.replace(/ ?([,=+]) ?/g, "$1").toLowerCase();
}

const plainGroup = (name: string): string => (name.includes("=") ? plainDn(name.trim()) : name.trim().toLowerCase());

/** A group's name, or its distinguished name. */
export const groupName = z
  .string()
  .regex(/^\s*\S\P{C}{0,500}$/u, 'write the name of a group, such as "Finance"')
  .transform(plainGroup);

const NONE: readonly never[] = [];

function append<T>(map: Map<string, T[]>, key: string, value: T): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

export class Directory {
  readonly #people = new Map<string, Person>();
  readonly #aliases = new Map<string, string[]>();
  readonly #bearers = new Map<string, string[]>();
  readonly #groups = new Map<string, Group>();
  readonly #groupsByName = new Map<string, Group[]>();
  /** The IDs of the groups that have an address. */
  readonly #groupsByAddress = new Map<string, string[]>();
  /** The addresses of groups, and aliases that several people claim. */
  readonly #shared = new Set<string>();

  /** Only while it is being built. */
  add(entry: DirectoryEntry): void {
    if (isPerson(entry)) {
      this.#people.set(entry.address, entry);
      for (const key of entry.disabled ? NONE : entry.nameKeys) append(this.#bearers, key, entry.address);
      for (const alias of entry.aliases) {
        if (this.#aliases.has(alias)) this.#shared.add(alias);
        append(this.#aliases, alias, entry.address);
      }
      return;
    }
    this.#groups.set(entry.id, entry);
    for (const name of new Set([entry.dn, plainGroup(entry.name)])) append(this.#groupsByName, name, entry);
    for (const address of entry.addresses) {
      this.#shared.add(address);
      append(this.#groupsByAddress, address, entry.id);
    }
  }

  get size(): number {
    return this.#people.size;
  }

  person(address: string): Person | undefined {
    return this.#people.get(address);
  }

  has(address: string): boolean {
    return this.#people.has(address) || this.#aliases.has(address) || this.#shared.has(address);
  }

  /** Nobody takes over a mailbox by adding its address to their own entry, or to a group's. */
  isShared(address: string): boolean {
    return this.#shared.has(address) && !this.#people.has(address);
  }

  get sharedAddresses(): string[] {
    return [...this.#shared];
  }

  /** The mailbox of which this address is an alias. */
  mailboxBehind(address: string): string | undefined {
    return this.#people.has(address) || this.#shared.has(address) ? undefined : this.#aliases.get(address)?.[0];
  }

  bearersOf(nameKey: string): readonly string[] {
    return this.#bearers.get(nameKey) ?? NONE;
  }

  /** Takes what `groupName` gave. */
  groupsNamed(name: string): readonly Group[] {
    return this.#groupsByName.get(name) ?? NONE;
  }

  /** With the groups that those are in, which may be in each other. A group's own address counts as a member. */
  groupsOf(address: string): Group[] {
    const ids = new Set(this.#people.get(address)?.groups ?? this.#groupsByAddress.get(address));
    for (const id of ids) for (const outer of this.#groups.get(id)?.groups ?? NONE) ids.add(outer);
    return [...ids].flatMap((id) => this.#groups.get(id) ?? []);
  }

  /** Those of the named groups that the person is in, in their order. */
  memberships(address: string, names: readonly string[]): string[] {
    const own = names.length > 0 ? this.groupsOf(address) : NONE;
    return names.filter((name) => this.groupsNamed(name).some((group) => own.some(({ id }) => id === group.id)));
  }

  /** A name that several groups have gives nobody a role, as whoever may make a group anywhere could choose it. */
  holdersOfRole(names: readonly string[]): string[] {
    const ids = new Set(
      names.map((name) => this.groupsNamed(name)).flatMap(([only, other]) => (only && !other ? only.id : [])),
    );
    if (ids.size === 0) return [];
    const inner = new Map<string, string[]>();
    for (const { id, groups } of this.#groups.values()) for (const outer of groups) append(inner, outer, id);
    for (const id of ids) for (const each of inner.get(id) ?? NONE) ids.add(each);
    const holders = [...this.#people.values()].filter(
      ({ disabled, groups }) => !disabled && groups.some((id) => ids.has(id)),
    );
    return holders.map(({ address }) => address);
  }
}

export const NO_DIRECTORY = new Directory();
