// Leaves a subject with exactly one tag, near its start. The sender's bytes are kept unless a tag must come out.
import { subjectTag } from "../catalogue/catalogue.js";
import { LANGUAGES } from "../catalogue/words.js";
import { decodeHeaderText } from "../mail/address.js";
import type { HeaderField } from "../mail/header-block.js";
import type { Edit } from "./edit.js";
import { headerText, MAX_LINE_CHARS } from "./header-text.js";

const TAGS = LANGUAGES.flatMap((language) => [subjectTag("suspicious", language), subjectTag("phishing", language)]);
/** A tag further in than a few of these may be cut off in a list of messages. */
const REPLY_MARKS = /^(?:\p{L}{2,4} ?: ?){0,3}/u;

const subjectText = (text: string): string => headerText("Subject", text);

export function tagSubject(raw: Buffer, fields: readonly HeaderField[], tag: string): Edit[] {
  const subjects = fields.filter(({ name }) => name === "subject");
  if (subjects.length === 0) return [{ kind: "add-header", name: "Subject", value: subjectText(tag) }];
  // Clients differ in which of several subjects they show.
  return subjects.flatMap((field, index) => {
    const value = taggedValue(raw, field, tag);
    return value === undefined ? [] : { kind: "change-header", name: "Subject", occurrence: index + 1, value };
  });
}

/** Takes out the tags of every language. */
export function withoutTags(subject: string): string {
  if (!subject.includes("[")) return subject;
  return TAGS.reduce((rest, tag) => rest.replaceAll(`${tag} `, "").replaceAll(tag, ""), subject).trim();
}

function taggedValue(raw: Buffer, field: HeaderField, tag: string): string | undefined {
  const shown = decodeHeaderText(field.value);
  const afterMarks = shown.replace(REPLY_MARKS, "");
  const rest = afterMarks.slice(tag.length).trim();
  if (afterMarks.startsWith(tag) && withoutTags(rest) === rest) return undefined;

  const untagged = withoutTags(shown);
  if (untagged !== shown || shown === "") return subjectText(`${tag} ${untagged}`.trim());
  const written = raw
    .toString("latin1", raw.indexOf(":", field.start) + 1, field.end)
    .replace(/^[ \t\r\n]+|\r?\n$/g, "")
    .replace(/\r?\n/g, "\r\n");
  // RFC 2047 6.2: the space between two encoded words is not shown, so there it must be part of the tag.
  const prefix = subjectText(written.startsWith("=?") && subjectText(tag) !== tag ? `${tag} ` : tag);
  const firstLine = written.split("\r\n", 1)[0] ?? "";
  return `${prefix}${`Subject: ${prefix} ${firstLine}`.length > MAX_LINE_CHARS ? "\r\n " : " "}${written}`;
}
