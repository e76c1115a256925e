// The reason codes for mail that does not fit the site's history, with the evidence that each names.

type OfDomains = { domain: string; original: string };
type OfAddress = { address: string };
type OfStep = { what: string };

export interface HistoryEvidence {
  "imitates-correspondent": OfDomains;
  /** The same, in answer to a thread in which the real domain took part. */
  "imitates-in-thread": OfDomains;
  "imitates-own-domain": OfDomains;
  /** From the site's own domain, by way of the outside, with neither SPF nor DKIM behind it. */
  "own-domain-unproven": OfAddress;
  "borrowed-name": { name: string; address: string; usual: string };
  "colleague-name": { name: string; address: string };
  "changed-bank-details": { firm: string; ending: string };
  /** The wording asks to pay elsewhere, and the history has no earlier account to compare with. */
  "announces-bank-change": { quote: string };
  /** In outgoing mail. */
  "unknown-bank-account": { ending: string };
  "new-reply-address": OfAddress;
  "lost-authentication": OfAddress;
  "new-kind-of-link": { address: string; host: string };
  "invented-quotation": { name: string };
  "stranger-through-service": { service: string; name: string };
  "stranger-asks-for-secrets": { quote: string };
  "asks-to-run-command": OfStep;
  "asks-for-device-code": OfStep;
  "asks-for-app-consent": OfStep;
  "asks-for-remote-control": OfStep;
  /** Lowers the risk. */
  "answers-our-mail": OfAddress;
}
