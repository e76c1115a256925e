// Splits the header block off a message or a MIME part. It never fails, and gives each field's place in the
// bytes, so that an edit can splice. CRLF and LF files give the same fields.
import { isUtf8 } from "node:buffer";
import type { Header } from "./message.js";

export interface HeaderField extends Header {
  /** Offset of the field's first byte. */
  readonly start: number;
  /** Offset just past its last line end. */
  readonly end: number;
}

export interface HeaderBlock {
  readonly fields: readonly HeaderField[];
  /** Offset of the first field: past a byte order mark and an mbox "From " line. */
  readonly start: number;
  /** Offset just past the last field. */
  readonly end: number;
  /** Offset of the body: past the empty line, if there is one. */
  readonly bodyStart: number;
}

const PREAMBLE = /^(?:\xef\xbb\xbf)?(?:>?From (?![ \t]*:)[^\n]*\n)?/;
// RFC 5322 2.2, with the space before the colon that 4.5 allows.
const FIELD_NAME = /([!-9;-~]+)[ \t]*:/y;

/**
 * Past the reader's limit for headers, so that it still sees that limit passed. No field that begins later is listed,
 * which bounds the time and memory of callers that have no deadline over them.
 */
const MAX_LISTED_BYTES = 1088 * 1024;

export function splitHeaderBlock(raw: Buffer): HeaderBlock {
  const head = raw.toString("latin1", 0, findEmptyLine(raw.subarray(0, MAX_LISTED_BYTES)));
  const start = PREAMBLE.exec(head)?.[0].length ?? 0;
  const fields: HeaderField[] = [];
  for (let at = start; at < head.length; ) {
    const end = endOfField(head, at);
    FIELD_NAME.lastIndex = at;
    const name = FIELD_NAME.exec(head)?.[1];
    if (name !== undefined) {
      fields.push({ name: name.toLowerCase(), value: unfold(head.slice(FIELD_NAME.lastIndex, end)), start: at, end });
    }
    at = end;
  }
  const end = fields.at(-1)?.end ?? start;
  // Stray lines between fields are passed over. Those after the last field are a body that lacks its empty line.
  if (end < head.length) return { fields, start, end, bodyStart: end };
  if (end === MAX_LISTED_BYTES && fields.length > 0) {
    // The last field may go on, and an edit must not take half of it.
    const whole = endOfCutField(raw, end);
    return {
      fields: fields.with(-1, { ...(fields.at(-1) as HeaderField), end: whole }),
      start,
      end: whole,
      bodyStart: whole,
    };
  }
  return { fields, start, end, bodyStart: Math.min(raw.length, end + (raw[end] === 0x0d ? 2 : 1)) };
}

/** The value of the first field of that name, which is given in lower case. */
export function headerValue(headers: readonly Header[], name: string): string | undefined {
  return headers.find((header) => header.name === name)?.value;
}

function findEmptyLine(raw: Buffer): number {
  let at = 0;
  while (at < raw.length && raw[at] !== 0x0a && !(raw[at] === 0x0d && raw[at + 1] === 0x0a)) {
    at = raw.indexOf(0x0a, at) + 1 || raw.length;
  }
  return at;
}

function endOfField(head: string, start: number): number {
  let end = start;
  do end = head.indexOf("\n", end) + 1 || head.length;
  while (head[end] === " " || head[end] === "\t");
  return end;
}

function endOfCutField(raw: Buffer, from: number): number {
  let end = from;
  while (end < raw.length && (raw[end - 1] !== 0x0a || raw[end] === 0x20 || raw[end] === 0x09)) end++;
  return end;
}

function unfold(folded: string): string {
  const value = folded.replace(/\r?\n/g, "");
  if (!/[\x80-\xff]/.test(value)) return value.trim();
  // RFC 6532 makes 8-bit headers UTF-8; older senders wrote Latin-1.
  const bytes = Buffer.from(value, "latin1");
  return (isUtf8(bytes) ? bytes.toString() : value).trim();
}
