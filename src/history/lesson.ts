// What one message teaches the history. Mail that is flagged, unauthenticated or objected to teaches only that its
// sender is in doubt, and an answer to such mail does not make the sender known.
import { newAccounts } from "../detect/targeted/changes.js";
import { isSystemMailbox, type Person } from "../detect/targeted/facts.js";
import { isKnown } from "../detect/targeted/knowledge.js";
import { ownNameKeys } from "../detect/targeted/person-names.js";
import { filingKeys } from "../detect/targeted/similar-domains.js";
import type { Situation } from "../detect/targeted/situation.js";
import { columnText } from "../store/column-text.js";
import { accountKey, addressKey, likenessKey, nameKey, partyKey, SITE_KEY } from "./keys.js";
import type { Recall } from "./recall.js";
import type { Field, HistoryRecord } from "./record.js";

/** "answered" is stored mail that nobody authenticated, but that the site replied to. "unchecked" is neither. */
export type Credence = "authenticated" | "answered" | "unchecked" | "doubtful" | "flagged";

const MAX_NAME_CHARS = 80;

export class Lesson {
  readonly records: [string, HistoryRecord][] = [];

  constructor(private readonly day: number) {}

  note(key: string, field: Field, name: string): void {
    this.records.push([key, { [field]: [[columnText(name), [this.day]]] }]);
  }

  /** Files a domain where its imitations will look for it. */
  noteParty(party: string, how: string): void {
    this.note(partyKey(party), "mail", how);
    if (!party.includes("@")) for (const part of filingKeys(party)) this.note(likenessKey(part), "domains", party);
  }

  notePerson({ name, address, party }: Person, how: string, withName: boolean): void {
    this.note(addressKey(address), "mail", how);
    this.noteParty(party, how);
    const shown = name.slice(0, MAX_NAME_CHARS);
    if (!withName || !shown || isSystemMailbox({ name, address, party })) return;
    this.note(addressKey(address), "names", shown);
    for (const key of ownNameKeys(shown)) this.note(nameKey(key), "bearers", `${party}\n${address}`);
  }

  noteAccount(party: string, hash: string): void {
    this.note(partyKey(party), "accounts", hash);
    this.note(accountKey(hash), "givers", party);
  }
}

export function lessonOf(at: Situation, known: Recall, messageId: string, credence: Credence): Lesson {
  const lesson = new Lesson(known.today);
  const { sender, kind } = at.facts;
  const message = messageId.trim() && known.hashed.message(messageId);
  if (!sender.address.includes("@")) return lesson;
  if (at.context.outgoingTo) {
    if (credence !== "flagged") noteSent(lesson, at, known, message);
  } else if (credence === "doubtful" || credence === "flagged") noteDoubt(lesson, at, known, message, credence);
  else if (credence !== "unchecked" && kind !== "for-customer") {
    if (!at.isStranger(sender) || !known.isDoubted(sender.party)) noteReceived(lesson, at, known, message, credence);
  }
  return lesson;
}

function noteDoubt(lesson: Lesson, at: Situation, { hashed }: Recall, message: string, credence: Credence): void {
  const { sender, replyTo, kind } = at.facts;
  for (const person of replyTo ? [sender, replyTo] : [sender]) {
    if (!at.isStranger(person)) continue;
    if (credence === "flagged") lesson.note(hashed.doubt(person.party), "doubted", "");
    else if (message && kind !== "bulk") lesson.note(message, "doubted", hashed.hash(person.party));
  }
  if (!at.isAuthenticated || at.isStranger(at.author) || at.isOwn(at.author.party)) return;
  for (const { id } of newAccounts(at)) lesson.note(partyKey(at.author.party), "offered", hashed.hash(id));
}

function noteReceived(lesson: Lesson, at: Situation, known: Recall, message: string, credence: Credence): void {
  const { sender, replyTo, recipients, kind, accounts } = at.facts;
  const { party } = sender;
  const how = credence === "answered" ? "answered" : "from";
  const isRelayed = replyTo !== undefined && replyTo.party !== party;
  lesson.note(SITE_KEY, "mail", how);
  lesson.notePerson(sender, how, kind === "letter" && !isRelayed && at.facts.standing < 1);
  // What a web form or a list passes on is its visitor's or member's.
  if (kind === "list" || (isRelayed && at.isOwn(party))) return;
  if (isRelayed) lesson.note(partyKey(party), "replyTo", replyTo.party);
  noteLinks(lesson, at, known.ofParty(party).to.length > 0);
  for (const { id, quoted } of accounts) if (!quoted) lesson.noteAccount(party, known.hashed.hash(id));
  if (!message || kind !== "letter") return;
  // Whom a stranger copies in proves nothing.
  const parties = [sender, ...(known.ofParty(party).to.length > 0 ? recipients : [])].map((person) => person.party);
  for (const each of new Set(parties)) lesson.note(message, "parties", known.hashed.hash(each));
}

function noteSent(lesson: Lesson, at: Situation, known: Recall, message: string): void {
  const { sender, recipients, kind, accounts, sentences } = at.facts;
  const { hashed } = known;
  if (message) lesson.note(message, "sent", hashed.hash(sender.address));
  for (const sentence of sentences) lesson.note(hashed.sentence(sentence), "wrote", "");
  // A forwarder on the site's network passes on other people's mail.
  if (at.ownParties.length > 0 && !at.isOwn(sender.party)) return;
  noteLinks(lesson, at, true);
  // A colleague who passes a bill on does not make its account the site's own.
  const isOutward = recipients.some(({ party }) => !at.isOwn(party));
  for (const { id, quoted } of accounts) {
    if (isOutward && !quoted && !at.isForward && known.giversOf(id).size === 0)
      lesson.noteAccount(sender.party, hashed.hash(id));
  }
  // An automatic answer goes to anyone who writes.
  if (kind !== "letter") return;
  lesson.note(SITE_KEY, "mail", "to");
  lesson.notePerson(sender, "from", true);
  for (const person of recipients) {
    const isInDoubt = !at.isOwn(person.party) && !isKnown(known.ofParty(person.party)) && known.isDoubted(person.party);
    if (!isInDoubt) lesson.notePerson(person, "to", true);
    if (message) lesson.note(message, isInDoubt ? "doubted" : "parties", hashed.hash(person.party));
  }
}

function noteLinks(lesson: Lesson, { facts }: Situation, isTrusted: boolean): void {
  for (const { place } of facts.links) {
    lesson.note(partyKey(facts.sender.party), "links", place);
    if (isTrusted && facts.kind === "letter") lesson.note(partyKey(place), "linked", "");
  }
}
