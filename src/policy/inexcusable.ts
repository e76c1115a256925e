// What trust in a sender does not excuse, as their account can be taken over: no allow entry and no earlier release
// lets it through, and only an administrator releases it.
import type { Reason } from "../detect/reason.js";

/** In log-odds. A saved web page with a frame, or a PDF with a password, weighs less. */
const RISKY_ATTACHMENT_WEIGHT = 3;
/** Mail that was not scanned may hold any of the others. */
const CODES: readonly string[] = [
  "risky-attachment",
  "blocked-link",
  "changed-bank-details",
  "not-scanned",
  "retracted",
];

export function isInexcusable({ code, weight, evidence }: Reason): boolean {
  // Mail that a rule rejects is held where it cannot be refused.
  if (code === "site-rule") return evidence.release !== undefined || evidence.action === "reject";
  return CODES.includes(code) || (code.startsWith("attachment-") && weight >= RISKY_ATTACHMENT_WEIGHT);
}
