// What reports, summaries and alerts say, in each language. Arguments come ready to be shown.
import type { Language } from "../../catalogue/words.js";
import { de } from "./languages/de.js";
import { en } from "./languages/en.js";
import { es } from "./languages/es.js";
import { fr } from "./languages/fr.js";
import { pt } from "./languages/pt.js";

export type LetterWords = typeof en;

export const LETTER_WORDS: Readonly<Record<Language, LetterWords>> = { en, de, fr, es, pt };
