// Says which of the log's keys a term of a search can mean.
import { normaliseAddress } from "../mail/address.js";
import {
  fileNameKey,
  hashKey,
  hostsUnder,
  type KeyMatch,
  lureKey,
  mailboxesUnder,
  mailboxKey,
  nameKey,
  senderKey,
  sendersUnder,
} from "./log-keys.js";
import { type Term, typedHost } from "./search-terms.js";

/** The mailboxes that a typed address stands for; none if it is no address of the site's. */
export type MailboxesOf = (address: string) => readonly string[];

interface Reader {
  /** Set for a user, who may not search for who else got a message. */
  readonly mailboxes?: readonly string[] | undefined;
  readonly mailboxesOf?: MailboxesOf | undefined;
}

export function keysMeantBy({ field, text }: Term, { mailboxes, mailboxesOf }: Reader): KeyMatch[] {
  const address = normaliseAddress(text);
  const domain = typedHost(text);
  const from = [domain ? sendersUnder(domain) : senderKey(address)];
  const named = [address, ...(mailboxesOf?.(address) ?? [])].filter((mailbox) => mailboxes?.includes(mailbox) ?? true);
  const to = domain && !mailboxes ? [mailboxesUnder(domain)] : named.map(mailboxKey);
  const link = domain ? [hostsUnder(domain)] : [];
  const hash = /^[0-9a-f]{64}$/i.test(text) ? [hashKey(text)] : [];
  // A name without an ending is more likely a word of a subject, which the search through the text finds too.
  const file = text.includes(".") ? [fileNameKey(text), ...hash] : hash;
  const word = [nameKey(text), ...from, ...to, ...(text.startsWith("@") ? [] : link), ...file];
  return { word, phrase: [], from, to, link, file, lure: [lureKey(text)] }[field];
}
