// Decides what happens to a message for each recipient, and says which rule decided. It does no I/O.
import { riskAsRead } from "../detect/as-read.js";
import type { Authentication } from "../detect/context.js";
import { verdictOf } from "../detect/verdict.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import { isInexcusable } from "./inexcusable.js";
import type { Authority, ListEntry } from "./list-entry.js";
import { blockedAmong, decidingEntry, isAuthentic } from "./lists.js";
import { ACTIONS, type Action, type Outcome } from "./outcome.js";
import type { RecipientRules, Rules } from "./rules.js";
import { type SettingValues, thresholdsIn } from "./settings.js";
import { type AssessmentOutline, isLike, type ReleasedSender } from "./similar-mail.js";
import { demandedAmong } from "./site-rule.js";

export interface ScannedMail {
  readonly envelope: Envelope;
  readonly scan: { readonly from: Mailbox; readonly assessment: AssessmentOutline };
  readonly authentication?: Authentication | undefined;
}

type Decision = Omit<Outcome, "recipient" | "mailbox">;

/** Doubtful mail, which its recipient may let in. */
export function isDoubtful(
  { risk, contributions }: Pick<AssessmentOutline, "risk" | "contributions">,
  settings: SettingValues,
): boolean {
  return risk < settings.userReleaseBelow && !contributions.some(isInexcusable);
}

/** One outcome for each recipient, in their order. */
export function decide(rules: Rules, { envelope, scan, authentication }: ScannedMail): Outcome[] {
  const arrival = { envelope, from: scan.from, authentication };
  const listed = rules.sources.lists.matching(arrival);
  const released = (isAuthentic(arrival) && rules.sources.released.get(scan.from.address)) || [];
  const alike = released.filter((earlier) => isLike(scan.assessment, earlier));
  const linked = rules.sources.lists.linkedBy(scan.assessment.links);
  const demanded = demandedAmong(scan.assessment.contributions);
  return envelope.recipients.map((recipient) => {
    const own = rules.for(recipient);
    const entry = decidingEntry(listed, own.scopes);
    const decision =
      byLists(entry, blockedAmong(linked, own.scopes)) ?? atLeast(demanded, judged(scan.assessment, own, entry, alike));
    return { recipient, mailbox: own.mailbox, ...softened(decision, own) };
  });
}

/** What holds whatever the risk. */
function byLists(entry: ListEntry | undefined, [blockedHost]: readonly string[]): Decision | undefined {
  if (entry?.list === "simulation") return { verdict: "clean", action: "deliver", rule: "simulation" };
  const held = { verdict: "phishing", action: "quarantine" } as const;
  if (entry?.list === "block") return { ...held, rule: "blocked" };
  return blockedHost === undefined ? undefined : { ...held, rule: "blocked-link", blockedHost };
}

function judged(
  assessment: AssessmentOutline,
  { settings, scopes }: RecipientRules,
  allowing: ListEntry | undefined,
  alike: readonly ReleasedSender[],
): Decision {
  const { risk, contributions } = assessment;
  // What a user may not release, they may not let through beforehand either.
  const excuses = ({ authority }: { authority: Authority }): boolean =>
    authority === "administrator" ? !contributions.some(isInexcusable) : isDoubtful(assessment, settings);

  const verdict = verdictOf(risk, thresholdsIn(settings));
  if (verdict === "clean") return { verdict, action: "deliver", rule: "threshold" };
  if (allowing && excuses(allowing)) return { verdict: "clean", action: "deliver", rule: "allowed" };
  // It may be legitimate, so it is neither refused nor passed on unread, whatever the band's action.
  if (assessment.reasons[0]?.code === "not-scanned") return { verdict, action: "quarantine", rule: "not-scanned" };
  if (alike.some((earlier) => scopes.includes(earlier.scope) && excuses(earlier))) {
    return { verdict: "clean", action: "deliver", rule: "released-before" };
  }
  const action = settings[`actions.${verdict}`];
  const asRead = verdictOf(riskAsRead(assessment), thresholdsIn(settings));
  // A file that could not be read is enough to tag, never to hold.
  if (asRead !== verdict && (action === "quarantine" || action === "reject")) {
    return {
      verdict: "suspicious",
      action: asRead === "clean" ? "tag" : settings["actions.suspicious"],
      rule: "threshold",
    };
  }
  return { verdict, action, rule: "threshold" };
}

/** The site's own rules only ever make an action stricter. */
function atLeast(demanded: Action, decision: Decision): Decision {
  if (ACTIONS.indexOf(demanded) <= ACTIONS.indexOf(decision.action)) return decision;
  return {
    verdict: decision.verdict === "clean" ? "suspicious" : decision.verdict,
    action: demanded,
    rule: "site-rule",
  };
}

function softened(decision: Decision, { settings, exempt, role, passedOn }: RecipientRules): Decision {
  const { action } = decision;
  if (action === "deliver") return decision;
  if (exempt) return { ...decision, action: "deliver", rule: "exempt" };
  if (role || (passedOn && (action === "tag" || action === "rewrite"))) {
    return { ...decision, action: "deliver", rule: "headers-only" };
  }
  if (!settings.monitorOnly) return decision;
  return { ...decision, action: "deliver", rule: "monitor", enforced: { action, rule: decision.rule } };
}
