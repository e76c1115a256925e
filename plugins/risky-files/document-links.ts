// Links that stand in the text of a word processor's file: Word's HYPERLINK fields, in .docx and RTF alike,
// and OpenDocument's anchors.
import type { Report } from "../../src/plugins/api.js";

/** A longer text is a real document, and would take tens of milliseconds to unpack. */
export const MAX_DOCUMENT_TEXT_BYTES = 1024 * 1024;
const LINK =
  /(?:\bHYPERLINK\s{1,9}(?:"|&quot;)?|<(?:text|draw):a\s[^<>]{0,200}?xlink:href=")(https?:(?:(?!&quot;)[^"\s<>{}]){1,8000})/g;

export function readDocumentLinks(text: Buffer, report: Report): void {
  for (const [, url = ""] of text.toString().matchAll(LINK))
    report.link({ url: url.replaceAll("&amp;", "&") }, "document");
}
