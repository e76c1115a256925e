// Draws a held message as a page: its attachments by name, then its body, with the weightiest sentences marked.
// It may take long on a hostile message, so it runs in a process of its own.

import { simpleParser } from "mailparser";
import { oneLine } from "../../catalogue/evidence.js";
import { asText, sanitise } from "./sanitise.js";

const MAX_BODY_CHARACTERS = 1_000_000;
/** The parser takes quadratic time over tags that are never closed. */
const MAX_TAGS = 30_000;
const MAX_PICTURE_BYTES = 2_000_000;
const STYLE = `body{margin:1rem;font:15px/1.45 Arial,sans-serif;color:#111;background:#fff;overflow-wrap:break-word}
img,table{max-width:100%}pre{white-space:pre-wrap;font:inherit}mark{background:#ffe9a3;color:#111}
.link{color:#0645ad;text-decoration:underline;cursor:not-allowed}
.picture,.file{display:inline-block;margin:0 .4em .4em 0;padding:.2em .6em;border:1px dashed #999;color:#444;font-size:13px}
.file{border-style:solid;border-radius:6px;background:#f4f6f8}`;

export interface PreviewOrder {
  readonly raw: Uint8Array;
  readonly sentences: readonly string[];
  /** Whether to show the pictures that the message carries within itself. */
  readonly pictures: boolean;
}

function beginningOf(html: string): string {
  const kept = html.slice(0, MAX_BODY_CHARACTERS).split("<", MAX_TAGS).join("<");
  return kept.length < html.length ? `${kept}…` : html;
}

export async function previewPage({ raw, sentences, pictures }: PreviewOrder): Promise<string> {
  const bytes = Buffer.from(raw.buffer, raw.byteOffset, raw.byteLength);
  const options = { keepCidLinks: true, skipHtmlToText: true, skipTextToHtml: true };
  const { html, text = "", attachments } = await simpleParser(bytes, options);
  const pictureAt = (source: string): string | undefined => {
    if (!pictures) return undefined;
    const file = attachments.find(({ cid }) => source === `cid:${cid}`);
    if (!file || file.size > MAX_PICTURE_BYTES) return source;
    return `data:${file.contentType};base64,${file.content.toString("base64")}`;
  };

  const body = sanitise(beginningOf(html || `<pre>${asText(text)}</pre>`), sentences, pictureAt);
  const files = attachments.flatMap(({ filename }) =>
    filename ? `<span class="file">${asText(oneLine(filename))}</span>` : [],
  );
  return `<!doctype html><meta charset="utf-8"><style>${STYLE}</style><div>${files.join("")}</div>${body}`;
}
