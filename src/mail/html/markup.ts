// Cuts HTML into tags, comments and text as a browser does (WHATWG HTML 13.2.5), in linear time. It jumps from tag to
// tag and knows a repeated one on sight, where htmlparser2's tokenizer steps through every character. Reading and
// editing both use it, so that no link is judged that cannot be rewritten.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { enforceLimit } from "../limits.js";
import type { StartTag } from "./document.js";
import type { Tag } from "./tags.js";

const [SLASH, LESS, GREATER] = [0x2f, 0x3c, 0x3e];
const SPACE = "\\t\\n\\f\\r ";
const NAME = new RegExp(`[^${SPACE}/>]*`, "y");
const VALUE = `"([^"]*)"?|'([^']*)'?|([^${SPACE}>]*)`;
/** An attribute, or else the end of the tag. */
const ATTRIBUTE = new RegExp(
  `[${SPACE}/]*(?:([^${SPACE}/>][^${SPACE}/>=]*)(?:[${SPACE}]*=[${SPACE}]*(?:${VALUE}))?|>)`,
  "y",
);
const COMMENT = /<!--(?:-?>|(.*?)(?:--!?>|$))/sy;
const SCRIPT_MARK = new RegExp(`<!(?=--)|-->|</?script[${SPACE}/>]`, "gi");
const SVG_FILE = /^\s*<(?:\?xml|svg|!doctype svg)/i;
const LINK_TAG = new RegExp(`<(?:a|area|form|button|input|i?frame|embed|object|meta|base)[${SPACE}/]`, "gi");

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Takes the pieces in order, each with where it starts and ends in the source. What is open decides how the next is cut. */
export interface MarkupSink {
  readonly current: { readonly tag: Tag };
  readonly inForeign: boolean;
  /** Mail programs and browsers may no longer agree on what is open. */
  readonly inDoubt: boolean;
  tag(written: string): Tag;
  startTag(tag: Tag, attributes: ReadonlyMap<string, string> | undefined): StartTag;
  start(startTag: StartTag, selfClosed: boolean, start: number, end: number): void;
  end(tag: Tag): void;
  content(kind: "text" | "comment", text: string, start: number, end: number): void;
  /** After all else, a tag that we took for part of a comment, a value or raw text, and another program may not. */
  stray(startTag: StartTag, start: number): void;
}

interface WrittenTag {
  /** From its < to its >. */
  readonly text: string;
  readonly startTag: StartTag;
  readonly selfClosed: boolean;
}

export class MarkupReader {
  readonly #html: string;
  readonly #isSvg: boolean;
  readonly #elements: MarkupSink;
  /** The last one with each fingerprint. */
  readonly #written = new Map<number, WrittenTag>();
  /** Where another program may first have cut the source otherwise, and the start tags that we have met since. */
  #fork: { readonly at: number; readonly startTags: Set<number> } | undefined;

  constructor(html: string, elements: MarkupSink) {
    this.#elements = elements;
    this.#html = html;
    this.#isSvg = SVG_FILE.test(html) && !/<html/i.test(html);
  }

  read(): void {
    const html = this.#html;
    for (let at = 0; at < html.length; ) at = html.charCodeAt(at) === LESS ? this.#markup(at) : this.#textRun(at);
    if (this.#fork) this.#readStrays(this.#fork.at, this.#fork.startTags);
  }

  #readStrays(from: number, met: ReadonlySet<number>): void {
    const html = this.#html;
    let reread = 0;
    LINK_TAG.lastIndex = from;
    for (let found = LINK_TAG.exec(html); found; found = LINK_TAG.exec(html)) {
      const { index } = found;
      if (met.has(index)) continue;
      const written = this.#readTag(index, index + 1);
      reread += written?.text.length ?? html.length - index;
      enforceLimit("characters of ambiguous HTML", reread);
      if (written) this.#elements.stray(written.startTag, index);
    }
  }

  // Each of the following takes where its piece begins, and gives where the next one does.

  #markup(at: number): number {
    const html = this.#html;
    if (at + 1 === html.length) return this.#textRun(at);
    const next = html.charCodeAt(at + 1);
    if (isLetter(next)) return this.#startTag(at);
    if (next === SLASH && isLetter(html.charCodeAt(at + 2))) return this.#endTag(at);
    if (html.startsWith("<!--", at)) return this.#comment(at);
    const isCdata = html.startsWith("<![CDATA[", at);
    if (isCdata) this.#fork ??= { at, startTags: new Set() };
    if (isCdata && (this.#isSvg || this.#elements.inForeign)) {
      const end = this.#find("]]>", at);
      const start = at + "<![CDATA[".length;
      this.#elements.content("text", html.slice(start, end), start, end);
      return end + "]]>".length;
    }
    return "/!?".includes(html.charAt(at + 1)) ? this.#find(">", at) + 1 : this.#textRun(at);
  }

  #textRun(at: number): number {
    return this.#text(at, this.#find("<", at + 1));
  }

  #text(at: number, end: number): number {
    const elements = this.#elements;
    const text = this.#html.slice(at, end);
    const hasEntities = text.includes("&") && (!elements.current.tag.isRawText || elements.inForeign);
    if (end > at) elements.content("text", hasEntities ? decodeHTML(text) : text, at, end);
    return end;
  }

  #comment(at: number): number {
    COMMENT.lastIndex = at;
    this.#elements.content("comment", COMMENT.exec(this.#html)?.[1] ?? "", at, COMMENT.lastIndex);
    return COMMENT.lastIndex;
  }

  #startTag(at: number): number {
    const html = this.#html;
    // The first > may stand in a value, which only makes the fingerprint weaker.
    const fingerprint = fingerprintOf(html, at, this.#find(">", at));
    let written = this.#written.get(fingerprint);
    if (written === undefined || html.slice(at, at + written.text.length) !== written.text) {
      written = this.#readTag(at, at + 1);
      if (!written) return html.length;
      this.#written.set(fingerprint, written);
    }
    const { text, startTag, selfClosed } = written;
    const textEnd = this.#elements.inForeign ? undefined : startTag.tag.textEnd;
    const end = at + text.length;
    this.#elements.start(startTag, selfClosed, at, end);
    this.#fork?.startTags.add(at);
    // What follows is raw text or markup, depending on what is open.
    if (this.#elements.inDoubt && (startTag.tag.textEnd || startTag.tag.name === "noscript"))
      this.#fork ??= { at: end, startTags: new Set() };
    if (!textEnd) return end;
    if (startTag.tag.name === "script") return this.#text(end, endOfScript(html, end));
    textEnd.lastIndex = end;
    return this.#text(end, textEnd.exec(html)?.index ?? html.length);
  }

  #endTag(at: number): number {
    const html = this.#html;
    const { tag } = this.#elements.current;
    const close = at + 2 + tag.name.length;
    // Nearly always it ends the innermost element, whose tag need not be looked up.
    if (close < html.length && html.charCodeAt(close) === GREATER && html.startsWith(tag.name, at + 2)) {
      this.#elements.end(tag);
      return close + 1;
    }
    const written = this.#readTag(at, at + 2);
    if (!written) return html.length;
    this.#elements.end(written.startTag.tag);
    return at + written.text.length;
  }

  /** Undefined if the document breaks off in it. */
  #readTag(at: number, nameAt: number): WrittenTag | undefined {
    const html = this.#html;
    NAME.lastIndex = nameAt;
    NAME.test(html);
    const tag = this.#elements.tag(html.slice(nameAt, NAME.lastIndex));
    let attributes: Map<string, string> | undefined;
    let end = NAME.lastIndex;
    let selfClosed = false;
    while (end >= html.length || html.charCodeAt(end) !== GREATER) {
      ATTRIBUTE.lastIndex = end;
      const match = ATTRIBUTE.exec(html);
      if (!match) return undefined;
      end = ATTRIBUTE.lastIndex;
      const name = match[1]?.toLowerCase();
      if (name === undefined) {
        selfClosed = html.charCodeAt(--end - 1) === SLASH;
        break;
      }
      const value = match[2] ?? match[3] ?? match[4] ?? "";
      attributes ??= new Map();
      if (!attributes.has(name)) attributes.set(name, value.includes("&") ? decodeHTMLAttribute(value) : value);
    }
    return { text: html.slice(at, end + 1), startTag: this.#elements.startTag(tag, attributes), selfClosed };
  }

  #find(wanted: string, from: number): number {
    const at = this.#html.indexOf(wanted, from);
    return at < 0 ? this.#html.length : at;
  }
}

/** Where the values stand in the start tag whose < is `at`, without their quotes. Repeated names are listed too. */
export function* valueSpans(html: string, at: number): Generator<Span & { readonly name: string }> {
  NAME.lastIndex = at + 1;
  NAME.test(html);
  for (let next = NAME.lastIndex; ; ) {
    ATTRIBUTE.lastIndex = next;
    const [, name, double, single, bare] = ATTRIBUTE.exec(html) ?? [];
    if (name === undefined) return;
    next = ATTRIBUTE.lastIndex;
    const value = double ?? single ?? bare;
    const end = bare === undefined ? next - 1 : next;
    if (value) yield { name: name.toLowerCase(), start: end - value.length, end };
  }
}

/** WHATWG HTML 13.2.5.15 to 31: after `<!--` and `<script>`, the first end tag does not end the script. */
function endOfScript(html: string, from: number): number {
  let state: "plain" | "escaped" | "nested" = "plain";
  SCRIPT_MARK.lastIndex = from;
  for (let mark = SCRIPT_MARK.exec(html); mark; mark = SCRIPT_MARK.exec(html)) {
    const [written] = mark;
    if (written === "-->") state = "plain";
    else if (written.startsWith("</")) {
      if (state !== "nested") return mark.index;
      state = "escaped";
    } else if (written === "<!") state = state === "plain" ? "escaped" : state;
    else if (state === "escaped") state = "nested";
  }
  return html.length;
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

/** From a few of its characters, as hashing them all costs more than reading a tag anew now and then. */
function fingerprintOf(html: string, start: number, end: number): number {
  let hash = end - start;
  const step = (hash >> 3) + 1;
  for (let at = end - 1; at > start; at -= step) hash = (hash * 31 + html.charCodeAt(at)) & 0xffffff;
  return hash;
}
