// Says which records bear on a message, and answers the detector's questions from them.
import type { Facts } from "../detect/targeted/facts.js";
import { type Dealings, isKnown, type Knowledge } from "../detect/targeted/knowledge.js";
import { shownNameKeys, subjectNameKeys } from "../detect/targeted/person-names.js";
import { resembledAmong, searchKeys } from "../detect/targeted/similar-domains.js";
import type { Scan } from "../scan/scanner.js";
import { accountKey, addressKey, type HashedKeys, likenessKey, nameKey, partyKey, SITE_KEY } from "./keys.js";
import { DOUBT_DAYS, daysOf, type Field, type HistoryRecord, namesIn, SENTENCE_DAYS, unionOfDays } from "./record.js";

export type ReadScan = Scan & { readonly facts: Facts };

export function dealingsIn(record: HistoryRecord | undefined): Dealings {
  const [authenticated, answered] = [daysOf(record, "mail", "from"), daysOf(record, "mail", "answered")];
  const from = answered.length > 0 ? unionOfDays(authenticated, answered) : authenticated;
  return { from, to: daysOf(record, "mail", "to"), authenticates: authenticated.length > 0 };
}

/** `sendersRecord` is the From address's, which has been read already. A known sender needs few more. */
export function keysFor(
  { facts, subject, messageId }: ReadScan,
  isOutgoing: boolean,
  sendersRecord: HistoryRecord | undefined,
  hashed: HashedKeys,
): string[] {
  const { sender, replyTo } = facts;
  const keys = [SITE_KEY, partyKey(sender.party)];
  for (const id of facts.references) keys.push(hashed.message(id));
  for (const { place } of facts.links) keys.push(partyKey(place));
  for (const { id } of facts.accounts) keys.push(accountKey(hashed.hash(id)));
  if (isOutgoing) {
    for (const { party } of facts.recipients) keys.push(partyKey(party), hashed.doubt(party));
    return [...new Set(keys)];
  }

  const isNew = !isKnown(dealingsIn(sendersRecord));
  const isRenamed = !namesIn(sendersRecord, "names").includes(sender.name);
  const names = isRenamed || replyTo ? [sender.name, replyTo?.name ?? ""] : [];
  if (isRenamed) keys.push(partyKey(sender.address));
  if (isNew) keys.push(partyKey(sender.address), hashed.doubt(sender.party), ...subjectNameKeys(subject).map(nameKey));
  if (replyTo) keys.push(partyKey(replyTo.address), partyKey(replyTo.party));
  for (const person of [isNew && facts.standing === 0 && sender, replyTo?.party !== sender.party && replyTo]) {
    if (person && !person.party.includes("@")) keys.push(...searchKeys(person.party).map(likenessKey));
  }
  if (facts.isFromOwnDomain) {
    keys.push(hashed.message(messageId));
    names.push(sender.name);
  }
  for (const { author, sentences } of facts.quotations) {
    keys.push(...sentences.map((sentence) => hashed.sentence(sentence)));
    if (!author.address) names.push(author.name);
    else if (isNew) keys.push(partyKey(author.party));
  }
  return [...new Set([...keys, ...names.flatMap(shownNameKeys).map(nameKey)])];
}

/** The parties that a name or a similar domain has turned up. Nearly all mail turns up none. */
export function furtherKeys({ facts }: ReadScan, records: ReadonlyMap<string, HistoryRecord>): string[] {
  const authors = [...new Set([facts.sender.party, facts.replyTo?.party ?? facts.sender.party])];
  const named = (field: Field): string[] => [...records.values()].flatMap((record) => namesIn(record, field));
  const filed = [...new Set(named("domains"))];
  const parties = [
    ...named("bearers").map((bearer) => bearer.split("\n")[0] ?? ""),
    ...authors.flatMap((author) => resembledAmong(author, filed)),
  ];
  return [...new Set(parties.map(partyKey))].filter((key) => !records.has(key));
}

export class Recall implements Knowledge {
  readonly site: Dealings;
  readonly #thread: HistoryRecord[];

  constructor(
    private readonly records: Pick<ReadonlyMap<string, HistoryRecord>, "get">,
    private readonly scan: ReadScan,
    readonly hashed: HashedKeys,
    readonly today: number,
  ) {
    this.site = dealingsIn(records.get(SITE_KEY));
    this.#thread = scan.facts.references.flatMap((id) => records.get(hashed.message(id)) ?? []);
  }

  ofAddress(address: string): Dealings {
    return dealingsIn(this.records.get(addressKey(address)));
  }

  ofParty(party: string): Dealings {
    return dealingsIn(this.records.get(partyKey(party)));
  }

  isVouchedFor({ party, address }: { party: string; address: string }): boolean {
    return [party, address].some((name) => this.#has(partyKey(name), "mail", "vouched"));
  }

  wasKnownEarlier(address: string): boolean {
    return this.#has(addressKey(address), "mail", "earlier");
  }

  bearersOf(name: string): { address: string; party: string }[] {
    return namesIn(this.records.get(nameKey(name)), "bearers").map((bearer) => {
      const [party = "", address = ""] = bearer.split("\n");
      return { party, address };
    });
  }

  domainsNear(domain: string): string[] {
    const filed = searchKeys(domain).flatMap((part) => namesIn(this.records.get(likenessKey(part)), "domains"));
    return resembledAmong(domain, filed);
  }

  isUsual(party: string, habit: "replyTo" | "links", place: string): boolean {
    return this.#has(partyKey(party), habit, place);
  }

  habitCountOf(party: string, habit: "replyTo" | "links"): number {
    return this.records.get(partyKey(party))?.[habit]?.length ?? 0;
  }

  isFamiliar(place: string): boolean {
    const record = this.records.get(partyKey(place));
    return record?.linked !== undefined || dealingsIn(record).to.length > 0;
  }

  accountCountOf(party: string): number {
    return this.records.get(partyKey(party))?.accounts?.length ?? 0;
  }

  giversOf(id: string): Map<string, number> {
    const givers = this.records.get(accountKey(this.hashed.hash(id)))?.givers ?? [];
    return new Map(givers.map(([party, [first = this.today]]) => [party, first]));
  }

  isAccountOf(party: string, id: string): boolean {
    return this.#has(partyKey(party), "accounts", this.hashed.hash(id));
  }

  get answersOurMail(): boolean {
    return this.#thread.some(({ sent }) => sent) && !this.isDoubted(this.scan.facts.sender.party);
  }

  tookPart(party: string): boolean {
    return this.#inThread("parties", party);
  }

  /** Its mail was flagged lately, or failed authentication or met an objection in this thread. */
  isDoubted(party: string): boolean {
    const latest = daysOf(this.records.get(this.hashed.doubt(party)), "doubted", "").at(-1);
    return (latest !== undefined && this.today - latest <= DOUBT_DAYS) || this.#inThread("doubted", party);
  }

  get isOurs(): boolean {
    const { messageId, from } = this.scan;
    return this.#has(this.hashed.message(messageId), "sent", this.hashed.hash(from.address));
  }

  get daysOfSentMail(): number | undefined {
    const [first] = this.site.to;
    return first === undefined ? undefined : Math.min(this.today - first, SENTENCE_DAYS);
  }

  wrote(sentence: string): boolean {
    return this.records.get(this.hashed.sentence(sentence)) !== undefined;
  }

  #has(key: string, field: Field, name: string): boolean {
    return daysOf(this.records.get(key), field, name).length > 0;
  }

  #inThread(field: Field, party: string): boolean {
    const hash = this.#thread.length > 0 ? this.hashed.hash(party) : "";
    return this.#thread.some((record) => daysOf(record, field, hash).length > 0);
  }
}
