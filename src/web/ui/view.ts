// What every component may know about the request that it is rendered for.
import { randomUUID } from "node:crypto";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Language } from "../../catalogue/words.js";
import type { Visitor } from "../access/visitor.js";
import type { Carried } from "../forms/carried.js";
import { PAGE_WORDS, type PageWords } from "../words/page-words.js";

interface Formats {
  readonly time: Intl.DateTimeFormat;
  readonly day: Intl.DateTimeFormat;
  readonly hour: Intl.DateTimeFormat;
  readonly number: Intl.NumberFormat;
  readonly weight: Intl.NumberFormat;
  readonly percent: Intl.NumberFormat;
}

export interface View {
  readonly url: URL;
  readonly visitor: Visitor | undefined;
  readonly language: Language;
  readonly words: PageWords;
  readonly formats: Formats;
  /** Tells the forms of this drawing of the page from those of any other. */
  readonly once: string;
  readonly carried?: Carried | undefined;
  /** For administrators, the list entry that the notice of the last action speaks of. */
  readonly entry?: string | undefined;
  /** The address of this page with some of its query changed, and without the notice of the last action. */
  linkWith(changes: Readonly<Record<string, string | undefined>>): string;
}

export const ViewContext = createContext<View | undefined>(undefined);
const NO_NOTICE = Object.fromEntries(
  ["done", "count", "changed", "waiting", "skipped", "note", "entry"].map((name) => [name, undefined]),
);
/** Making a format costs more than rendering a page. There are only so many languages and time zones. */
const formatsByPlace = new Map<string, Formats>();

export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error("A component was rendered outside a page");
  return view;
}

export function createView(path: string, visitor: Visitor | undefined, language: Language, timeZone: string): View {
  const url = localUrl(path);
  const linkWith: View["linkWith"] = (changes) => withQuery(path, { ...NO_NOTICE, ...changes });
  const formats = formatsOf(language, timeZone);
  return { url, visitor, language, words: PAGE_WORDS[language], formats, linkWith, once: randomUUID() };
}

/** Reads a path that came from a browser. Whatever would lead to another site becomes the start page. */
function localUrl(path: string): URL {
  const home = new URL("http://mailweir.invalid/");
  const url = URL.parse(path, home.href);
  return url?.origin === home.origin && !url.pathname.startsWith("//") ? url : home;
}

export const localPath = (path: string): string => withQuery(path, {});
export const withoutNotice = (path: string): string => withQuery(path, NO_NOTICE);

/** A path of ours with some of its query changed. An empty value removes a parameter. */
export function withQuery(path: string, changes: Readonly<Record<string, string | undefined>>): string {
  const url = localUrl(path);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

function formatsOf(language: Language, timeZone: string): Formats {
  const place = `${language} ${timeZone}`;
  const day = { timeZone, month: "short", day: "numeric" } as const;
  const hour = { timeZone, hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const formats = formatsByPlace.get(place) ?? {
    time: new Intl.DateTimeFormat(language, { ...day, ...hour, year: "numeric" }),
    day: new Intl.DateTimeFormat(language, day),
    hour: new Intl.DateTimeFormat(language, hour),
    number: new Intl.NumberFormat(language),
    weight: new Intl.NumberFormat(language, {
      signDisplay: "always",
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    }),
    // Rounded down, so that a message just under a threshold does not seem to reach it.
    percent: new Intl.NumberFormat(language, { style: "percent", roundingMode: "floor" }),
  };
  formatsByPlace.set(place, formats);
  return formats;
}
