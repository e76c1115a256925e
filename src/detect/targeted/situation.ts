// One message beside what the site knows of its sender, with the questions that all of the site's rules share.
import type { Ask } from "../ask.js";
import { failsAuthentication, isAuthenticated, type ScanContext } from "../context.js";
import { siteOf } from "../links/site.js";
import type { Finding } from "../reason.js";
import type { Facts, Person } from "./facts.js";
import { type Dealings, isKnown, type Knowledge } from "./knowledge.js";
import { shownNameKeys } from "./person-names.js";

/** Something that does not fit the site's history. */
export interface Objection {
  readonly finding: Finding;
  /** In log-odds. */
  readonly weight: number;
  /** The message is at least tagged, however harmless it reads. */
  readonly tags: boolean;
}

/** Stands for whatever the scan has said of the wording, and adds to that. */
export const UNQUOTED: Finding = { code: "wording-overall", evidence: {} };

/** A relationship is long after this many days, with mail on at least so many of them. */
const LONG = { days: 28, mails: 3 };
/** The probabilities of a request. The sentence model has learnt from more requests than real mail holds, so they run high. */
const ASKED = { possibly: 0.45, likely: 0.75, clearly: 0.9, quotably: 0.995 };
/** Those of a lure, by its wording or a link. */
const LURE = { likely: 0.5, clear: 0.8 };
/** What fraud is after. */
const STAKES: readonly Ask[] = ["pay", "change-bank", "disclose", "switch-channel", "favour", "run-command", "install"];

export class Situation {
  readonly #ownParties: readonly string[];

  constructor(
    readonly facts: Facts,
    readonly subject: string,
    readonly context: ScanContext,
    readonly known: Knowledge,
  ) {
    this.#ownParties = ownPartiesOf(context);
  }

  isOwn(party: string): boolean {
    return this.#ownParties.includes(party);
  }

  get ownParties(): readonly string[] {
    return this.#ownParties;
  }

  /** Who wrote the words: for a service's mail, the customer who gets the answers. */
  get author(): Person {
    const { kind, replyTo, sender } = this.facts;
    return kind === "for-customer" && replyTo ? replyTo : sender;
  }

  get isAuthenticated(): boolean {
    return isAuthenticated(this.context, this.facts.sender.address);
  }

  get failsAuthentication(): boolean {
    return failsAuthentication(this.context, this.facts.sender.address);
  }

  isColleaguesName(name: string): boolean {
    return shownNameKeys(name).some((key) => this.known.bearersOf(key).some(({ party }) => this.isOwn(party)));
  }

  isStranger(person: Person): boolean {
    const { party } = person;
    return !this.isOwn(party) && !isKnown(this.known.ofParty(party)) && !this.known.isVouchedFor(person);
  }

  /** One harmless message must not make the next minute's lure look familiar, so mail counts from the next day. */
  isAcquaintance(person: Person): boolean {
    const { party, address } = person;
    return (
      this.isOwn(party) ||
      isFamiliar(this.known.ofParty(party), this.known.today) ||
      this.known.isVouchedFor(person) ||
      this.known.wasKnownEarlier(address)
    );
  }

  /** Worth posing as. Anyone who has once sent a notice is not, and shares a name with many. */
  isPartner(party: string): boolean {
    const { known } = this;
    return (
      this.isOwn(party) ||
      known.ofParty(party).to.length > 0 ||
      known.accountCountOf(party) > 0 ||
      known.tookPart(party)
    );
  }

  /** Whether it names an account or asks for what only fraud by a false name is after. */
  get hasHighStakes(): boolean {
    return this.facts.accounts.some(({ quoted }) => !quoted) || this.asks("change-bank");
  }

  get readsAsLure(): boolean {
    return this.facts.wording > LURE.clear;
  }

  get isForward(): boolean {
    return /^(?:fwd?|wg|tr|rv|enc|i|pd|doorst|転送|转发) ?[:：]/i.test(this.subject);
  }

  #likeliest(kinds: readonly Ask[]): number {
    return Math.max(...kinds.map((kind) => this.facts.asks[kind]?.probability ?? 0));
  }

  asks(...kinds: readonly Ask[]): boolean {
    return this.#likeliest(kinds) >= (this.readsAsLure ? ASKED.possibly : ASKED.likely);
  }

  /** A higher bar, for where nothing but the request is amiss. Wording like a lure's makes up for some doubt. */
  clearlyAsks(...kinds: readonly Ask[]): boolean {
    return this.#likeliest(kinds) >= (this.readsAsLure ? ASKED.likely : ASKED.clearly);
  }

  /** In a lure, many a sentence passes for a request that it does not make. */
  isQuotable(kind: Ask): boolean {
    return !this.readsAsLure || this.#likeliest([kind]) >= ASKED.quotably;
  }

  /** A bill that merely gives its account reads much like a change of bank. */
  get announcesBankChange(): boolean {
    return this.#likeliest(["change-bank"]) >= ASKED.clearly;
  }

  /** A lower bar, for where something else is already amiss. */
  mayAsk(...kinds: readonly Ask[]): boolean {
    return this.#likeliest(kinds) >= ASKED.possibly;
  }

  /** The riskiest link to a place that neither this sender nor anyone else has shown the site. */
  get newLink(): Facts["links"][number] | undefined {
    const { party } = this.facts.sender;
    return this.facts.links.find(
      ({ place }) => !this.known.isUsual(party, "links", place) && !this.known.isFamiliar(place),
    );
  }

  /** Whether believing the message could cost the reader money, secrets or an account. */
  get hasStakes(): boolean {
    const { accounts, steps, wording } = this.facts;
    const leadsAway = this.newLink !== undefined && (this.asks("sign-in") || this.newLink.risk > LURE.likely);
    return (
      this.asks(...STAKES) ||
      accounts.some(({ quoted }) => !quoted) ||
      steps.length > 0 ||
      leadsAway ||
      wording > LURE.likely
    );
  }
}

export const ownPartiesOf = ({ ownDomains = [] }: ScanContext): string[] =>
  ownDomains.map((domain) => siteOf(domain).domain);

export function isFamiliar({ from, to }: Dealings, today: number): boolean {
  return to.length > 0 || (from[0] ?? today) < today;
}

export function isLong({ from }: Dealings, today: number): boolean {
  return from.length >= LONG.mails && today - (from[0] ?? today) >= LONG.days;
}
