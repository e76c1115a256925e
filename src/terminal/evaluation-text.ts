// The report of `mailweir evaluate` as a person reads it.
import { riskText } from "../detect/verdict.js";
import type { Evaluation, OperatingPoint, Rate, Suggestion } from "../evaluation/evaluation.js";
import { counted, safe, styled, table } from "./text.js";

export interface Mistake {
  readonly file: string;
  readonly risk: number;
  readonly subject: string;
  readonly reason: string | null;
}

export interface EvaluationReport extends Evaluation {
  readonly notScanned: number;
  readonly warnings: readonly string[];
  readonly worstMisses: readonly Mistake[];
  readonly worstFalseAlarms: readonly Mistake[];
}

export const COLUMNS = ["Threshold", "Phishing caught", "False alarms"];
const MAX_SUBJECT_CHARACTERS = 70;

export function evaluationText(report: EvaluationReport): string {
  const { flagged, held } = report;
  const legitimate = counted(flagged.falseAlarms.of, "legitimate message");
  return [
    `${legitimate} and ${counted(flagged.caught.of, "phishing message")}. In brackets: 95% intervals.\n`,
    ...report.warnings.map((warning) => `${styled("yellow", warning)}\n`),
    table(
      ["As set now", ...COLUMNS],
      [
        ["Flagged or held", ...cells(flagged)],
        ["Held", ...cells(held)],
      ],
    ),
    table(COLUMNS, report.thresholds.map(cells)),
    table(
      ["For false alarms of", ...COLUMNS],
      report.suggestions.map((one) => suggestionCells(one, flagged.falseAlarms.of)),
    ),
    "Set them in the configuration: policy: { thresholds: { suspicious: ..., phishing: ... } }\n",
    ...mistakes("Phishing that was missed, lowest risk first", report.worstMisses),
    ...mistakes("Legitimate mail that was flagged, highest risk first", report.worstFalseAlarms),
  ].join("\n");
}

export function cells({ threshold, caught, falseAlarms }: OperatingPoint): string[] {
  return [String(threshold), rateText(caught, 1), rateText(falseAlarms, 2)];
}

function suggestionCells({ falseAlarmRate, legitimateNeeded, point }: Suggestion, legitimate: number): string[] {
  const aim = `${falseAlarmRate * 100}% or less`;
  if (point) return [aim, ...cells(point)];
  if (legitimate >= legitimateNeeded) return [aim, "none", "no threshold is that strict"];
  return [aim, "unknown", `needs ${counted(legitimateNeeded, "legitimate message")}`];
}

function rateText({ count, of, rate, low, high }: Rate, decimals: number): string {
  const percent = (share: number): string => (share * 100).toFixed(decimals);
  return `${percent(rate).padStart(5)}% (${percent(low)}-${percent(high)}) ${count}/${of}`;
}

function mistakes(heading: string, found: readonly Mistake[]): string[] {
  const lines = found.map(({ file, risk, subject, reason }) => {
    const why = reason ? `        ${reason}\n` : "";
    return `  ${riskText(risk)}  ${safe(file)}  ${styled("dim", safe(subject, MAX_SUBJECT_CHARACTERS))}\n${why}`;
  });
  return found.length > 0 ? [`${styled("bold", heading)}\n${lines.join("")}`] : [];
}
