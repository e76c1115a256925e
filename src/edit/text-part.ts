// Changes the text of one MIME part. Its charset and transfer encoding stay if they can carry the result,
// and bytes that its charset cannot explain are kept as they are.
import { isAscii } from "node:buffer";
import iconv from "iconv-lite";
import libmime from "libmime";
import { encode as encodeQuotedPrintable, wrap as wrapQuotedPrintable } from "libqp";
import { decodeText, partBytes } from "../mail/mime/content.js";
import type { Part } from "../mail/mime/part.js";
import type { Edit } from "./edit.js";

/** In these, a byte below 128 need not be that ASCII letter, so nothing can be spliced in. */
const WIDE = /utf-?(?:16|32)|ucs-?[24]|^unicode(?:fffe)?$/i;
/** Nor in these. But they have only seven bits, so a part with eight is in some other charset. */
const SHIFTING = /utf-?7|2022-?jp|^jis/i;
/** The sign of an ISO 2022 charset under a wrong label, which a new label would hide for good. */
const ESCAPE = 0x1b;
const META_CHARSET = /(<meta\b[^<>]{0,200}?\bcharset\s*=\s*["']?)([\w.:-]{1,40})/gi;
const META_WITHIN_BYTES = 4096;
/** RFC 5322 2.1.1 */
const MAX_LINE_BYTES = 998;

export interface TextChange {
  /** Goes before the text, and need not be ASCII. */
  readonly prefix?: string;
  /** Adds only ASCII. `read` gives the real letters of a piece of `text`, which may be undecoded bytes. */
  readonly rewrite: (text: string, read: (piece: string) => string) => string;
}

interface Changed {
  readonly bytes: Buffer;
  readonly isNowUtf8: boolean;
}

/** Edits to the part, taken as a message of its own; none if nothing changes or its encoding is unknown. */
export function changeText(part: Part, change: TextChange, lineEnd: string): Edit[] {
  const { encoding } = part;
  if (encoding === "uuencode" || encoding === "unknown") return [];
  const before = partBytes(part);
  // The banner may push a `<meta>` out of the stretch in which clients look for it, so its charset moves to the header.
  const implied = part.parameters.charset === undefined && part.contentType === "text/html" && metaCharsetIn(before);
  const labelled = implied ? { ...part, parameters: { ...part.parameters, charset: implied } } : part;
  const { bytes, isNowUtf8 } = changeBytes(before, labelled, change, lineEnd);
  if (bytes.equals(before)) return [];

  const edits: Edit[] = [];
  const charset = isNowUtf8 ? "utf-8" : implied;
  if (charset) edits.push(...setHeader(part, "Content-Type", contentTypeWith(part, charset)));
  let body = bytes;
  if (encoding === "base64") body = Buffer.from(bytes.toString("base64").replace(/.{1,76}/g, `$&${lineEnd}`));
  else if (encoding === "quoted-printable" || isNowUtf8 || !fitsUnencoded(bytes, before)) {
    body = quotedPrintable(bytes, lineEnd, part.depth === 0);
    if (encoding !== "quoted-printable")
      edits.push(...setHeader(part, "Content-Transfer-Encoding", "quoted-printable"));
  }
  return [...edits, { kind: "replace-body", body }];
}

function changeBytes(bytes: Buffer, part: Part, change: TextChange, lineEnd: string): Changed {
  const charset = part.parameters.charset?.trim() || "us-ascii";
  const prefix = (change.prefix ?? "").replaceAll("\r\n", lineEnd);
  const text = decodeText(bytes, part.parameters.charset);
  const mark = /^(?:efbbbf|fffe|feff)/.exec(bytes.toString("hex", 0, 3))?.[0] ?? "";
  const [bom, content] = [bytes.subarray(0, mark.length / 2), bytes.subarray(mark.length / 2)];
  const isUtf8 = mark === "efbbbf" || /^utf-?8$/i.test(charset);
  const prefixFits = isUtf8 || isAscii(Buffer.from(prefix));
  const canSplice = mark ? isUtf8 : !(WIDE.test(charset) || (SHIFTING.test(charset) && isAscii(bytes)));
  // The charset that gives these very bytes back, if one does.
  const codec = [isUtf8 ? "utf-8" : charset, "utf-8"].find(
    (name) =>
      canSplice && iconv.encodingExists(name) && !bytes.includes(ESCAPE) && iconv.encode(text, name).equals(content),
  );

  if (!canSplice || (codec && !prefixFits)) {
    const changed = prefix + change.rewrite(text, (piece) => piece);
    if (changed === text) return { bytes, isNowUtf8: false };
    const relabelled = part.contentType === "text/html" ? changed.replace(META_CHARSET, "$1utf-8") : changed;
    return { bytes: Buffer.from(relabelled), isNowUtf8: true };
  }
  const read = (piece: string): string =>
    codec ? piece : decodeText(Buffer.from(piece, "latin1"), part.parameters.charset);
  const rewritten = change.rewrite(codec ? text : content.toString("latin1"), read);
  const start = Buffer.from(prefixFits ? prefix : toAscii(prefix));
  // iconv's "latin1" is Windows-1252, and would not give every byte back.
  const encoded = codec ? iconv.encode(rewritten, codec) : Buffer.from(rewritten, "latin1");
  return { bytes: Buffer.concat([bom, start, encoded]), isNowUtf8: false };
}

/** HTML that names its charset in ASCII is not in UTF-16 or UTF-7, whatever it says. */
function metaCharsetIn(html: Buffer): string | undefined {
  const [found] = html.toString("latin1", 0, META_WITHIN_BYTES).matchAll(META_CHARSET);
  return found?.[2]?.replace(/^(?:utf|ucs|unicode).*/i, "utf-8");
}

function toAscii(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss")
    .replace(/[«»„“”]/g, '"')
    .replace(/\P{ASCII}/gu, "?");
}

/** Eight bits are used only where the sender did, as the envelope may not allow them otherwise. */
function fitsUnencoded(bytes: Buffer, before: Buffer): boolean {
  if (isAscii(before) && !isAscii(bytes)) return false;
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    if (end - start > MAX_LINE_BYTES) return false;
    start = end;
  }
  return true;
}

function quotedPrintable(bytes: Buffer, lineEnd: string, endsMessage: boolean): Buffer {
  const lines = wrapQuotedPrintable(encodeQuotedPrintable(bytes).replace(/\r(?!\n)/g, "=0D"), 75);
  // A message ends with a line end, and a soft one adds nothing to its text.
  return Buffer.from((endsMessage && !lines.endsWith("\n") ? `${lines}=\n` : lines).replace(/\r?\n/g, lineEnd));
}

function contentTypeWith({ contentType, parameters }: Part, charset: string): string {
  const value = libmime.buildHeaderValue({ value: contentType, params: { ...parameters, charset } });
  return libmime.foldLines(value.replace(/[^ -~]/g, "?"), 60);
}

function setHeader({ headers }: Part, name: string, value: string): Edit[] {
  const present = headers.filter((header) => header.name === name.toLowerCase());
  if (present.length === 0) return [{ kind: "add-header", name, value }];
  return present.map((_, index) => ({ kind: "change-header", name, occurrence: index + 1, value }));
}
