// What the site's history says about one message. It has all been looked up before, so asking does no I/O.
// Days are counted from 1970, in UTC.

export interface Dealings {
  /** The days on which clean, authenticated mail came from them: the first, and the latest few. */
  readonly from: readonly number[];
  /** The days on which the site wrote to them. */
  readonly to: readonly number[];
  /** False if their stored mail was learnt only because the site had answered it. */
  readonly authenticates: boolean;
}

export interface Knowledge {
  readonly today: number;
  /** Of the whole site, which tell how much an empty record means. */
  readonly site: Dealings;
  ofAddress(address: string): Dealings;
  ofParty(party: string): Dealings;
  /** Whether an administrator has vouched for the party, or for this one address. */
  isVouchedFor(person: { party: string; address: string }): boolean;
  /** From before the history recorded how an address became known. */
  wasKnownEarlier(address: string): boolean;
  /** The addresses that have gone by this name, with their parties. */
  bearersOf(nameKey: string): readonly { readonly address: string; readonly party: string }[];
  /** Known domains that may resemble this one. */
  domainsNear(domain: string): readonly string[];
  /** Whether the party has had answers sent there, or has linked there. */
  isUsual(party: string, habit: "replyTo" | "links", place: string): boolean;
  /** Whether the site writes to that domain, or a colleague or a firm that it writes to has linked there. */
  isFamiliar(place: string): boolean;
  habitCountOf(party: string, habit: "replyTo" | "links"): number;
  accountCountOf(party: string): number;
  /** Who has given this account, with the first day. */
  giversOf(accountId: string): ReadonlyMap<string, number>;
  isAccountOf(party: string, accountId: string): boolean;
  /** Of the thread that the message answers: whether the site wrote in it, and whether the party took part. */
  readonly answersOurMail: boolean;
  tookPart(party: string): boolean;
  /** Whether the site itself sent a message with this one's ID and sender. */
  readonly isOurs: boolean;
  /** How far back `wrote` can tell, if outgoing mail is seen at all. */
  readonly daysOfSentMail: number | undefined;
  wrote(sentence: string): boolean;
}

export const isKnown = ({ from, to }: Dealings): boolean => from.length + to.length > 0;
