// Hands on the words of a document, with the addresses in them.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: binary files are searched
import { findTextLinks, type Report } from "../../src/plugins/api.js";

/** More than is judged of a document's wording. */
export const MAX_TEXT_CHARS = 40_000;
/** A longer text file is a log or a listing, whose addresses nobody is asked to open. */
const MAX_NOTE_CHARS = 8192;
/** So is a long document with more addresses than this. */
const MAX_WRITTEN_LINKS = 20;
const READ_BYTES_PER_MS = 50_000;

const FIELD = /\bHYPERLINK\s{1,9}"?([^"\s]{1,8000})/g;
const NARROW = /[ -~]{20,8000}/g;
const WIDE = /(?:[ -~\xa0-\xff]\0|[\0-\x7f][\x01\x04]|[\x13\x14\x18-\x1e] ){12,8000}/g;
const SENTENCE = /(?:\p{L}{2}[\p{L}'’,.:!?]{0,30} \P{L}{0,20}\p{L}?\P{L}{0,2}){4}/u;
/** What PowerPoint writes on every master slide, and the namespaces of metadata. */
const BOILERPLATE = /^\W*Click to edit|<\/?\w+:\w|xmlns/;
const NOT_A_LINK = /\/\/(?:schemas\.[\w.]+|www\.w3\.org|ns\.adobe\.com|purl\.org|www\.iec\.ch)\b|\/DTDs\//;

/** In milliseconds, for a format that is read in one pass. */
export function costOf({ length }: Uint8Array): number {
  return length / READ_BYTES_PER_MS;
}

export function readNote(text: string, report: Report): void {
  report.text(text);
  if (text.length <= MAX_NOTE_CHARS) reportLinks(findTextLinks(text), report, "attachment");
}

export function readWords(text: string, report: Report): void {
  const start = text.slice(0, MAX_TEXT_CHARS);
  report.text(start);
  const links = findTextLinks(start);
  if (text.length <= MAX_NOTE_CHARS || links.length <= MAX_WRITTEN_LINKS) reportLinks(links, report);
}

/** Word's fields, which are alike in all its formats. */
export function readFields(instructions: string, report: Report): void {
  reportLinks(
    Array.from(instructions.matchAll(FIELD), ([, url = ""]) => url.replaceAll("\\\\", "\\")),
    report,
  );
}

/**
 * For the binary formats that no library reads. They keep their text as plain runs of Latin-1 or UTF-16,
 * so this finds sentences in Latin and Cyrillic letters, and the addresses of links.
 */
export function readStrings(bytes: Buffer, report: Report, withSentences = true): void {
  const binary = bytes.toString("latin1");
  const wide = (binary.match(WIDE) ?? []).map((run) => Buffer.from(run, "latin1").toString("utf16le"));
  const runs = [...wide, ...(binary.match(NARROW) ?? [])];
  readFields(runs.join("\n"), report);
  reportLinks(
    wide.flatMap((run) => /^.{0,3}?(https?:\/\/\S+)$/.exec(run)?.[1] ?? []),
    report,
  );
  if (withSentences)
    readWords([...new Set(runs)].filter((run) => SENTENCE.test(run) && !BOILERPLATE.test(run)).join("\n"), report);
}

export function reportLinks(urls: readonly string[], report: Report, foundIn = "document"): void {
  for (const url of urls) if (!NOT_A_LINK.test(url.slice(0, 40))) report.link({ url }, foundIn);
}
