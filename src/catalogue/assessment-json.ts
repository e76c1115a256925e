// Assessments in words, in the JSON shape that `scan --json`, `check-url --json` and the HTTP API share.
import type { Assessment, UrlAssessment, WeighedSentence } from "../detect/assessment.js";
import type { Lure } from "../detect/lure.js";
import type { Reason, ReasonCode } from "../detect/reason.js";
import { type Thresholds, type Verdict, verdictOf } from "../detect/verdict.js";
import { actionText, reasonText } from "./catalogue.js";
import type { Language } from "./words.js";

export interface Telling {
  readonly language: Language;
  readonly thresholds?: Thresholds;
  /** Adds every contribution and, for a message, the weightiest sentences. */
  readonly explain?: boolean;
}

export interface ReasonJson {
  readonly code: ReasonCode;
  readonly text: string;
  readonly weight: number;
}

interface JudgementJson {
  readonly risk: number;
  readonly verdict: Verdict;
  readonly reasons: readonly ReasonJson[];
  readonly contributions?: readonly ReasonJson[];
}

export interface AssessmentJson extends JudgementJson {
  readonly lure: Lure | null;
  readonly action: string;
  readonly links: readonly { url: string; target: string; risk: number; foundIn: string }[];
  readonly sentences?: readonly WeighedSentence[];
}

export interface UrlAssessmentJson extends JudgementJson {
  readonly url: string;
  readonly target: string;
}

/** A held copy brings its own `verdict`, from its recipient's thresholds. */
export function assessmentJson(
  assessment: Assessment,
  { language, thresholds, explain }: Telling,
  verdict: Verdict = verdictOf(assessment.risk, thresholds),
): AssessmentJson {
  // The reasons still tell why a clean message has some risk, but it is no kind of scam and needs no advice.
  const { lure, action } = verdict === "clean" ? ({ lure: null, action: "none" } as const) : assessment;
  return {
    risk: assessment.risk,
    verdict,
    lure,
    reasons: inWords(assessment.reasons, language),
    action: actionText(action, language),
    links: assessment.links.map(({ url, target, risk, foundIn }) => ({ url, target, risk, foundIn })),
    ...(explain && { contributions: inWords(assessment.contributions, language), sentences: assessment.sentences }),
  };
}

export function urlAssessmentJson(assessment: UrlAssessment, telling: Telling): UrlAssessmentJson {
  const { language, thresholds, explain } = telling;
  // Once the exact contributions have been worked out, the reasons carry the same weights.
  const explained = explain && { contributions: inWords(assessment.contributions, language) };
  const verdict = verdictOf(assessment.risk, thresholds);
  return {
    url: assessment.url,
    target: assessment.target,
    risk: assessment.risk,
    verdict,
    reasons: verdict === "clean" ? [] : inWords(assessment.reasons, language),
    ...explained,
  };
}

export function inWords(reasons: readonly Reason[], language: Language): ReasonJson[] {
  return reasons.map((reason) => ({ code: reason.code, text: reasonText(reason, language), weight: reason.weight }));
}
