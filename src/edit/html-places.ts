// Finds, in one pass over HTML source, where a banner can go and where the links stand. It cuts the source just as
// the reader does, and gives offsets, so that it can be spliced without touching another character.
import type { StartTag } from "../mail/html/document.js";
import { MarkupReader, type MarkupSink, type Span, valueSpans } from "../mail/html/markup.js";
import { OpenElements } from "../mail/html/open-elements.js";
import type { Tag } from "../mail/html/tags.js";

export interface HtmlPlaces {
  /** Before anything that is shown, and inside nothing but the body. */
  readonly bannerAt: number;
  /** Before any style sheet, and not after the banner. */
  readonly sheetsAt: number;
  /** Inline styles, and raw text with markup in it, which a client may read otherwise than we do. */
  readonly styles: readonly (Span & { readonly ofPage: boolean })[];
  /** The first `<base>` address, as written. */
  readonly base: string | undefined;
  /** Attribute values that are links, and Outlook's own markup. */
  readonly spans: readonly (Span & { readonly kind: "href" | "conditional" })[];
  /** Text outside links. Each run is the pieces that a reader sees as one line, as only tags like `<b>` part them. */
  readonly runs: readonly (readonly Span[])[];
}

/** `v:` shapes are the buttons of Outlook for Windows. */
const LINK_TAG = /^(?:a|area|v:\w+)$/;
const LINK_ATTRIBUTE = /^(?:xlink:)?href$/;
const WITHIN_LINE = /^(?:wbr|span|font|b|strong|i|em|u|small|big|tt|code|mark|nobr)$/;
const HEAD_TAG = /^(?:html|head|meta|link|base|title|style|script)$/;
const DOCTYPE = /^\s*(?:<\?[^>]*>\s*)?<!doctype[^>]*>/i;

export function findPlaces(html: string): HtmlPlaces {
  const finder = new Finder(html);
  new MarkupReader(html, finder).read();
  const { bannerAt = DOCTYPE.exec(html)?.[0].length ?? 0, sheetsAt, styles, base, spans, runs } = finder;
  return { bannerAt, sheetsAt: Math.min(sheetsAt ?? bannerAt, bannerAt), styles, base, spans, runs };
}

class Finder implements MarkupSink {
  readonly spans: HtmlPlaces["spans"][number][] = [];
  readonly styles: HtmlPlaces["styles"][number][] = [];
  readonly runs: Span[][] = [];
  bannerAt: number | undefined;
  sheetsAt: number | undefined;
  base: string | undefined;
  readonly #open = new OpenElements();
  readonly #html: string;
  #inLink = false;
  #run: Span[] | undefined;

  constructor(html: string) {
    this.#html = html;
  }

  get current(): { readonly tag: Tag } {
    return this.#open.current;
  }

  get inForeign(): boolean {
    return this.#open.inForeign;
  }

  get inDoubt(): boolean {
    return this.#open.inDoubt;
  }

  tag(written: string): Tag {
    return this.#open.tag(written);
  }

  startTag(tag: Tag, attributes: ReadonlyMap<string, string> | undefined): StartTag {
    return this.#open.startTag(tag, attributes);
  }

  start(startTag: StartTag, selfClosed: boolean, from: number, to: number): void {
    this.#open.start(startTag, selfClosed);
    const tag = startTag.tag.name;
    if (tag === "a") this.#inLink = true;
    if (partsText(startTag)) this.#run = undefined;
    if (tag === "style" || tag === "link") this.sheetsAt ??= from;
    if (!HEAD_TAG.test(tag)) this.bannerAt ??= tag === "body" ? to : from;
    if (startTag.attributes.size === 0) return;
    for (const { name, start, end } of valueSpans(this.#html, from)) {
      if (name === "style") this.styles.push({ start, end, ofPage: tag === "html" || tag === "body" });
      if (!LINK_ATTRIBUTE.test(name)) continue;
      if (tag === "base") this.base ??= this.#html.slice(start, end);
      else if (LINK_TAG.test(tag)) this.spans.push({ kind: "href", start, end });
    }
  }

  stray({ tag }: StartTag, from: number): void {
    if (!LINK_TAG.test(tag.name)) return;
    for (const { name, start, end } of valueSpans(this.#html, from))
      if (LINK_ATTRIBUTE.test(name)) this.spans.push({ kind: "href", start, end });
  }

  end(tag: Tag): void {
    if (!WITHIN_LINE.test(tag.name) || (tag === this.current.tag && partsText(this.#open.current)))
      this.#run = undefined;
    this.#open.end(tag);
    if (tag.name === "a") this.#inLink = false;
  }

  content(kind: "text" | "comment", text: string, start: number, end: number): void {
    const source = this.#html.slice(start, end);
    const { tag } = this.current;
    if (kind === "comment") {
      const inner = start + "<!--".length;
      if (/^\[if\b/i.test(text)) this.spans.push({ kind: "conditional", start: inner, end: inner + text.length });
    } else if (tag.textEnd || tag.name === "option") {
      if (/<[a-z]/i.test(source) && /\bstyle\s*=/i.test(source)) this.styles.push({ start, end, ofPage: true });
    } else if (source.trim() === "") this.#run = undefined;
    else {
      this.bannerAt ??= start;
      // In a CDATA section a new tag would be text.
      if (this.#inLink || this.#html.endsWith("<![CDATA[", start)) return;
      this.#run ??= [];
      if (this.#run.push({ start, end }) === 1) this.runs.push(this.#run);
    }
  }
}

function partsText({ tag, attributes }: StartTag): boolean {
  return !WITHIN_LINE.test(tag.name) || attributes.has("hidden") || /display/i.test(attributes.get("style") ?? "");
}
