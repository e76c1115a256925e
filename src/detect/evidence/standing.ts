// The reason codes about authentication, and what the site knows of the sender, with the evidence that each names.

export interface StandingEvidence {
  "protected-name": { name: string; address: string };
  "first-contact": { address: string };
  /** DMARC failed: the domain's owner says that this mail is not theirs. */
  "forged-sender": { domain: string };
  /** Neither SPF nor DKIM vouches for the sender. */
  "unverified-sender": { domain: string };
  "verified-brand": { brand: string };
  "known-sender": { address: string };
}
