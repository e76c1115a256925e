// The one source of the words that headers, banners, reports, pages, the API and the CLI show about a message.
// Every text is a single line, whatever the evidence holds.
import type { ActionCode } from "../detect/assessment.js";
import type { Lure } from "../detect/lure.js";
import type { Finding } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";
import { cleanEvidence, defang } from "./evidence.js";
import { de } from "./languages/de.js";
import { en } from "./languages/en.js";
import { es } from "./languages/es.js";
import { fr } from "./languages/fr.js";
import { pt } from "./languages/pt.js";
import { REASONS } from "./reasons.js";
import type { BannerWords, Language, RiskyVerdict, Words } from "./words.js";

const WORDS: Readonly<Record<Language, Words>> = { en, de, fr, es, pt };

export function reasonText(finding: Finding, language: Language): string {
  return sentence(finding, language, cleanEvidence);
}

/** For banners and report mails, where a client would make a live link of the very host that we warn of. */
export function defangedReasonText(finding: Finding, language: Language): string {
  return sentence(finding, language, (key, value) => defang(cleanEvidence(key, value)));
}

export function actionText(code: ActionCode, language: Language): string {
  return WORDS[language].actions[code];
}

export function lureName(lure: Lure, language: Language): string {
  return WORDS[language].lures[lure];
}

export function verdictName(verdict: Verdict | "not-scanned", language: Language): string {
  return WORDS[language].verdicts[verdict];
}

/** With its brackets, such as `[Suspicious]`. */
export function subjectTag(verdict: RiskyVerdict, language: Language): string {
  return WORDS[language].subjectTags[verdict];
}

export function bannerWords(language: Language): BannerWords {
  return WORDS[language].banner;
}

function sentence(finding: Finding, language: Language, show: (key: string, value: string) => string): string {
  const text = finding.code === "site-rule" && finding.evidence[language];
  const given = text ? { ...finding.evidence, text } : finding.evidence;
  const evidence = Object.entries(given).map(([key, value]) => [key, show(key, value)]);
  // TypeScript cannot see that a finding's code and its evidence belong together.
  const write = REASONS[language][finding.code] as (evidence: unknown) => string;
  return write(Object.fromEntries(evidence));
}
