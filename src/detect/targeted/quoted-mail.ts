// Parts what a message's author wrote from the earlier messages that it quotes, by the lines that mail programs put
// above a quotation. It also gives a text's first sentences in a form that survives quoting and wrapping.
import { addressesIn } from "../../mail/addresses-in-text.js";
import type { AttachedMessage, Mailbox } from "../../mail/message.js";

export interface Quotation<Author extends Mailbox = Mailbox> {
  readonly author: Author;
  /** The year that its heading gives, which is all of a date that every language writes alike. */
  readonly year: number | undefined;
  readonly sentences: readonly string[];
}

export const MAX_QUOTATIONS = 3;
const MAX_LINES = 400;
const MAX_ATTRIBUTION_CHARS = 250;
const OPENING_CHARS = 600;
/** In UTF-8. Anything shorter, many people write. */
const LEAST_SENTENCE_BYTES = 20;
const SENTENCES = 3;

/** Short lines in a row, which anyone who has had mail from the author can copy. */
const SIGNATURE = /(?:\n.{1,45}){2}(?:\n|$)/;

const FROM_LABEL =
  /^\*?(?:from|von|de|van|da|od|fra|från|kimden|от(?: кого)?|nadawca|από|差出人|送信者|发件人|寄件[者人]|보낸 ?사람)\*? ?[:：]\*? ?(.+)/iu;
const LABEL = /^\*?[\p{L} ]{1,16}\*? ?[:：]/u;
const ENDS_ATTRIBUTION = /[:：]$|^-{2,} .*@.* -{2,}$/;
const SLIPPED_END = /^(?:<?[^\s@]+@[^\s@]+> ?)?[\p{L} ]{0,12}[:：]$/u;
const WROTE =
  /(?<!\p{L})(?:wrote|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|pisze|napisał\(?a?\)?|skrev|yazdı|пишет|написал\(?а?\)?|έγραψε)(?!\p{L})|写道|님이 작성/u;
const HAS_DATE = /\d{1,2}:\d\d|\b20\d\d\b|\d{1,2}[./-]\d{1,2}[./-]\d\d/;

export function partQuotations(text: string): { own: string; quotations: Quotation[] } {
  const lines = text.split("\n", MAX_LINES).map((line) => (line[0] === ">" ? line.replace(/^[> ]+/, "") : line));
  const marks: { author: Mailbox; start: number; textStart: number }[] = [];
  for (let at = 0; at < lines.length && marks.length <= MAX_QUOTATIONS; at++) {
    const mark = attributionAt(lines, at);
    if (!mark) continue;
    marks.push({ ...mark, start: at });
    at = mark.textStart - 1;
  }
  const quotations = marks.slice(0, MAX_QUOTATIONS).map(({ author, start, textStart }, index) => ({
    author,
    year: yearIn(lines.slice(start, textStart)),
    sentences: firstSentences(lines.slice(textStart, marks[index + 1]?.start).join("\n")),
  }));
  const above = marks[0] ? text.split("\n", marks[0].start).join("\n") : text;
  return { own: above.includes(">") ? above.replace(/^>.*/gm, "") : above, quotations };
}

export function asQuotation({ author, date, text }: AttachedMessage): Quotation {
  return { author, year: yearIn([date]), sentences: firstSentences(partQuotations(text).own) };
}

/** From the line with the time of day, as a subject may hold any number. */
function yearIn(heading: readonly string[]): number | undefined {
  const year = heading.find((line) => /\d:\d\d/.test(line))?.match(/\b20\d\d\b/);
  return year ? Number(year[0]) : undefined;
}

function attributionAt(lines: readonly string[], at: number): { author: Mailbox; textStart: number } | undefined {
  const [line = "", next = ""] = [lines[at], lines[at + 1]];
  if (line.length > MAX_ATTRIBUTION_CHARS) return undefined;
  const named = FROM_LABEL.exec(line)?.[1];
  if (named && LABEL.test(next)) {
    let textStart = at + 1;
    while (textStart < at + 6 && LABEL.test(lines[textStart] ?? "")) textStart++;
    return { author: mailboxIn(named), textStart };
  }
  // "On DATE, NAME <ADDRESS> wrote:", whose end may have slipped onto the next line.
  const length = ENDS_ATTRIBUTION.test(line) ? 1 : SLIPPED_END.test(next) ? 2 : 0;
  if (length === 0 || !HAS_DATE.test(line)) return undefined;
  const whole = length === 1 ? line : `${line}${line.endsWith("<") ? "" : " "}${next}`;
  if (!whole.includes("@") && !WROTE.test(whole)) return undefined;
  const afterDate = whole.replace(/^.*\d(?: ?[AP]M| Uhr)?[,， ](?=[^@]*(?:<|$))/, "");
  return { author: mailboxIn(afterDate), textStart: at + length };
}

function mailboxIn(text: string): Mailbox {
  return {
    name: text
      .replace(WROTE, "")
      .replace(/[<[].*|\S+@\S+|[:：]$/g, "")
      .trim(),
    address: addressesIn(text)[0]?.toLowerCase() ?? "",
  };
}

export function firstSentences(text: string): string[] {
  const opening = text.slice(0, OPENING_CHARS).toLowerCase();
  // The greeting is dropped, as whoever quotes a part begins after it.
  const sentences = opening.replace(/^.{0,39}[^\n.?。？]\n/, "").split(/[.?!。！？](?!\w)/);
  return sentences
    .filter((sentence) => !SIGNATURE.test(sentence))
    .map((sentence) => sentence.replace(/[^\p{L}\p{N}]+/gu, ""))
    .filter((letters) => Buffer.byteLength(letters) >= LEAST_SENTENCE_BYTES)
    .slice(0, SENTENCES);
}
