// Hands on a message that Outlook keeps as MAPI properties (MS-OXPROPS), as both winmail.dat and .msg files do.
import { decompressRTF } from "@kenjiuno/decompressrtf";
import iconv from "iconv-lite";
import { decodeText, type Report } from "../../src/plugins/api.js";
import { parseRtf } from "./rtf.js";
import { readFields } from "./words.js";

/** By tag: the property's number, and its type in the low 16 bits. */
export type Properties = Map<number, Uint8Array>;

export interface MapiMessage {
  readonly properties: Properties;
  readonly attachments: { readonly properties: Properties; readonly message?: MapiMessage | undefined }[];
}

export const TYPES = { integer: 0x03, object: 0x0d, narrow: 0x1e, wide: 0x1f, binary: 0x102 } as const;
export const IDS = {
  subject: 0x0037,
  text: 0x1000,
  rtf: 0x1009,
  html: 0x1013,
  displayName: 0x3001,
  data: 0x3701,
  shortName: 0x3704,
  longName: 0x3707,
  internetCodePage: 0x3fde,
  codePage: 0x3ffd,
} as const;

/** The library works on arrays of numbers, and may make them eight times as long. */
const MAX_RTF_BYTES = 1024 * 1024;
const CHARSETS: Readonly<Record<number, string>> = {
  65001: "utf-8",
  50220: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  20866: "koi8-r",
};

export const tagOf = (id: number, type: number): number => id * 0x10000 + type;

export function reportMapiMessage(filename: string, { properties, attachments }: MapiMessage, report: Report): void {
  const charset = charsetOf(properties, IDS.codePage) ?? charsetOf(properties, IDS.internetCodePage) ?? "windows-1252";
  const stringIn = (from: Properties, id: number): string | undefined => {
    const [wide, narrow] = [bytesIn(from, id, TYPES.wide), bytesIn(from, id, TYPES.narrow)];
    return (wide?.toString("utf16le") ?? (narrow && decodeText(narrow, charset)))?.replace(/\0{1,8}$/, "") || undefined;
  };
  const page = bytesIn(properties, IDS.html, TYPES.binary);
  const html = page
    ? decodeText(page, charsetOf(properties, IDS.internetCodePage), true)
    : stringIn(properties, IDS.html);
  const text = stringIn(properties, IDS.text);
  const subject = stringIn(properties, IDS.subject);
  const compressed = bytesIn(properties, IDS.rtf, TYPES.binary);
  const rtf = compressed && parseRtf(decompressed(compressed, report), true);
  // Outlook shows the RTF or the HTML, by flags that the sender sets.
  if (html || !rtf?.text.trim()) report.mail(filename, { subject, text, html });
  if (rtf?.text.trim()) {
    report.mail(filename, rtf.isHtml ? { subject, text, html: rtf.text } : { subject, text: rtf.text });
    readFields(rtf.instructions, report);
  }

  for (const { properties: own, message } of attachments) {
    const name = stringIn(own, IDS.longName) ?? stringIn(own, IDS.shortName) ?? stringIn(own, IDS.displayName) ?? "";
    // An object begins with the 16 bytes of its interface's ID.
    const data = bytesIn(own, IDS.data, TYPES.binary) ?? bytesIn(own, IDS.data, TYPES.object)?.subarray(16);
    if (message) reportMapiMessage(`${filename}/${name}`, message, report);
    else report.file(`${filename}/${name}`, data ?? Buffer.alloc(0));
  }
}

function bytesIn(properties: Properties, id: number, type: number): Buffer | undefined {
  const bytes = properties.get(tagOf(id, type));
  return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function charsetOf(properties: Properties, id: number): string | undefined {
  const bytes = bytesIn(properties, id, TYPES.integer);
  const codePage = bytes && bytes.length >= 4 ? bytes.readUInt32LE() : 0;
  if (codePage > 28590 && codePage < 28606) return `iso-8859-${codePage - 28590}`;
  return CHARSETS[codePage] ?? (iconv.encodingExists(`cp${codePage}`) ? `cp${codePage}` : undefined);
}

/** MS-OXRTFCP 2.1.3.1. The library would go on to the size in the header, however short the data are. */
function decompressed(compressed: Buffer, report: Report): Buffer {
  if (compressed.length < 16) return Buffer.alloc(0);
  if (compressed.length > MAX_RTF_BYTES) report.unread("length");
  const start = Buffer.from(compressed.subarray(0, MAX_RTF_BYTES));
  start.writeInt32LE(start.length - 4);
  return Buffer.from(decompressRTF([...start]));
}
