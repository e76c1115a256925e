// The reason codes about the sender's address and name, with the evidence that each names.

export interface SenderEvidence {
  "sender-claims-brand": { brand: string; domain: string };
  /** The subject or text poses as a brand, while neither the sender nor the links are that brand's. */
  "text-claims-brand": { brand: string; domain: string };
  "lookalike-sender": { domain: string; brand: string };
  /** The display name is an organisation's, and the address has nothing to do with that name. */
  "sender-name-mismatch": { name: string; domain: string };
  "reply-elsewhere": { address: string };
  /** The text asks for an answer at a free mailbox that is not the sender's. */
  "contact-elsewhere": { address: string };
  "free-mail-sender": { address: string };
  /** The sender's address resembles the throwaway ones of phishing mail. */
  "odd-sender": { address: string };
  /** The sender's address is missing or cannot exist. */
  "broken-sender": { sender: string };
  "established-sender": { domain: string };
}
