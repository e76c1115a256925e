// Turns a risk into a verdict.

export type Verdict = "clean" | "suspicious" | "phishing";

/** The lowest risk of each band. */
export interface Thresholds {
  readonly suspicious: number;
  readonly phishing: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { suspicious: 0.5, phishing: 0.9 };

export function verdictOf(risk: number, thresholds: Thresholds = DEFAULT_THRESHOLDS): Verdict {
  if (risk >= thresholds.phishing) return "phishing";
  return risk >= thresholds.suspicious ? "suspicious" : "clean";
}
