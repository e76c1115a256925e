// Holds a scanned message against the site's history. Fraud that is aimed at one firm reads like honest mail, so an
// objection does not merely add to the risk: it lifts it to where the message is tagged. One alone never has it held.
import type { ActionCode, Assessment } from "../assessment.js";
import { merged, probability, reasonsAmong } from "../fusion.js";
import type { Lure } from "../lure.js";
import type { Reason, ReasonCode } from "../reason.js";
import { DEFAULT_THRESHOLDS } from "../verdict.js";
import { changeObjections } from "./changes.js";
import { impostorObjections } from "./impostors.js";
import { outgoingObjections } from "./outgoing.js";
import { requestObjections } from "./requests.js";
import { type Objection, type Situation, UNQUOTED } from "./situation.js";
import { misplacedCodes, standingReason } from "./trust.js";

const MAX_REASONS = 3;
/** A double cannot tell a larger one from certainty. */
const MAX_LOG_ODDS = 36;
const logOddsOf = (risk: number): number => Math.min(MAX_LOG_ODDS, Math.log(risk / (1 - risk)));

const HELD = logOddsOf(DEFAULT_THRESHOLDS.phishing);
const TAGGED = (logOddsOf(DEFAULT_THRESHOLDS.suspicious) + HELD) / 2;
const BELOW_HELD = HELD - 0.2;

const ADVICE: Partial<Record<ReasonCode, readonly [Lure, ActionCode]>> = {
  "changed-bank-details": ["payment", "confirm-bank"],
  "announces-bank-change": ["payment", "confirm-bank"],
  "unknown-bank-account": ["payment", "confirm-bank"],
  "new-kind-of-link": ["credential", "credential"],
  "stranger-asks-for-secrets": ["credential", "send-nothing"],
  "wording-request": ["malware", "take-no-step"],
  "asks-to-run-command": ["malware", "take-no-step"],
  "asks-for-remote-control": ["malware", "take-no-step"],
  "asks-for-device-code": ["credential", "take-no-step"],
  "asks-for-app-consent": ["credential", "take-no-step"],
};

export function objectionsTo(at: Situation): Objection[] {
  if (at.context.outgoingTo) return [...outgoingObjections(at)];
  return [...impostorObjections(at), ...changeObjections(at), ...requestObjections(at)];
}

export function reassess(assessment: Assessment, objections: readonly Objection[], at: Situation): Assessment {
  const misplaced = misplacedCodes(at);
  const kept = assessment.contributions.filter(({ code }) => !misplaced.includes(code));
  const standing = at.context.outgoingTo ? undefined : standingReason(at, kept, objections.length > 0);
  if (!standing && objections.length === 0 && kept.length === assessment.contributions.length) return assessment;

  const before = logOddsOf(assessment.risk) - sumOf(assessment.contributions) + sumOf(kept) + (standing?.weight ?? 0);
  const ofWording = kept.find(({ code }) => code.startsWith("wording-")) ?? UNQUOTED;
  const worded = objections.map((each) => (each.finding === UNQUOTED ? { ...each, finding: ofWording } : each));
  const added = weighed(worded, before);
  const risk = probability(before + sumOf(added));
  const contributions = merged([...kept, ...added, ...(standing ? [standing] : [])]);
  // What the reader can check for themselves comes first, whatever it weighs.
  const decisive = added.filter((_, index) => objections[index]?.tags && objections[index].finding !== UNQUOTED);
  const others = reasonsAmong(contributions, risk).filter(({ code }) => !decisive.some((each) => each.code === code));
  const reasons = [...decisive, ...others].slice(0, MAX_REASONS);
  return { ...assessment, risk, reasons, contributions, ...adviceFor(assessment, decisive, reasons) };
}

const sumOf = (reasons: readonly { weight: number }[]): number => reasons.reduce((sum, { weight }) => sum + weight, 0);

/** The objections share what they add, so the contributions still sum to the risk. */
function weighed(objections: readonly Objection[], before: number): Reason[] {
  const asked = sumOf(objections);
  const tagging = objections.filter(({ tags }) => tags);
  const least = tagging.length > 0 ? Math.max(TAGGED, before + asked) : before + asked;
  const isSure =
    before >= HELD || (tagging.length > 1 && tagging.some(({ finding }) => finding.code.startsWith("imitates-")));
  const most = isSure ? least : Math.max(BELOW_HELD, (before + HELD) / 2);
  const total = Math.min(least, most) - before;
  return objections.map(({ finding, weight }) => ({ ...finding, weight: (total * weight) / asked }));
}

function adviceFor(
  scanned: Assessment,
  decisive: readonly Reason[],
  reasons: readonly Reason[],
): Pick<Assessment, "lure" | "action"> {
  if (reasons.length === 0) return { lure: null, action: "none" };
  const [lure, action] = decisive.map(({ code }) => ADVICE[code]).find(Boolean) ?? [];
  if (lure && action) return { lure, action };
  if (decisive.some(({ code }) => code !== "stranger-through-service"))
    return { lure: "impersonation", action: "impersonation" };
  return { lure: scanned.lure, action: scanned.action === "none" ? "caution" : scanned.action };
}
