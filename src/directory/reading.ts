// Turns what an LDAP server has into the site's people and groups. Active Directory, inetOrgPerson, groupOfNames and
// POSIX groups all come out alike. Only addresses in the site's own domains count.
import { createHash } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
import type { DirectorySettings } from "../config/sections/directory.js";
import { ownNameKeys } from "../detect/targeted/person-names.js";
import { domainOf } from "../mail/address.js";
import { mailAddress } from "../policy/address.js";
import { type DirectoryEntry, type Group, type Person, plainDn } from "../policy/directory.js";
import { UserError } from "../user-error.js";
import { type LdapEntry, searchServer } from "./ldap.js";

const MAX_NAME_CHARS = 120;
const ID_CHARS = 12;
const ENTRIES_A_TURN = 500;
/** ACCOUNTDISABLE, in Active Directory's userAccountControl. */
const DISABLED = 2;
/** Active Directory counts these among persons. */
const NOT_PEOPLE = ["contact", "computer"];

type Joining<T> = Omit<T, "groups"> & { groups: string[] };

class Reading {
  readonly #people = new Map<string, Joining<Person>>();
  readonly #groups = new Map<string, Joining<Group>>();
  /** The `groups` of each person by distinguished name and by user name. */
  readonly #byDn = new Map<string, string[]>();
  readonly #byUid = new Map<string, string[]>();
  /** Members that are no people, and may be groups that come later. */
  readonly #others = new Map<string, string[]>();

  constructor(
    private readonly settings: DirectorySettings,
    private readonly domains: readonly string[],
  ) {}

  addPerson(entry: LdapEntry): void {
    if (valuesOf(entry, ["objectClass"]).some((kind) => NOT_PEOPLE.includes(kind.toLowerCase()))) return;
    const [address, ...aliases] = this.#addressesOf(entry);
    if (address === undefined) return;
    const names = valuesOf(entry, this.settings.names).map((name) => name.slice(0, MAX_NAME_CHARS));
    const disabled = (Number(valuesOf(entry, ["userAccountControl"])[0]) & DISABLED) !== 0;
    // Someone may have a second account with the same address. A disabled one gives them none of its groups.
    const twin = this.#people.get(address);
    const groups = twin && Boolean(twin.disabled) === disabled ? twin.groups : [];
    this.#byDn.set(plainDn(entry.dn), groups);
    for (const uid of valuesOf(entry, ["uid"])) this.#byUid.set(uid, groups);
    if (twin && disabled && !twin.disabled) return;
    this.#people.set(address, {
      address,
      aliases: sorted([...aliases, ...(twin?.aliases ?? [])]),
      name: twin?.name || (names[0] ?? ""),
      nameKeys: sorted([...[...new Set(names)].flatMap(ownNameKeys), ...(twin?.nameKeys ?? [])]),
      groups,
      ...(disabled && { disabled }),
    });
  }

  /** After all people. */
  addGroup(entry: LdapEntry): void {
    const dn = plainDn(entry.dn);
    const id = createHash("sha256").update(dn).digest("base64url").slice(0, ID_CHARS);
    const [name = dn] = valuesOf(entry, ["cn"]);
    this.#groups.set(dn, { id, dn, name, addresses: this.#addressesOf(entry), groups: [] });
    const others: string[] = [];
    for (const member of valuesOf(entry, ["member", "uniqueMember"])) {
      // RFC 4517 3.3.21: a unique member may end in a number.
      const plain = plainDn(member.replace(/#'[01]*'B$/, ""));
      if (!this.#byDn.get(plain)?.push(id)) others.push(plain);
    }
    for (const uid of valuesOf(entry, ["memberUid"])) this.#byUid.get(uid)?.push(id);
    this.#others.set(id, others);
  }

  async entries(): Promise<DirectoryEntry[]> {
    for (const [id, members] of this.#others) for (const dn of members) this.#groups.get(dn)?.groups.push(id);
    const entries = [...this.#people.values(), ...this.#groups.values()];
    for (const [index, entry] of entries.entries()) {
      entry.groups = sorted(entry.groups);
      if (index % ENTRIES_A_TURN === 0) await breathe();
    }
    return entries;
  }

  /** Exchange writes "SMTP:" before the main address, "smtp:" before an alias, and "x500:" or "sip:" before others. */
  #addressesOf(entry: LdapEntry): string[] {
    const written = this.settings.addresses.flatMap((attribute) =>
      valuesOf(entry, [attribute]).sort((a, b) => Number(b.startsWith("SMTP:")) - Number(a.startsWith("SMTP:"))),
    );
    const addresses = written.flatMap((value) => mailAddress.safeParse(value.replace(/^smtp:/i, "")).data ?? []);
    return [...new Set(addresses)].filter((each) => this.domains.length === 0 || this.domains.includes(domainOf(each)));
  }
}

const valuesOf = ({ values }: LdapEntry, attributes: readonly string[]): string[] =>
  attributes.flatMap((attribute) => values.get(attribute.toLowerCase()) ?? []);

/** A server gives values in any order, and an entry that has not changed is not written again. */
const sorted = (texts: readonly string[]): string[] => [...new Set(texts)].sort();

/** From the first server that gives everything. Without `domains`, every address counts. */
export async function readDirectory(
  settings: DirectorySettings,
  domains: readonly string[],
  stop?: AbortSignal,
): Promise<DirectoryEntry[]> {
  const { addresses, names } = settings;
  const faults = new Set<string>();
  for (const url of settings.url) {
    const reading = new Reading(settings, domains);
    const people = ["objectClass", "uid", "userAccountControl", ...addresses, ...names];
    const groups = ["cn", "member", "uniqueMember", "memberUid", ...addresses];
    try {
      await searchServer(
        url,
        settings,
        [
          { of: "people", attributes: people, onEntry: (entry) => reading.addPerson(entry) },
          { of: "groups", attributes: groups, onEntry: (entry) => reading.addGroup(entry) },
        ],
        stop,
      );
      return await reading.entries();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.add(error.message);
    }
  }
  throw new UserError([...faults].join(" "));
}
