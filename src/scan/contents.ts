// What a scan hands to the site's rules of a message's text, links and files, each only if a rule asks for it. They get
// all of it or the message is not scanned, so that padding hides nothing from a rule.
import type { ScanContext } from "../detect/context.js";
import { enforceLimit } from "../mail/limits.js";
import type { Message } from "../mail/message.js";
import { notesOn, shortened } from "./attachments.js";

const MAX_NAME_CHARS = 1000;
/** What an item takes in JSON besides its own text. */
const ITEM_OVERHEAD_CHARS = 20;

export interface NamedFile {
  readonly name: string;
  readonly type: string;
  /** Only of the message's own files. */
  readonly sha256?: string;
}

export interface Contents {
  readonly text: string;
  readonly links: readonly string[];
  readonly files: readonly NamedFile[];
}

export function charsIn({ text, links, files }: Contents): number {
  const items = [...links, ...files.map(({ name, type }) => name + type)];
  return items.reduce((sum, { length }) => sum + length + ITEM_OVERHEAD_CHARS, text.length);
}

export class ContentsReader {
  readonly #files = new Map<string, NamedFile>();

  constructor(private readonly wanted: NonNullable<ScanContext["forRules"]>) {}

  readonly onFile = (filename: string, contentType: string): void => {
    if (!this.wanted.attachments) return;
    // Windows drops final dots and spaces.
    const name = shortened(filename.replace(/(?<![.\s])[.\s]+$/, "").slice(-MAX_NAME_CHARS));
    const type = shortened(contentType);
    this.#files.set(keyOf({ name, type }), { name, type });
  };

  /** Throws an UnreadableMessageError past the limit. */
  contentsOf({ text, documents, links, attachments }: Message): Contents {
    const { wanted } = this;
    const own = wanted.attachments ? notesOn(attachments, attachments.length) : [];
    for (const file of own) this.#files.delete(keyOf(file));
    const contents = {
      text: wanted.text ? [text, ...documents.map((document) => document.text)].join("\n") : "",
      links: wanted.links ? [...new Set(links.map(({ target }) => target))] : [],
      files: [...own, ...this.#files.values()],
    };
    enforceLimit("characters of text, links and file names for the site's rules", charsIn(contents));
    return contents;
  }
}

const keyOf = ({ name, type }: NamedFile): string => `${type}\n${name}`;
