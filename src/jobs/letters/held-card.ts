// Shows a held copy in a letter. Nothing in it is live: no client can make a link of what the sender wrote.
import { defangedReasonText, verdictName } from "../../catalogue/catalogue.js";
import { cleanEvidence, defang } from "../../catalogue/evidence.js";
import type { Language } from "../../catalogue/words.js";
import type { HeldCopy } from "../../store/held-mail.js";
import type { Card } from "./letter.js";
import { LETTER_WORDS } from "./words.js";

export interface Reader {
  readonly address: string;
  readonly language: Language;
  readonly timeZone: string;
}

const formats = new Map<string, Intl.DateTimeFormat>();

export function timeText(at: number, { language, timeZone }: Reader): string {
  const key = `${language} ${timeZone}`;
  const format =
    formats.get(key) ?? new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short", timeZone });
  formats.set(key, format);
  return format.format(at);
}

/** Phones make a link of a telephone number, which is the whole lure of some mail. */
const withoutNumbers = (text: string): string =>
  text.replace(/\d(?:[ ().-]{0,2}\d){7,}/g, (number) => `${number.slice(0, -4)}••••`);

const inert = (kind: "address" | "quote", text: string): string => withoutNumbers(defang(cleanEvidence(kind, text)));

export function heldCard(copy: HeldCopy, reader: Reader, url: string | undefined): Card {
  const { language } = reader;
  const words = LETTER_WORDS[language];
  const address = inert("address", copy.from.address || copy.sender);
  const name = inert("quote", copy.from.name);
  const [reason] = copy.reasons;
  return {
    title: inert("quote", copy.subject) || words.noSubject,
    lines: [
      `${words.from}: ${name && address ? `${name} (${address})` : name || address}`,
      ...(copy.recipient.toLowerCase() === reader.address ? [] : [`${words.to}: ${inert("address", copy.recipient)}`]),
      timeText(copy.at, reader),
    ],
    warning: {
      label: verdictName(copy.rule === "not-scanned" ? copy.rule : copy.verdict, language),
      text: reason ? withoutNumbers(defangedReasonText(reason, language)) : "",
      grave: copy.verdict === "phishing" && copy.rule !== "not-scanned",
    },
    link: url === undefined ? undefined : { label: words.review, url },
  };
}
