// Signals from the tricks of a mass mailer's subject line, which the wording model is not shown.
import { holdsAddress } from "../../mail/addresses-in-text.js";
import { headerValue } from "../../mail/header-block.js";
import { type Case, type Signal, suspicion } from "./signal.js";

const MAX_SUBJECT_LENGTH = 200;
const REPLY_MARK = /^(?:re|aw)\s*:/i;
const LONG_WORD = /[A-Za-z\d]{9,}/g;
/** Capitals or digits amid small letters, again and again. Order numbers have no small letters, and names few capitals. */
const LEAST_BREAKS = 3;
const BREAK = /[a-z][A-Z\d]|[A-Z]{2}[a-z]|\d[a-z]/g;

/** Such a word makes each copy differ from the last. A run of syllables, as in getUserByName, is none. */
function isRandom(word: string): boolean {
  const inSyllables = word.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}/g)?.join("").length ?? 0;
  return /[A-Z]/.test(word) && (word.match(BREAK)?.length ?? 0) >= LEAST_BREAKS && inSyllables < 0.6 * word.length;
}

export function* subjectSignals({ message, wording }: Case): Generator<Signal> {
  const value = suspicion(wording);
  if (value === 0) return;
  const subject = message.subject.slice(0, MAX_SUBJECT_LENGTH);
  // RFC 5322 3.6.4: a reply names the message that it answers.
  if (REPLY_MARK.test(subject) && !["in-reply-to", "references"].some((name) => headerValue(message.headers, name))) {
    yield { name: "false-reply", value, finding: { code: "false-reply", evidence: { subject } } };
  }
  const finding = { code: "odd-subject", evidence: { subject } } as const;
  // A sharing service names its customer, who also gets the answers.
  const rest = message.replyTo.reduce((text, { address }) => text.replace(address, ""), subject.toLowerCase());
  if (holdsAddress(rest)) yield { name: "subject-address", value, finding };
  if (subject.match(LONG_WORD)?.some(isRandom)) yield { name: "random-letters", value, finding };
}
