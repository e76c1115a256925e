// Finds, in one pass over HTML source, where a banner can go and where the links stand. It builds no tree, so any
// depth costs the same, and the source can be spliced without touching another character.
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";

interface Span {
  readonly start: number;
  readonly end: number;
}

export interface HtmlPlaces {
  /** Before anything that is shown, and inside nothing but the body. */
  readonly bannerAt: number;
  /** Before any style sheet, and not after the banner. */
  readonly sheetsAt: number;
  /** Inline styles, and raw text with markup in it, which a client may read otherwise than the tokenizer does. */
  readonly styles: readonly (Span & { readonly ofPage: boolean })[];
  /** The first `<base>` address, as written. */
  readonly base: string | undefined;
  /** In the order of the source: attribute values that are links, text outside links, and Outlook's own markup. */
  readonly spans: readonly (Span & { readonly kind: "href" | "text" | "conditional" })[];
}

/** `v:` shapes are the buttons of Outlook for Windows. */
const LINK_TAG = /^(?:a|area|v:\w+)$/;
const HEAD_TAG = /^(?:html|head|meta|link|base|title|style|script)$/;
const UNSHOWN_TEXT_TAG = /^(?:title|style|script|textarea|xmp|iframe|noembed|noframes|plaintext|option)$/;

export function findPlaces(html: string): HtmlPlaces {
  const finder = new Finder(html);
  const tokenizer = new Tokenizer({ decodeEntities: false }, finder);
  tokenizer.write(html);
  tokenizer.end();
  const { bannerAt = finder.afterDoctype, sheetsAt, styles, base, spans } = finder;
  return { bannerAt, sheetsAt: Math.min(sheetsAt ?? bannerAt, bannerAt), styles, base, spans };
}

class Finder implements TokenizerCallbacks {
  readonly spans: HtmlPlaces["spans"][number][] = [];
  readonly styles: HtmlPlaces["styles"][number][] = [];
  bannerAt: number | undefined;
  sheetsAt: number | undefined;
  afterDoctype = 0;
  base: string | undefined;
  readonly #html: string;
  #tag = "";
  #attribute = "";
  #inLink = false;

  constructor(html: string) {
    this.#html = html;
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#html.slice(start, end).toLowerCase();
    if (this.#tag === "a") this.#inLink = true;
    if (this.#tag === "style" || this.#tag === "link") this.sheetsAt ??= start - 1;
    if (this.#tag !== "body" && !HEAD_TAG.test(this.#tag)) this.bannerAt ??= start - 1;
  }

  onattribname(start: number, end: number): void {
    this.#attribute = this.#html.slice(start, end).toLowerCase();
  }

  onattribdata(start: number, end: number): void {
    if (this.#attribute === "style") this.styles.push({ start, end, ofPage: /^(?:html|body)$/.test(this.#tag) });
    if (this.#attribute !== "href" && this.#attribute !== "xlink:href") return;
    if (this.#tag === "base") this.base ??= this.#html.slice(start, end);
    else if (LINK_TAG.test(this.#tag)) this.spans.push({ kind: "href", start, end });
  }

  onopentagend(end: number): void {
    if (this.#tag === "body") this.bannerAt ??= end + 1;
  }

  onselfclosingtag(end: number): void {
    this.onopentagend(end);
  }

  onclosetag(start: number, end: number): void {
    this.#tag = "";
    if (this.#html.slice(start, end).toLowerCase() === "a") this.#inLink = false;
  }

  ontext(start: number, end: number): void {
    // The tokenizer reports the rest of a tag that the source breaks off in as text, from -1 or from within the tag.
    if (start < 0 || (start > 0 && this.#html[start - 1] !== ">" && this.#html[start] !== "<")) return;
    const text = this.#html.slice(start, end);
    if (UNSHOWN_TEXT_TAG.test(this.#tag)) {
      if (/<[a-z]/i.test(text) && /\bstyle\s*=/i.test(text)) this.styles.push({ start, end, ofPage: true });
      return;
    }
    if (text.trim() === "") return;
    this.bannerAt ??= start;
    if (!this.#inLink) this.spans.push({ kind: "text", start, end });
  }

  oncomment(start: number, end: number, offset: number): void {
    if (/^\[if\b/i.test(this.#html.slice(start, start + 4)))
      this.spans.push({ kind: "conditional", start, end: end - offset });
  }

  ondeclaration(_start: number, end: number): void {
    this.afterDoctype ||= end + 1;
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}
