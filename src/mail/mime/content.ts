// Undoes a part's transfer encoding, charset and line flowing. Damaged input gives what can be read of it.
import iconv from "iconv-lite";
import libmime from "libmime";
import { decode as decodeCharset } from "libmime/lib/charset";
import { headerValue } from "../header-block.js";
import type { Part } from "./part.js";
import { decodeQuotedPrintable } from "./quoted-printable.js";

const HEAD_BYTES = 1100;

export function partBytes({ headers, body }: Part): Buffer {
  const encoding = headerValue(headers, "content-transfer-encoding") ?? "";
  if (/quoted-printable/i.test(encoding)) return decodeQuotedPrintable(body);
  if (/base64/i.test(encoding)) return decodeBase64(body.toString("latin1"));
  return body;
}

export function partHead(part: Part): Buffer {
  const start = partBytes({ ...part, body: part.body.subarray(0, 2 * HEAD_BYTES) });
  // Line breaks and soft breaks decode to nothing, and any number of them may come first.
  return (start.length < HEAD_BYTES ? partBytes(part) : start).subarray(0, HEAD_BYTES);
}

export function partText(part: Part): string {
  const { charset, format, delsp } = part.parameters;
  const bytes = partBytes(part);
  const text = decodeText(bytes, charset ?? (part.contentType === "text/html" ? metaCharset(bytes) : undefined));
  return format?.toLowerCase() === "flowed" ? libmime.decodeFlowed(text, delsp?.toLowerCase() === "yes") : text;
}

/** As in browsers, a byte order mark overrules the declared charset (WHATWG Encoding, "decode"). */
export function decodeText(bytes: Buffer, charset?: string): string {
  const mark = bytes.toString("hex", 0, 3);
  if (mark === "efbbbf") return bytes.toString("utf8", 3);
  // libmime refuses UTF-7, but Outlook shows it.
  if (charset !== undefined && /utf-?7$/i.test(charset)) return iconv.decode(bytes, "utf7");
  return decodeCharset(bytes, /^(fffe|feff)/.test(mark) ? "utf-16" : charset);
}

/** A document that can declare its charset in ASCII is not in UTF-16, whatever it says. */
function metaCharset(html: Buffer): string | undefined {
  return /<meta[^>]+charset=["']?(?!utf)([\w-]+)/i.exec(html.toString("latin1", 0, HEAD_BYTES))?.[1];
}

function decodeBase64(encoded: string): Buffer {
  // Node stops at the first padding and reads - and _ as digits. Clients go on, and skip both (RFC 2045 6.8).
  const runs = encoded.replace(/[-_]/g, "").split(/=+/);
  return Buffer.concat(runs.map((run) => Buffer.from(run, "base64")));
}
