// Decides what happens to a message for each recipient, and says which rule decided. It does no I/O.
import type { Authentication } from "../detect/context.js";
import { verdictOf } from "../detect/verdict.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import type { Authority, ListEntry } from "./list-entry.js";
import { decidingEntry, isAuthentic } from "./lists.js";
import type { Outcome } from "./outcome.js";
import type { RecipientRules, Rules } from "./rules.js";
import type { SettingValues } from "./settings.js";
import { type AssessmentOutline, isLike, type ReleasedSender } from "./similar-mail.js";

export interface ScannedMail {
  readonly envelope: Envelope;
  readonly scan: { readonly from: Mailbox; readonly assessment: AssessmentOutline };
  readonly authentication?: Authentication | undefined;
}

type Decision = Omit<Outcome, "recipient" | "mailbox">;

/** Doubtful mail, which its recipient may let in. Mail that was not scanned has a risk of 1, so it never is. */
export function isDoubtful(
  { risk, reasons }: Pick<AssessmentOutline, "risk" | "reasons">,
  settings: SettingValues,
): boolean {
  return risk < settings.userReleaseBelow && !reasons.some(({ code }) => code === "blocked-link");
}

/** One outcome for each recipient, in their order. */
export function decide(rules: Rules, { envelope, scan, authentication }: ScannedMail): Outcome[] {
  const arrival = { envelope, from: scan.from, authentication };
  const listed = rules.sources.lists.matching(arrival);
  const released = (isAuthentic(arrival) && rules.sources.released.get(scan.from.address)) || [];
  const alike = released.filter((earlier) => isLike(scan.assessment, earlier));
  return envelope.recipients.map((recipient) => {
    const own = rules.for(recipient);
    const { verdict, action, rule } = softened(judged(scan.assessment, own, listed, alike), own);
    return { recipient, mailbox: own.mailbox, verdict, action, rule };
  });
}

function judged(
  assessment: AssessmentOutline,
  own: RecipientRules,
  listed: readonly ListEntry[],
  alike: readonly ReleasedSender[],
): Decision {
  const { settings, scopes } = own;
  const { risk } = assessment;
  // What a user may not release, they may not let through beforehand either.
  const reaches = ({ authority }: { authority: Authority }): boolean =>
    authority === "administrator" || isDoubtful(assessment, settings);

  const entry = decidingEntry(listed, scopes);
  if (entry?.list === "block") return { verdict: "phishing", action: "quarantine", rule: "blocked" };
  const thresholds = { suspicious: settings["thresholds.suspicious"], phishing: settings["thresholds.phishing"] };
  const verdict = verdictOf(risk, thresholds);
  if (verdict === "clean") return { verdict, action: "deliver", rule: "threshold" };
  if (entry && reaches(entry)) return { verdict: "clean", action: "deliver", rule: "allowed" };
  // It may be legitimate, so it is neither refused nor passed on unread, whatever the band's action.
  if (assessment.reasons[0]?.code === "not-scanned") return { verdict, action: "quarantine", rule: "not-scanned" };
  if (alike.some((earlier) => scopes.includes(earlier.scope) && reaches(earlier))) {
    return { verdict: "clean", action: "deliver", rule: "released-before" };
  }
  return { verdict, action: settings[`actions.${verdict}`], rule: "threshold" };
}

function softened(decision: Decision, { settings, exempt, role, passedOn }: RecipientRules): Decision {
  const { verdict, action } = decision;
  if (action === "deliver") return decision;
  if (exempt) return { verdict, action: "deliver", rule: "exempt" };
  if (role || (passedOn && (action === "tag" || action === "rewrite"))) {
    return { verdict, action: "deliver", rule: "headers-only" };
  }
  return settings.monitorOnly ? { verdict, action: "deliver", rule: "monitor" } : decision;
}
