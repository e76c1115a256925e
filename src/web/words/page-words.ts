// The words of the users' pages in each language of the catalogue, and the choice of one for a browser.
import { LANGUAGES, type Language } from "../../catalogue/words.js";
import { de } from "./de.js";
import { en } from "./en.js";
import { es } from "./es.js";
import { fr } from "./fr.js";
import { pt } from "./pt.js";

export type PageWords = typeof en;

export const PAGE_WORDS: Readonly<Record<Language, PageWords>> = { en, de, fr, es, pt };

export const LANGUAGE_NAMES: Readonly<Record<Language, string>> = {
  en: "English",
  de: "Deutsch",
  fr: "Français",
  es: "Español",
  pt: "Português",
};

/** The first of our languages in an Accept-Language header; browsers list theirs in order of preference. */
export function acceptedLanguage(header = ""): Language | undefined {
  const asked = header.split(",").map((range) => range.trim().split(/[-;]/)[0]?.toLowerCase());
  return asked.map((code) => LANGUAGES.find((language) => language === code)).find(Boolean);
}
