// The one table of reason codes. Headers, banners, pages and the API all show these, in words from the catalogue.

export const LURES = [
  "credential",
  "payment",
  "reward",
  "crypto",
  "advance-fee",
  "callback",
  "extortion",
  "impersonation",
  "malware",
] as const;
export type Lure = (typeof LURES)[number];

type OfLink = { host: string };
type OfFile = { filename: string };

/** The evidence that each code names. Every value is text from the message, and untrusted. */
export interface Evidence extends Record<`wording-${Lure}`, { quote: string }> {
  "lookalike-domain": { host: string; brand: string };
  "blocked-link": { host: string; list: string };
  "link-ip-address": OfLink;
  "link-unusual-port": { host: string; port: string };
  "link-shortener": OfLink;
  "link-shared-hosting": OfLink;
  "link-sign-in-words": { host: string; word: string };
  /** The site's name resembles those of phishing sites. */
  "link-odd-name": OfLink;
  "link-odd-ending": { host: string; ending: string };
  "link-odd-path": OfLink;
  /** A name before an @, escapes or other symbols hide where it leads. */
  "link-disguised": OfLink;
  /** The link model doubts it, and no single trait stands out. */
  "risky-link": OfLink;
  "link-unknown-site": OfLink;
  /** The link's text names a brand, and it leads to a site that is not that brand's. */
  "link-text-brand": { brand: string; host: string };
  /** The link's text is one address, and it leads to another. */
  "link-text-address": { shown: string; host: string };
  /** The link leads to a site that has nothing to do with the sender's. */
  "link-not-senders": { host: string; domain: string };

  "sender-claims-brand": { brand: string; domain: string };
  /** The subject or text poses as a brand, while neither the sender nor the links are that brand's. */
  "text-claims-brand": { brand: string; domain: string };
  "lookalike-sender": { domain: string; brand: string };
  /** The display name is an organisation's, and the address has nothing to do with that name. */
  "sender-name-mismatch": { name: string; domain: string };
  "protected-name": { name: string; address: string };
  "reply-elsewhere": { address: string };
  /** The text asks for an answer at a free mailbox that is not the sender's. */
  "contact-elsewhere": { address: string };
  "free-mail-sender": { address: string };
  /** The sender's address resembles the throwaway ones of phishing mail. */
  "odd-sender": { address: string };
  /** The sender's address is missing or cannot exist. */
  "broken-sender": { sender: string };
  "first-contact": { address: string };
  /** DMARC failed: the domain's owner says that this mail is not theirs. */
  "forged-sender": { domain: string };
  /** Neither SPF nor DKIM vouches for the sender. */
  "unverified-sender": { domain: string };

  "callback-number": { number: string };
  "wallet-address": { wallet: string };
  "speaks-of-coins": { word: string };
  /** The subject begins as a reply's does, and no header names a message that it answers. */
  "false-reply": { subject: string };
  /** The subject holds a mail address or a random code. */
  "odd-subject": { subject: string };
  /** Next to no text and no link: whatever the sender wants is in this file. */
  "attachment-only": OfFile;
  "disguised-letters": { word: string };
  "hidden-text": { quote: string };
  /** Next to no text: the message is a picture that links to this host. */
  "picture-only": OfLink;

  "qr-code": OfLink;
  "attachment-sign-in-form": OfFile;
  "attachment-frame": OfFile;
  "attachment-redirect": OfFile;
  "attachment-unpacks": OfFile;
  "risky-attachment": OfFile;
  /** A plugin could not finish reading this attachment within its limits. */
  "attachment-not-read": OfFile;
  /** A user's own plugin, in its own words. */
  plugin: { plugin: string; text: string };
  /** The sender is on a block list of the administrator or the recipient. */
  "blocked-sender": { address: string };
  "not-scanned": { cause: string };

  // These lower the risk. They show among the contributions, and never as a reason.
  "verified-brand": { brand: string };
  "known-sender": { address: string };
  "established-sender": { domain: string };
  "links-to-sender": { domain: string };
  "link-well-known": OfLink;
  "link-ordinary": OfLink;
  "ordinary-wording": Record<string, never>;
}

export type ReasonCode = keyof Evidence;

/** A code with its evidence. */
export type Finding = { [C in ReasonCode]: { readonly code: C; readonly evidence: Readonly<Evidence[C]> } }[ReasonCode];

/** A finding with the log-odds by which it moved the risk. */
export type Reason = Finding & { readonly weight: number };
