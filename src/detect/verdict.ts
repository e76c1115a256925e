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

/** Rounded down, so that a risk just under a threshold is never shown as reaching it. */
export function riskText(risk: number): string {
  return (Math.floor(risk * 100 + 1e-9) / 100).toFixed(2);
}
