// Parses HTML into a flat list of nodes in document order, each of which knows its parent.
// Any text is a document, and a list needs no recursion however deep the elements nest.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { NO_ATTRIBUTES, OpenElements } from "./open-elements.js";

export interface HtmlElement {
  readonly kind: "element";
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly parent: HtmlElement | undefined;
  /** No two elements that are open at once have the same. */
  readonly depth: number;
}

export type HtmlNode =
  | HtmlElement
  | { readonly kind: "end"; readonly element: HtmlElement }
  | { readonly kind: "text" | "comment"; readonly text: string; readonly parent: HtmlElement };

const RAW_TEXT = new Set(["script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext"]);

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
  #tag = "";
  #attributes: Map<string, string> | undefined;
  #attribute = "";
  #value = "";

  constructor(html: string) {
    this.#html = html;
  }

  onopentagname(start: number, end: number): void {
    const name = this.#html.slice(start, end).toLowerCase();
    this.#tag = name === "image" && !this.isInForeignContext() ? "img" : name;
    this.#attributes = undefined;
  }

  onattribname(start: number, end: number): void {
    this.#attribute = this.#html.slice(start, end).toLowerCase();
    this.#value = "";
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#html.slice(start, end);
  }

  onattribend(): void {
    this.#attributes ??= new Map();
    if (this.#attributes.has(this.#attribute)) return;
    this.#attributes.set(this.#attribute, this.#value.includes("&") ? decodeHTMLAttribute(this.#value) : this.#value);
  }

  onopentagend(): void {
    this.elements.start(this.#tag, this.#attributes ?? NO_ATTRIBUTES, false);
  }

  onselfclosingtag(): void {
    this.elements.start(this.#tag, this.#attributes ?? NO_ATTRIBUTES, true);
  }

  onclosetag(start: number, end: number): void {
    this.elements.end(this.#html.slice(start, end).toLowerCase());
  }

  ontext(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    const hasEntities = text.includes("&") && (!RAW_TEXT.has(this.elements.current.name) || this.elements.inSvg);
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

  onattribentity(): void {}
  ontextentity(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
}
