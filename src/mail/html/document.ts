// Parses HTML into a flat list of nodes in document order, each of which knows its parent.
// Any text is a document, and a list needs no recursion however deep the elements nest.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { OpenElements } from "./open-elements.js";
import type { Tag } from "./tags.js";

export interface StartTag {
  readonly tag: Tag;
  readonly attributes: ReadonlyMap<string, string>;
  /**
   * Numbers the document's different start tags from 0. Mail repeats most of its tags letter for letter,
   * so what follows from a tag alone is worked out once and kept under this number.
   */
  readonly spelling: number;
}

export interface HtmlElement extends StartTag {
  readonly kind: "element";
  readonly name: string;
  readonly parent: HtmlElement | undefined;
  /** No two elements that are open at once have the same. */
  readonly depth: number;
}

export type HtmlNode =
  | HtmlElement
  | { readonly kind: "end"; readonly element: HtmlElement }
  | { readonly kind: "text" | "comment"; readonly text: string; readonly parent: HtmlElement };

export function parseHtml(written: string): HtmlNode[] {
  // Outside SVG, `<![CDATA[` opens a comment that the first ">" ends, where the tokenizer would wait for "]]>".
  const isSvg = /^\s*<(?:\?xml|svg|!doctype svg)/i.test(written) && !/<html/i.test(written);
  const html = isSvg ? written : written.replaceAll("<![CDATA[", "<! CDATA[");
  const builder = new DocumentBuilder(html);
  // The tokenizer skips through attribute values only when it need not look for entities.
  const tokenizer = new Tokenizer({ decodeEntities: false }, builder);
  tokenizer.write(html);
  tokenizer.end();
  return builder.elements.nodes;
}

class DocumentBuilder implements TokenizerCallbacks {
  readonly elements = new OpenElements();
  readonly #html: string;
  readonly #startTags = new Map<string, StartTag>();
  /** Offsets in the tag that is being read: where its name starts and ends, then each attribute's name and value. */
  readonly #offsets: number[] = [];
  #offsetCount = 0;

  constructor(html: string) {
    this.#html = html;
  }

  onopentagname(start: number, end: number): void {
    this.#offsets[0] = start;
    this.#offsets[1] = end;
    this.#offsetCount = 2;
  }

  onattribname(start: number, end: number): void {
    const offsets = this.#offsets;
    const at = this.#offsetCount;
    offsets[at] = start;
    offsets[at + 1] = end;
    offsets[at + 2] = end;
    offsets[at + 3] = end;
    this.#offsetCount = at + 4;
  }

  onattribdata(start: number, end: number): void {
    this.#offsets[this.#offsetCount - 2] = start;
    this.#offsets[this.#offsetCount - 1] = end;
  }

  onopentagend(end: number): void {
    this.elements.start(this.#startTag(end), false);
  }

  onselfclosingtag(end: number): void {
    this.elements.start(this.#startTag(end), true);
  }

  onclosetag(start: number, end: number): void {
    this.elements.end(this.elements.tag(this.#html.slice(start, end)));
  }

  ontext(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    const hasEntities = text.includes("&") && (!this.elements.current.tag.isRawText || this.elements.inSvg);
    this.elements.content("text", hasEntities ? decodeHTML(text) : text);
  }

  oncomment(start: number, end: number, offset: number): void {
    this.elements.content("comment", this.#html.slice(start, end - offset));
  }

  oncdata(start: number, end: number, offset: number): void {
    this.elements.content("text", this.#html.slice(start, end - offset));
  }

  onend(): void {
    this.elements.endAll();
  }

  isInForeignContext(): boolean {
    return this.elements.inSvg;
  }

  onattribend(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  #startTag(end: number): StartTag {
    const written = this.#html.slice(this.#offsets[0], end);
    let startTag = this.#startTags.get(written);
    if (!startTag) {
      startTag = this.elements.startTag(this.elements.tag(this.#piece(0)), this.#attributes());
      this.#startTags.set(written, startTag);
    }
    return startTag;
  }

  #attributes(): Map<string, string> | undefined {
    if (this.#offsetCount === 2) return undefined;
    const attributes = new Map<string, string>();
    // Backwards, as of two attributes with one name the first counts.
    for (let at = this.#offsetCount - 4; at > 0; at -= 4) {
      const value = this.#piece(at + 2);
      attributes.set(this.#piece(at).toLowerCase(), value.includes("&") ? decodeHTMLAttribute(value) : value);
    }
    return attributes;
  }

  #piece(at: number): string {
    return this.#html.slice(this.#offsets[at], this.#offsets[at + 1]);
  }
}
