// What a scan hands to the site's rules of a message's text and files, and only if a rule asks for it. It is bounded,
// as the rules run in the main process.
import type { Message } from "../mail/message.js";
import { shortened } from "./attachments.js";

export const MAX_TEXT_CHARS = 50_000;
/** The body's share of that, if files have text too. */
const LEAST_BODY_CHARS = 30_000;
/** A message has at most 1,000 parts, so its own files always fit. */
export const MAX_FILES = 1200;
const MAX_NAME_CHARS = 1000;

export interface NamedFile {
  readonly name: string;
  readonly type: string;
}

export interface Contents {
  readonly text: string;
  /** The message's own, then those inside them. */
  readonly files: readonly NamedFile[];
}

/** As rules compare it: in lower case, on one line, and without styled or invisible letters. */
export function plainText(text: string): string {
  const visible = /[^\0-\x7f]/.test(text) ? text.replace(/\p{DI}/gu, "").normalize("NFKC") : text;
  return visible.toLowerCase().replace(/\s{2,}|[^\S ]/g, " ");
}

export class ContentsReader {
  readonly #files: NamedFile[] = [];

  constructor(private readonly withText: boolean) {}

  readonly onFile = (filename: string, type: string): void => {
    if (this.#files.length >= MAX_FILES) return;
    // Windows drops final dots and spaces.
    const name = filename.slice(-MAX_NAME_CHARS).replace(/(?<![.\s])[.\s]+$/, "");
    this.#files.push({ name: shortened(name), type: shortened(type) });
  };

  contentsOf(message: Message): Contents {
    return { text: this.withText ? textOf(message) : "", files: this.#files };
  }
}

function textOf({ text, documents }: Message): string {
  const beginning = (whole: string): string => plainText(whole.slice(0, 2 * MAX_TEXT_CHARS));
  const inFiles = beginning(documents.map((document) => document.text).join("\n"));
  const body = beginning(text).slice(0, Math.max(LEAST_BODY_CHARS, MAX_TEXT_CHARS - inFiles.length));
  return `${body} ${inFiles}`.slice(0, MAX_TEXT_CHARS).trim();
}
