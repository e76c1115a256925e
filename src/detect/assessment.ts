// What the detector concludes. Plain data without words, so that it can be stored and told in any language.
import type { Link } from "../mail/message.js";
import type { Lure } from "./lure.js";
import type { Reason } from "./reason.js";

/** The lure chooses the advice; "caution" serves when there is none, and "none" is for mail without a reason. */
export type ActionCode = Lure | "confirm-bank" | "send-nothing" | "take-no-step" | "caution" | "not-scanned" | "none";

export interface JudgedLink extends Link {
  readonly risk: number;
}

export interface WeighedSentence {
  readonly text: string;
  readonly weight: number;
}

export interface Assessment {
  /** From 0 to 1. */
  readonly risk: number;
  readonly lure: Lure | null;
  /** Up to three contributions that raised the risk: those from the site's history, then the weightiest. */
  readonly reasons: readonly Reason[];
  /** Everything that moved the risk, up or down, weightiest first. */
  readonly contributions: readonly Reason[];
  /** The passages of the subject and text that weighed most, as they stand there. */
  readonly sentences: readonly WeighedSentence[];
  readonly action: ActionCode;
  readonly links: readonly JudgedLink[];
}

export interface UrlAssessment {
  readonly url: string;
  readonly target: string;
  readonly risk: number;
  /** On one of the administrator's block lists. */
  readonly blocked: boolean;
  readonly reasons: readonly Reason[];
  readonly contributions: readonly Reason[];
}

/** A scan that fails is not a clean scan. */
export function notScanned(cause: string): Assessment {
  const reasons: Reason[] = [{ code: "not-scanned", evidence: { cause }, weight: 0 }];
  return { risk: 1, lure: null, reasons, contributions: reasons, sentences: [], action: "not-scanned", links: [] };
}
