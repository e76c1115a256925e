// Says in an assessment that a file was not read, whatever the verdict. That can lift a message to where it is
// tagged, and never further: size or a password is no evidence of phishing.
import { logOdds } from "../detect/as-read.js";
import type { Assessment } from "../detect/assessment.js";
import type { Reason } from "../detect/reason.js";
import { DEFAULT_THRESHOLDS } from "../detect/verdict.js";
import type { Unread } from "../plugins/findings.js";

const TAGGED_RISK = DEFAULT_THRESHOLDS.suspicious + 0.05;
const MAX_OTHER_REASONS = 2;

export function withUnread(assessment: Assessment, unread: Unread | undefined): Assessment {
  if (!unread) return assessment;
  const { filename, cause, warns } = unread;
  const lifts = warns && assessment.risk < TAGGED_RISK;
  const weight = lifts ? logOdds(TAGGED_RISK) - logOdds(assessment.risk) : 0;
  const reason: Reason = { code: "attachment-not-read", evidence: { filename, cause }, weight };
  const among = (others: readonly Reason[]): Reason[] => [...others, reason].sort((a, b) => b.weight - a.weight);
  return {
    ...assessment,
    risk: lifts ? TAGGED_RISK : assessment.risk,
    reasons: among(assessment.reasons.slice(0, MAX_OTHER_REASONS)),
    contributions: among(assessment.contributions),
    action: lifts && assessment.action === "none" ? "caution" : assessment.action,
  };
}
