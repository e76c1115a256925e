// Recognises our banner in quoted text by the catalogue's own sentences, however a client has wrapped and marked
// its lines. What is not those sentences stays, and so does their evidence, unless the message has it elsewhere too.

import { actionText, bannerWords, reasonText } from "../catalogue/catalogue.js";
import { en } from "../catalogue/languages/en.js";
import { REASONS } from "../catalogue/reasons.js";
import { LANGUAGES, type Language } from "../catalogue/words.js";
import { ASKS } from "../detect/ask.js";
import type { ActionCode } from "../detect/assessment.js";
import type { Finding } from "../detect/reason.js";
import { BANNER_RULE } from "./banner.js";

/** Every banner signs with this, so that nearly all mail is done with after one search. */
const PRODUCT = "Mailweir";
/** A banner with three reasons at their longest, quoted several levels deep. */
const MAX_BANNER_CHARS = 2500;
/** A long thread quotes a few. Any beyond this are left in the text. */
const MAX_BANNERS = 20;
/** Each piece of evidence costs a search of the message. Any beyond this stay. */
const MAX_SEARCHES = 60;
const SLOT = "¤";
const EVIDENCE = "(.{1,400}?)";
/** Between two words: a space, or a line end and marks of quotation. */
const GAP = String.raw`[\s>]{1,40}`;

interface Patterns {
  readonly banner: RegExp;
  readonly sentences: readonly RegExp[];
}

let patterns: readonly Patterns[] | undefined;

/** `elsewhere` gives the rest of what is judged: subject, sender, links. */
export function withoutBanners(text: string, elsewhere: () => string): string {
  if (!text.includes(PRODUCT)) return text;
  patterns ??= LANGUAGES.map(patternsOf);
  let banners = 0;
  let searches = 0;
  return patterns.reduce((current, { banner, sentences }) => {
    let outside: string | undefined;
    const isRepeated = (evidence: string): boolean => {
      outside ??= oneSpaced(`${current.replace(banner, "")}\n${elsewhere()}`);
      return searches++ < MAX_SEARCHES && outside.includes(evidence.replace(/\[([.:])\]|…/g, "$1"));
    };
    const keepEvidence = (_sentence: string, ...groups: unknown[]): string =>
      ` ${(groups.slice(0, -2) as string[]).filter((evidence) => !isRepeated(evidence)).join(" ")} `;
    return current.replace(banner, (whole: string, middle: string) => {
      if (banners++ >= MAX_BANNERS) return whole;
      return oneSpaced(sentences.reduce((rest, sentence) => rest.replace(sentence, keepEvidence), oneSpaced(middle)));
    });
  }, text);
}

function patternsOf(language: Language): Patterns {
  const { heading, reasonLabel, actionLabel, signature } = bannerWords(language);
  const anyHeading = Object.values(heading).map(wordsPattern).join("|");
  // The middle ends at the next heading, so that a text full of headings is still read only once.
  const middle = `((?:(?!${anyHeading})[^]){0,${MAX_BANNER_CHARS}}?)`;
  const banner = `(?:${BANNER_RULE}${GAP})?(?:${anyHeading})${middle}${wordsPattern(signature)}(?:${GAP}${BANNER_RULE})?`;
  const actions = Object.keys(en.actions).map((code) => actionText(code as ActionCode, language));
  const sentences = [...reasonTemplates(language), ...actions, reasonLabel, actionLabel].map((template) =>
    template.split(SLOT).filter(Boolean).map(wordsPattern).join(EVIDENCE),
  );
  // Many sentences begin alike. Of those that fit, the one with the most fixed words is the right one.
  sentences.sort((a, b) => b.length - a.length);
  return { banner: new RegExp(banner, "g"), sentences: sentences.map((sentence) => new RegExp(sentence, "g")) };
}

/** Every reason with a mark in place of its evidence. The English sentence tells which evidence a code has. */
function reasonTemplates(language: Language): string[] {
  const templates = Object.entries(REASONS.en).flatMap(([code, write]) => {
    const evidence: Record<string, string> = {};
    write(new Proxy(evidence, { get: (seen, key: string) => (seen[key] = SLOT) }) as never);
    // An ask is put into words of ours, and a reason about the wording may or may not name a file.
    const asked = "ask" in evidence ? ASKS.map((ask) => ({ ...evidence, ask })) : [evidence];
    const unnamed = code.startsWith("wording-") ? asked.map((each) => ({ ...each, filename: "" })) : [];
    return [...asked, ...unnamed].map((each) => reasonText({ code, evidence: each } as Finding, language));
  });
  return [...new Set(templates)];
}

function wordsPattern(words: string): string {
  return words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, GAP);
}

function oneSpaced(text: string): string {
  return text
    .replace(/\n[ >]*/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}
