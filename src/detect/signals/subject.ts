// Signals from the tricks of a mass mailer's subject line, which the wording model is not shown.
import { holdsAddress } from "../../mail/addresses-in-text.js";
import { headerValue } from "../../mail/header-block.js";
import { type Case, type Signal, suspicion } from "./signal.js";

const MAX_SUBJECT_LENGTH = 200;
const REPLY_MARK = /^(?:re|aw)\s*:/i;

export function* subjectSignals({ message, wording }: Case): Generator<Signal> {
  const value = suspicion(wording);
  if (value === 0) return;
  const subject = message.subject.slice(0, MAX_SUBJECT_LENGTH);
  // RFC 5322 3.6.4: a reply names the message that it answers.
  if (REPLY_MARK.test(subject) && !["in-reply-to", "references"].some((name) => headerValue(message.headers, name))) {
    yield { name: "false-reply", value, finding: { code: "false-reply", evidence: { subject } } };
  }
  if (holdsAddress(subject))
    yield { name: "subject-address", value, finding: { code: "odd-subject", evidence: { subject } } };
}
