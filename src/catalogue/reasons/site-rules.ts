// The reason of one of the site's own rules: its author's sentence, and whose words those are.
import type { SiteRuleEvidence } from "../../detect/evidence/site-rules.js";
import type { Sentences } from "../words.js";

export const siteRules: Sentences<SiteRuleEvidence> = {
  en: { "site-rule": (e) => `${e.text} (Internal rule: ${e.rule})` },
  de: { "site-rule": (e) => `${e.text} (Interne Regel: ${e.rule})` },
  fr: { "site-rule": (e) => `${e.text} (Règle interne : ${e.rule})` },
  es: { "site-rule": (e) => `${e.text} (Regla interna: ${e.rule})` },
  pt: { "site-rule": (e) => `${e.text} (Regra interna: ${e.rule})` },
};
