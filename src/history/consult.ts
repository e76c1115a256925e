// Holds one scan against records that have been looked up: the final assessment, and what the message would teach.
import { riskAsRead } from "../detect/as-read.js";
import type { Assessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import type { Reason } from "../detect/reason.js";
import { objectionsTo, reassess } from "../detect/targeted/reassess.js";
import { Situation } from "../detect/targeted/situation.js";
import { verdictOf } from "../detect/verdict.js";
import type { Unread } from "../plugins/findings.js";
import { withUnread } from "../scan/unread.js";
import { type Credence, type Lesson, lessonOf } from "./lesson.js";
import type { ReadScan, Recall } from "./recall.js";

export interface Consulted {
  readonly assessment: Assessment;
  readonly credence: Credence;
  /** With another credence if the caller knows better, as when the sender is on a block list. */
  lesson(credence?: Credence): Lesson;
}

/** Mail that is tagged only because a file could not be read still makes its sender known. */
export const isFlagged = (assessment: Assessment): boolean => verdictOf(riskAsRead(assessment)) !== "clean";

/** What an unread file adds depends on the rest of the risk, so it is taken out first and put back last. */
function aroundUnread(scanned: Assessment, adjust: (asRead: Assessment) => Assessment): Assessment {
  const unread = scanned.contributions.find((reason) => reason.code === "attachment-not-read");
  if (!unread) return adjust(scanned);
  const others = (reasons: readonly Reason[]): Reason[] => reasons.filter(({ code }) => code !== unread.code);
  const asRead = {
    ...scanned,
    risk: riskAsRead(scanned),
    reasons: others(scanned.reasons),
    contributions: others(scanned.contributions),
  };
  return withUnread(adjust(asRead), { ...unread.evidence, warns: unread.weight > 0 } as Unread);
}

export function consult(scan: ReadScan, context: ScanContext, known: Recall): Consulted {
  const at = new Situation(scan.facts, scan.subject, context, known);
  const objections = objectionsTo(at);
  const assessment = aroundUnread(scan.assessment, (asRead) => reassess(asRead, objections, at));
  const isDoubtful = objections.length > 0 || at.failsAuthentication;
  const credence = isFlagged(assessment)
    ? "flagged"
    : isDoubtful
      ? "doubtful"
      : at.isAuthenticated
        ? "authenticated"
        : "unchecked";
  return { assessment, credence, lesson: (as = credence) => lessonOf(at, known, scan.messageId, as) };
}
