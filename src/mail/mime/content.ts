// Undoes a part's transfer encoding, charset and line flowing. Damaged input gives what can be read of it.
import sniffEncoding from "html-encoding-sniffer";
import iconv from "iconv-lite";
import libmime from "libmime";
import { decode as decodeCharset } from "libmime/lib/charset";
import { decodeBase64 } from "./base64.js";
import type { Part } from "./part.js";
import { decodeQuotedPrintable } from "./quoted-printable.js";
import { decodeUuencoded } from "./uuencode.js";

const HEAD_BYTES = 1100;

export function partBytes({ encoding, body }: Part): Buffer {
  if (encoding === "quoted-printable") return decodeQuotedPrintable(body);
  if (encoding === "base64") return decodeBase64(body);
  return encoding === "uuencode" ? decodeUuencoded(body.toString("latin1")) : body;
}

export function partHead(part: Part): Buffer {
  if (part.encoding === "uuencode") return partBytes(part).subarray(0, HEAD_BYTES);
  const start = partBytes({ ...part, body: part.body.subarray(0, 2 * HEAD_BYTES) });
  // Line breaks and soft breaks decode to nothing, and any number of them may come first.
  return (start.length < HEAD_BYTES ? partBytes(part) : start).subarray(0, HEAD_BYTES);
}

export function partText(part: Part): string {
  const { charset, format, delsp } = part.parameters;
  const text = decodeText(partBytes(part), charset, part.contentType === "text/html");
  return format?.toLowerCase() === "flowed" ? libmime.decodeFlowed(text, delsp?.toLowerCase() === "yes") : text;
}

/** As in browsers, a byte order mark overrules the declared charset, and HTML may name its own. */
export function decodeText(bytes: Buffer, charset?: string, isHtml = false): string {
  const options = { xml: !isHtml, transportLayerEncodingLabel: charset, defaultEncoding: charset ?? "utf-8" };
  const encoding = sniffEncoding(bytes, options);
  // libmime refuses UTF-7, but Outlook shows it, so a lure and its links could be written in it unread.
  return /utf-?7$/i.test(encoding)
    ? iconv.decode(bytes, "utf7")
    : decodeCharset(bytes, encoding).replace(/^\ufeff/, "");
}
