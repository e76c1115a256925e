// The reason code of the site's own rules, with its evidence.

type Translations = Partial<Record<"en" | "de" | "fr" | "es" | "pt", string>>;

export interface SiteRuleEvidence {
  /** `text` serves where there is no translation. `action` and `release` are what the rule demanded at the time. */
  "site-rule": { rule: string; text: string; action?: string; release?: string } & Translations;
}
