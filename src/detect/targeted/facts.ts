// What a scan hands on, to be held against the site's history and to teach it. It holds text and whole account
// numbers, so it lives only as long as the message is under way. Every list in it is bounded.
import { domainOf, normaliseAddress, parseMailboxes } from "../../mail/address.js";
import { headerValue } from "../../mail/header-block.js";
import type { Mailbox, Message } from "../../mail/message.js";
import type { Ask } from "../ask.js";
import { probability } from "../fusion.js";
import type { LinkModel } from "../links/link-model.js";
import { siteOf } from "../links/site.js";
import type { Reason } from "../reason.js";
import { type Case, isOwnSite, standingOf } from "../signals/signal.js";
import { type BankAccount, bankAccountsIn } from "./bank-accounts.js";
import { type DangerousStep, dangerousSteps } from "./dangerous-steps.js";
import { asQuotation, firstSentences, MAX_QUOTATIONS, partQuotations, type Quotation } from "./quoted-mail.js";
import { customersShare, SYSTEM_MAILBOX } from "./services.js";

export interface Person extends Mailbox {
  /** Whom the address stands for: its registrable domain, its host on a shared platform, or itself at a free provider. */
  readonly party: string;
}

export interface NamedAccount extends BankAccount {
  /** It stands only in an earlier message that this one quotes. */
  readonly quoted: boolean;
}

/** A link that leads neither to the sender's own site nor to one that vouches for its pages. */
export interface StrangeLink {
  /** The registrable domain, or the host on a service where anyone can publish. */
  readonly place: string;
  readonly risk: number;
}

export interface Facts {
  readonly sender: Person;
  /** From 0 to 1: how good a name the sender's domain has. */
  readonly standing: number;
  readonly isFromOwnDomain: boolean;
  readonly replyTo: Person | undefined;
  /** To and Cc; for outgoing mail, the envelope's recipients. */
  readonly recipients: readonly Person[];
  /** The Message-IDs that it answers, the nearest first. */
  readonly references: readonly string[];
  /** "bulk" is a newsletter or an automatic message. */
  readonly kind: "letter" | "bulk" | "list" | "for-customer";
  readonly isCustomersDocument: boolean;
  /** The riskiest first. */
  readonly links: readonly StrangeLink[];
  readonly accounts: readonly NamedAccount[];
  /** In the text, or in a file. */
  readonly quotations: readonly Quotation<Person>[];
  /** For outgoing mail, so that a quotation of it can be recognised. */
  readonly sentences: readonly string[];
  /** The beginning and end of the author's own text, where a firm names itself. */
  readonly letterhead: string;
  readonly steps: readonly DangerousStep[];
  /** Such as a script, or a document with macros. */
  readonly hasRiskyFile: boolean;
  /** The probability of each, where it is worth a thought. */
  readonly asks: Readonly<Partial<Record<Ask, { readonly probability: number; readonly quote: string }>>>;
  /** The probability that the wording alone is phishing. */
  readonly wording: number;
}

const MAX_RECIPIENTS = 100;
const MAX_HEADER_CHARS = 4000;
const MAX_REFERENCES = 3;
const MAX_LINKS = 5;
const MAX_ACCOUNTS = 16;
const LETTERHEAD_CHARS = 400;
const LEAST_ASK = 0.1;

export const isFreeMailbox = ({ party }: Person): boolean => party.includes("@");

export const isSystemMailbox = (person: Person): boolean =>
  !isFreeMailbox(person) && SYSTEM_MAILBOX.test(person.address);

export function factsOf(of: Case, model: LinkModel, ofPlugins: readonly Reason[]): Facts {
  const { message, context, wording, sender } = of;
  const personOf = ({ name, address }: Mailbox): Person => {
    const domain = domainOf(address);
    const { freeMail, sharedHosting } = model.reputation(domain);
    return { name, address, party: freeMail ? address : sharedHosting ? domain : siteOf(domain).domain };
  };
  const { own, quotations } = partQuotations(message.text);
  const replyTo = message.replyTo.find(({ address }) => address.includes("@") && address !== message.from.address);
  const share = customersShare(of);
  return {
    sender: personOf(message.from),
    standing: standingOf(sender),
    isFromOwnDomain: isOwnSite(sender.site, context),
    replyTo: replyTo && personOf(replyTo),
    recipients: recipientsOf(message, context.outgoingTo).map(personOf),
    references: referencesOf(message),
    kind: kindOf(of, share !== undefined),
    isCustomersDocument: share === "document",
    links: strangeLinks(of),
    accounts: accountsOf(message, own),
    quotations: [...quotations, ...quotationsInFiles(message)]
      .slice(0, MAX_QUOTATIONS)
      .map((quotation) => ({ ...quotation, author: personOf(quotation.author) })),
    sentences: context.outgoingTo ? firstSentences(own) : [],
    letterhead: own.length > 2 * LETTERHEAD_CHARS ? own.slice(0, LETTERHEAD_CHARS) + own.slice(-LETTERHEAD_CHARS) : own,
    steps: [...dangerousSteps([message.text, ...message.documents.map(({ text }) => text)].join("\n"), message.links)],
    hasRiskyFile: ofPlugins.some(({ code }) => code === "risky-attachment"),
    asks: asksOf(of),
    wording: probability(wording.logOdds),
  };
}

function quotationsInFiles({ text, attachedMessages, documents }: Message): Quotation[] {
  const [first] = attachedMessages;
  // Bounces, complaints and questions attach mail that the site never saw too, but give no account to pay.
  const backsClaim = first !== undefined && bankAccountsIn(text.slice(0, text.indexOf(first.text))).length > 0;
  return [
    ...documents.flatMap((document) => partQuotations(document.text).quotations),
    ...(backsClaim ? attachedMessages.map(asQuotation).filter(({ sentences }) => sentences.length > 0) : []),
  ];
}

function asksOf({ wording }: Case): Facts["asks"] {
  const likely = Object.entries(wording.asks).filter(([, probability]) => probability >= LEAST_ASK);
  return Object.fromEntries(
    likely.map(([ask, probability]) => [ask, { probability, quote: wording.askQuotes[ask as Ask] }]),
  );
}

function kindOf(of: Case, isForCustomer: boolean): Facts["kind"] {
  const has = (name: string): boolean => headerValue(of.message.headers, name) !== undefined;
  if (has("list-post")) return "list";
  if (isForCustomer) return "for-customer";
  const isAutomatic = /^\s*auto/i.test(headerValue(of.message.headers, "auto-submitted") ?? "");
  return isAutomatic || has("list-unsubscribe") ? "bulk" : "letter";
}

function recipientsOf({ headers }: Message, envelope: readonly string[] | undefined): Mailbox[] {
  const named = ["to", "cc"]
    .flatMap((name) => parseMailboxes(headerValue(headers, name)?.slice(0, MAX_HEADER_CHARS).trim() ?? ""))
    .filter(({ address }) => address.includes("@"));
  if (!envelope) return named.slice(0, MAX_RECIPIENTS);
  const addresses = envelope.length > 0 ? envelope.map(normaliseAddress) : named.map(({ address }) => address);
  return addresses
    .slice(0, MAX_RECIPIENTS)
    .map((address) => named.find((each) => each.address === address) ?? { name: "", address });
}

function referencesOf({ headers }: Message): string[] {
  const idsIn = (name: string): string[] =>
    headerValue(headers, name)
      ?.slice(-MAX_HEADER_CHARS)
      .match(/<[^<>\s]+>/g) ?? [];
  return [...new Set([...idsIn("in-reply-to"), ...idsIn("references").reverse()])].slice(0, MAX_REFERENCES);
}

function strangeLinks({ strange }: Case): StrangeLink[] {
  const places = new Map<string, StrangeLink>();
  for (const { site, reputation, logOdds } of strange.toSorted((a, b) => b.logOdds - a.logOdds)) {
    if (reputation.linkPopularity > 0) continue;
    const place = reputation.sharedHosting ? site.host : site.domain;
    if (!places.has(place) && places.size < MAX_LINKS) places.set(place, { place, risk: probability(logOdds) });
  }
  return [...places.values()];
}

function accountsOf({ subject, text, documents }: Message, own: string): NamedAccount[] {
  const given = [`${subject}\n${own}`, ...documents.map((document) => document.text)].flatMap(bankAccountsIn);
  const quoted = own.length < text.length ? bankAccountsIn(text) : [];
  const accounts = new Map<string, NamedAccount>();
  for (const account of given) accounts.set(account.id, { ...account, quoted: false });
  for (const account of quoted) if (!accounts.has(account.id)) accounts.set(account.id, { ...account, quoted: true });
  return [...accounts.values()].slice(0, MAX_ACCOUNTS);
}
