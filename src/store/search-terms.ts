// Reads a search as people type it: phrases in quotation marks, defanged addresses as security teams pass them on
// (`hxxps://pay[.]example`), and words that name their field (`link:pay.example`).
import { domainToASCII } from "node:url";

const MAX_TERMS = 12;
const FIELDS = ["link", "file", "from", "to", "lure"] as const;

export interface Term {
  /** A word may stand anywhere, and a phrase only in text. */
  readonly field: (typeof FIELDS)[number] | "word" | "phrase";
  readonly text: string;
}

const TERM = new RegExp(`(?:(${FIELDS.join("|")}):\\s*)?(?:["“”„«»]([^"“”„«»]*)["“”„«»]?(?!@)(?=\\s|$)|(\\S+))`, "gi");

const refanged = (text: string): string =>
  text
    .replace(/\s?[[({](?:\.|dot)[\])}]\s?/gi, ".")
    .replace(/\s?[[({](?:@|at)[\])}]\s?/gi, "@")
    .replace(/\[(:|:\/\/|\/)\]/g, "$1")
    .replace(/\bhxxp(s?):/gi, "http$1:");

export function searchTerms(query = ""): Term[] {
  const terms = [...refanged(query).matchAll(TERM)].map(([, field, phrase, word = ""]): Term => {
    const text = phrase?.trim() ?? word.replace(/^mailto:|(?<=.)[,;]$/gi, "").replace(/^<(.+)>$/, "$1");
    if (field) return { field: field.toLowerCase() as Term["field"], text };
    return { field: phrase !== undefined ? "phrase" : /^https?:\/\/./i.test(text) ? "link" : "word", text };
  });
  return terms.filter(({ text }) => text !== "").slice(0, MAX_TERMS);
}

/** The host of a typed URL or domain (also `@domain` and `*.domain`), in ASCII; "" if it is neither. */
export function typedHost(text: string): string {
  const host = /^https?:\/\//i.test(text) ? URL.parse(text)?.hostname : /^\*?[@.]?([^@/]+)(?:\/|$)/.exec(text)?.[1];
  return host && /[.:]/.test(host) ? domainToASCII(host.replace(/\.$/, "")) : "";
}
