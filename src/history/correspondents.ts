// What an administrator can see and change in the history: a firm or a free mailbox, with its addresses.
import { siteOf } from "../detect/links/site.js";
import { bankAccountsIn } from "../detect/targeted/bank-accounts.js";
import type { Dealings } from "../detect/targeted/knowledge.js";
import { ownNameKeys } from "../detect/targeted/person-names.js";
import { filingKeys } from "../detect/targeted/similar-domains.js";
import { domainOf } from "../mail/address.js";
import { inTurns } from "../store/batches.js";
import { UserError } from "../user-error.js";
import { type History, today } from "./history.js";
import { accountKey, addressIn, addressKey, domainPrefix, likenessKey, nameKey, partyKey } from "./keys.js";
import { Lesson } from "./lesson.js";
import { dealingsIn } from "./recall.js";
import { type HistoryRecord, type Item, mergeInto, namesIn, type Records, without } from "./record.js";

export interface KnownAddress {
  readonly address: string;
  readonly names: readonly string[];
  readonly dealings: Dealings;
}

export interface Correspondent {
  /** A registrable domain, or an address at a provider of free mailboxes. */
  readonly party: string;
  readonly dealings: Dealings;
  readonly vouched: boolean;
  readonly addresses: readonly KnownAddress[];
  readonly replyTo: readonly string[];
  readonly links: readonly string[];
  /** Hashes, with their first and last day. */
  readonly accounts: readonly Item[];
  readonly offered: readonly Item[];
}

export const MAX_SHOWN_ADDRESSES = 200;
const WINDOW = 1000;

export class Correspondents {
  constructor(private readonly history: History) {}

  /** Takes an address or a domain. An address at a firm gives the firm. */
  async find(written: string): Promise<Correspondent | undefined> {
    await this.history.flush();
    const domain = siteOf(domainOf(written) || written).domain;
    const names = [written, domainOf(written), domain];
    const records = await this.history.read(names.map(partyKey));
    const party = names.find((name) => records.get(partyKey(name))?.mail) ?? (written.includes("@") ? written : domain);
    const record = records.get(partyKey(party));
    const addresses = await this.#addressesOf(party, MAX_SHOWN_ADDRESSES);
    if (!record?.mail && addresses.length === 0) return undefined;
    return {
      party,
      dealings: dealingsIn(record),
      vouched: namesIn(record, "mail").includes("vouched"),
      addresses,
      replyTo: namesIn(record, "replyTo"),
      links: namesIn(record, "links"),
      accounts: record?.accounts ?? [],
      offered: record?.offered ?? [],
    };
  }

  async #addressesOf(party: string, limit: number): Promise<KnownAddress[]> {
    const { rows } = this.history;
    if (!rows) return [];
    const prefixes = ["@", "."].map((next) => domainPrefix(party) + next);
    const found = party.includes("@")
      ? await rows.read([addressKey(party)])
      : (await Promise.all(prefixes.map((prefix) => rows.startingWith(prefix, limit)))).flat();
    return found.slice(0, limit).map(({ key, record: text }) => {
      const record: HistoryRecord = JSON.parse(text);
      return { address: addressIn(key), names: namesIn(record, "names"), dealings: dealingsIn(record) };
    });
  }

  /** Says that the party is who it says it is, however much it resembles another. Its next clean mail is learnt. */
  async vouchFor(party: string): Promise<void> {
    await this.#teach((lesson) => lesson.noteParty(party, "vouched"));
    await this.history.change([this.history.hashed.doubt(party)], () => undefined);
  }

  /** Takes the account as it was confirmed on the phone. */
  async acceptWritten(party: string, written: string): Promise<void> {
    const accounts = bankAccountsIn(written);
    if (accounts.length === 0)
      throw new UserError(
        'That is no bank account. Write an IBAN, or "sort code 12-34-56 account 12345678" or "routing 123456789 account 1234567".',
      );
    for (const { id } of accounts) await this.accept(party, this.history.hashed.hash(id));
  }

  async accept(party: string, hash: string): Promise<void> {
    await this.#teach((lesson) => lesson.noteAccount(party, hash));
    await this.history.change([partyKey(party)], (record) =>
      without(record, (field, name) => field === "offered" && name === hash),
    );
  }

  /** For an account that was offered or accepted. Mail that names it is tagged again, if the party has another. */
  async dropAccount(party: string, hash: string): Promise<void> {
    await this.history.flush();
    await this.history.change([partyKey(party), accountKey(hash)], (record) =>
      without(record, (field, name) => name === (field === "givers" ? party : hash)),
    );
  }

  /** Forgets one address, or a party with all of its addresses. */
  async forget(written: string): Promise<void> {
    await this.history.flush();
    for (
      let some = await this.#addressesOf(written, WINDOW);
      some.length > 0;
      some = await this.#addressesOf(written, WINDOW)
    ) {
      for await (const batch of inTurns(some, 100)) await this.#forgetAddresses(batch);
    }
    const key = partyKey(written);
    const accounts = namesIn((await this.history.read([key])).get(key), "accounts").map(accountKey);
    const filed = written.includes("@") ? [] : filingKeys(written).map(likenessKey);
    await this.history.change([...accounts, ...filed], (record) => without(record, (_, name) => name === written));
    await this.history.change([key], () => undefined);
  }

  async #forgetAddresses(people: readonly KnownAddress[]): Promise<void> {
    const addresses = new Set(people.map(({ address }) => address));
    const names = new Set(people.flatMap(({ names }) => names.flatMap(ownNameKeys).map(nameKey)));
    await this.history.change([...names], (record) =>
      without(record, (_, bearer) => addresses.has(bearer.split("\n")[1] ?? "")),
    );
    await this.history.change([...addresses].map(addressKey), () => undefined);
  }

  async #teach(fill: (lesson: Lesson) => void): Promise<void> {
    await this.history.flush();
    const lesson = new Lesson(today());
    fill(lesson);
    const records: Records = new Map();
    mergeInto(records, lesson.records);
    await this.history.add(records);
  }
}
