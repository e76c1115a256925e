// The reason codes about what a message says, with the evidence that each names.
import type { Ask } from "../ask.js";
import type { Lure } from "../lure.js";

/** With the file in which it stands, unless that is the message's own text. */
export type Quote = { quote: string; filename?: string };

export interface WordingEvidence extends Record<`wording-${Lure}`, Quote> {
  /** The wording is like phishing, and no sentence shows a lure. This one shows what it asks for. */
  "wording-request": Quote & { ask: Ask };
  /** The same, where no sentence shows that either. */
  "wording-overall": Omit<Quote, "quote">;
  "callback-number": { number: string };
  "wallet-address": { wallet: string };
  "speaks-of-coins": { word: string };
  /** The subject begins as a reply's does, and no header names a message that it answers. */
  "false-reply": { subject: string };
  /** The subject holds a mail address. */
  "odd-subject": { subject: string };
  /** Next to no text and no link: whatever the sender wants is in this file. */
  "attachment-only": { filename: string };
  "disguised-letters": { word: string };
  "hidden-text": { quote: string };
  "ordinary-wording": Record<string, never>;
}
