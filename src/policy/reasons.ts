// The reasons that one recipient is shown: the detector's, after the block list's where that decided.
import type { Reason } from "../detect/reason.js";
import type { Mailbox } from "../mail/message.js";
import type { ScannedMail } from "./decide.js";
import type { Outcome } from "./outcome.js";

export function blockedSender({ address }: Mailbox): Reason {
  return { code: "blocked-sender", evidence: { address }, weight: 0 };
}

export function blockedLink(host: string): Reason {
  return { code: "blocked-link", evidence: { host, list: "" }, weight: 0 };
}

export function ledBy(first: Reason, reasons: readonly Reason[]): Reason[] {
  return [first, ...reasons.filter(({ code }) => code !== first.code).slice(0, 2)];
}

export function reasonsFor(
  { from, assessment: { reasons } }: ScannedMail["scan"],
  { rule, blockedHost }: Outcome,
): readonly Reason[] {
  if (rule === "blocked") return ledBy(blockedSender(from), reasons);
  return blockedHost === undefined ? reasons : ledBy(blockedLink(blockedHost), reasons);
}
