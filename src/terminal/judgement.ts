// A judged message or address as a person reads it on a terminal: one line if it is clean, the reasons if it is not.

import type { AssessmentJson, ReasonJson, UrlAssessmentJson } from "../catalogue/assessment-json.js";
import { bannerWords, lureName, verdictName } from "../catalogue/catalogue.js";
import type { Language } from "../catalogue/words.js";
import type { WeighedSentence } from "../detect/assessment.js";
import { riskText } from "../detect/verdict.js";
import type { Scan } from "../scan/scanner.js";
import { bar, inVerdictColour, safe, styled, wrapped } from "./text.js";

const INDENT = "    ";
const VERDICT_COLUMNS = 11;
const WEIGHT_COLUMNS = 7;
const BAR_COLUMNS = 12;
const MAX_SUBJECT_CHARACTERS = 100;
const MAX_QUOTE_CHARACTERS = 300;

export function messageText(file: string, scan: Scan, told: AssessmentJson, language: Language): string {
  const subject = safe(scan.subject, MAX_SUBJECT_CHARACTERS);
  const unread = scan.assessment.action === "not-scanned";
  const head = headline(told, verdictName(unread ? "not-scanned" : told.verdict, language), safe(file));
  if (unread) return block(head, told.reasons.map(bullet));
  if (told.verdict === "clean" && !told.contributions) return `${`${head}  ${styled("dim", subject)}`.trimEnd()}\n`;

  const sender = `${safe(scan.from.name, MAX_SUBJECT_CHARACTERS)} <${safe(scan.from.address, MAX_QUOTE_CHARACTERS)}>`;
  const lure = told.lure && told.verdict !== "clean" ? `  (${lureName(told.lure, language)})` : "";
  return block(head + lure, [
    styled("dim", `From: ${sender.trim()}`),
    styled("dim", `Subject: ${subject}`),
    ...(told.verdict === "clean" ? [] : told.reasons.map(bullet)),
    ...(told.verdict === "clean" ? [] : [advice(told.action, language)]),
    ...weighed("What moved the risk (+ raises it, in log-odds):", told.contributions),
    ...weighed("The sentences that weighed most:", told.sentences),
  ]);
}

export function urlText(told: UrlAssessmentJson, language: Language): string {
  const head = headline(told, verdictName(told.verdict, language), safe(told.url));
  if (told.verdict === "clean" && !told.contributions) return `${head}\n`;
  return block(head, [
    ...(told.target.includes(told.url) ? [] : [styled("dim", `→ ${safe(told.target)}`)]),
    ...(told.verdict === "clean" ? [] : told.reasons.map(bullet)),
    ...weighed("What moved the risk (+ raises it, in log-odds):", told.contributions),
  ]);
}

function headline({ verdict, risk }: AssessmentJson | UrlAssessmentJson, name: string, what: string): string {
  return `${inVerdictColour(verdict, name.padEnd(VERDICT_COLUMNS))} ${riskText(risk)}  ${what}`;
}

function block(head: string, lines: readonly string[]): string {
  return `${[head, ...lines].join(`\n${INDENT}`)}\n\n`;
}

function bullet(reason: ReasonJson): string {
  return `- ${wrapped(reason.text, INDENT.length + 2)}`;
}

function advice(action: string, language: Language): string {
  const label = bannerWords(language).actionLabel;
  return `${styled("bold", label)} ${wrapped(action, INDENT.length + label.length + 1)}`;
}

function weighed(heading: string, parts: readonly WeighedSentence[] = []): string[] {
  if (parts.length === 0) return [];
  const largest = Math.max(1, ...parts.map(({ weight }) => Math.abs(weight)));
  const rows = parts.map(({ text, weight }) => {
    const drawn = styled(weight < 0 ? "green" : "red", bar(Math.abs(weight) / largest, BAR_COLUMNS));
    const signed = (weight < 0 ? "" : "+") + weight.toFixed(2);
    const words = wrapped(safe(text, MAX_QUOTE_CHARACTERS), INDENT.length + WEIGHT_COLUMNS + BAR_COLUMNS + 2);
    return `${signed.padStart(WEIGHT_COLUMNS)} ${drawn} ${words}`;
  });
  return [styled("bold", heading), ...rows];
}
