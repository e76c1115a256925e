// Tells what a file is from its first bytes, and from its name and declared type only where the bytes do not say.
import type { Attachment } from "../mail/message.js";

export type FileKind = "image" | "pdf" | "html" | "svg" | "calendar" | "zip" | "program" | "other";

const SIGNATURES: readonly (readonly [FileKind, RegExp])[] = [
  ["image", /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|II\*\0|MM\0\*|P5\n\d+ \d+\n)/s],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the signature is binary
  ["zip", /^PK\x03\x04/],
  // A Windows program, and a Windows shortcut.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the signature is binary
  ["program", /^(?:MZ.{0,60}\0\0|L\0\0\0\x01\x14\x02\0)/s],
  ["pdf", /^\s*%PDF-/],
];
const SIGNATURE_BYTES = 1100;

export function kindOf({ filename, contentType, head }: Attachment): FileKind {
  // The name decides what opens a file, and a browser finds its markup after any amount of junk.
  if (/\.(?:[sxd]?html?|xht|hta)[.\s]{0,20}$/i.test(filename)) return "html";
  const start = head().toString("latin1", 0, SIGNATURE_BYTES);
  const signed = SIGNATURES.find(([, signature]) => signature.test(start));
  if (signed) return signed[0];
  if (/\.svgz?$/i.test(filename) || contentType === "image/svg+xml") return "svg";
  if (/^(?:text\/html|application\/xhtml\+xml)$/.test(contentType)) return "html";
  // Readers accept a PDF header anywhere in the first kilobyte.
  if (start.includes("%PDF-")) return "pdf";
  const text = start.replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, "").trimStart();
  if (/^BEGIN:VCALENDAR/i.test(text) || contentType === "text/calendar" || /\.[iv]cs$/i.test(filename))
    return "calendar";
  const root = text.startsWith("<") ? /<(svg|html|body|script|meta|!doctype html)[\s>]/i.exec(text)?.[1] : undefined;
  if (root === undefined) return "other";
  return root.toLowerCase() === "svg" ? "svg" : "html";
}
