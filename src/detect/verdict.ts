// Turns a risk into a verdict.
import { CONSTANTS } from "./constants.js";

/** From the mildest. */
export const VERDICTS = ["clean", "suspicious", "phishing"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The lowest risk of each band. */
export interface Thresholds {
  readonly suspicious: number;
  readonly phishing: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = CONSTANTS.thresholds;

export function verdictOf(risk: number, thresholds: Thresholds = DEFAULT_THRESHOLDS): Verdict {
  if (risk >= thresholds.phishing) return "phishing";
  return risk >= thresholds.suspicious ? "suspicious" : "clean";
}
