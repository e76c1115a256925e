// Builds the list of nodes from start and end tags. It follows a browser where that decides what a style applies to
// (implied and ignored tags, text astray in a table), in time that does not grow with the depth.
// htmlparser2's own Parser does neither, so `<table hidden>lure` would pass for hidden, though a browser shows it.
import { enforceLimit } from "../limits.js";
import type { HtmlElement, HtmlNode, StartTag } from "./document.js";
import { describeTag, HEADINGS, type Tag } from "./tags.js";

const CELLS = ["td", "th", "caption"];
/** WHATWG HTML 13.2.6: what is in these is HTML again. */
const HTML_IN_SVG = ["foreignobject", "desc", "title"];
const HTML_IN_MATH = ["mi", "mo", "mn", "ms", "mtext"];
const FONT_STYLES = ["color", "face", "size"];
const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();
const UNSTYLED: ReadonlyMap<string, string> = new Map([["style", "all:initial"]]);

export class OpenElements {
  readonly #open: HtmlElement[] = [];
  /** For each of those, the depth of the next element outwards that has its name. */
  readonly #namesakes: number[] = [];
  /** By name, in each spelling that was met. */
  readonly #tags = new Map<string, Tag>();
  readonly #table = this.tag("table");
  readonly #paragraph = this.tag("p");
  readonly #svg = this.tag("svg");
  readonly #math = this.tag("math");
  /** Every <html> and <body> tag adds its attributes to the one element of that name. */
  readonly #roots = { html: new Map<string, string>(), body: new Map<string, string>() };
  #spellings = 0;
  readonly #impliedRows = this.startTag(this.tag("tbody"));
  readonly #impliedRow = this.startTag(this.tag("tr"));
  #inForm = false;
  /** Set for good by anything in SVG or MathML but well-nested tags of their own, as not every rule for it is followed here. */
  inDoubt = false;

  /** Without a list, it only keeps track of what is open. */
  constructor(private readonly nodes?: HtmlNode[]) {
    this.#push(this.startTag(this.tag("html"), this.#roots.html), undefined);
    this.#push(this.startTag(this.tag("body"), this.#roots.body), this.current);
  }

  get current(): HtmlElement {
    return this.#open[this.#open.length - 1] as HtmlElement;
  }

  /** In SVG or MathML, where `<style>` and its like hold markup, and any tag may close itself. */
  get inForeign(): boolean {
    const svg = this.#svg.openAt;
    const math = this.#math.openAt;
    return svg !== math && Math.max(svg, math) > this.#innermost(svg > math ? HTML_IN_SVG : HTML_IN_MATH);
  }

  get #nearForeign(): boolean {
    return this.#svg.openAt !== this.#math.openAt;
  }

  tag(written: string): Tag {
    let tag = this.#tags.get(written);
    if (!tag) {
      const name = written.toLowerCase();
      tag = name === written ? describeTag(name) : this.tag(name);
      this.#tags.set(written, tag);
    }
    return tag;
  }

  startTag(tag: Tag, attributes = NO_ATTRIBUTES): StartTag {
    return { tag, attributes, spelling: this.#spellings++ };
  }

  start(startTag: StartTag, selfClosed: boolean): void {
    const { tag, attributes } = startTag;
    const { name, parents } = tag;
    if (tag.raisesDoubt || (this.#nearForeign && !this.#nestsPlainly(tag))) this.inDoubt = true;
    if (parents) {
      if (this.#table.openAt < 0) return;
      while (!parents.includes(this.current.name)) this.#pop();
      if (parents.length > 1 && this.current.tag === this.#table) this.#push(this.#impliedRows, this.current);
      if (parents[0] === "tr" && this.current.tag !== this.#impliedRow.tag) this.#push(this.#impliedRow, this.current);
      this.#push(startTag, this.current);
      if (tag.isVoid) this.#pop();
    } else if (name === "html" || name === "body") {
      for (const [key, value] of attributes) if (!this.#roots[name].has(key)) this.#roots[name].set(key, value);
    } else if (name === "image" && !this.inForeign)
      this.#startContent(this.startTag(this.tag("img"), attributes), true);
    else if (name !== "head") this.#startContent(startTag, selfClosed);
  }

  end(tag: Tag): void {
    const { name } = tag;
    if (tag !== this.current.tag && this.#nearForeign) this.inDoubt = true;
    if (name === "body" || name === "html") return;
    if (name === "form") this.#inForm = false;
    if (tag === this.#paragraph && this.inForeign) this.start(this.startTag(tag), false);
    if (tag === this.current.tag) this.#pop();
    else if (name === "br") this.start(this.startTag(tag), false);
    else if (tag === this.#table) for (const depth = tag.openAt; depth >= 0 && this.#open.length > depth; ) this.#pop();
    else this.#endAt(tag.isHeading ? this.#innermost(HEADINGS) : tag.openAt);
  }

  endAll(): void {
    while (this.#open.length > 0) this.#pop();
  }

  content(kind: "text" | "comment", text: string): void {
    if (this.current.tag.isTableFrame && text.trim() === "") return;
    this.#add({ kind, text, parent: this.#parentOfContent() });
  }

  stray(startTag: StartTag): void {
    while (this.current.name !== "body") this.#pop();
    this.#push(startTag, this.current);
    this.#pop();
  }

  #nestsPlainly(tag: Tag): boolean {
    const isHtml =
      tag.endsForeign || tag.isBlock || tag.isVoid || tag.parents || /^(?:font|html|head|body)$/.test(tag.name);
    const mixes = tag === (this.#svg.openAt < 0 ? this.#svg : this.#math);
    return this.inForeign && !isHtml && !mixes && this.#innermost(tag.ends) < 0;
  }

  #startContent(startTag: StartTag, selfClosed: boolean): void {
    const { tag, attributes } = startTag;
    const { name } = tag;
    // WHATWG HTML 13.2.6.5: SVG has a font element of its own.
    const endsForeign = tag.endsForeign || (name === "font" && FONT_STYLES.some((key) => attributes.has(key)));
    while (endsForeign && this.inForeign) this.#pop();
    // A form astray in a table holds nothing, nor does a form in a form or a list box in a list box.
    const isEmpty = name === "form" ? this.#inForm || this.#outsideCell() : name === "select" && tag.openAt >= 0;
    this.#inForm ||= name === "form";
    if (tag === this.#table && this.#outsideCell()) this.end(tag);
    if (tag.isBlock) this.#endAt(this.#paragraph.openAt);
    if (tag.isHeading && this.current.tag.isHeading) this.#pop();
    if (tag.ends.length > 0) this.#endAt(this.#innermost(tag.ends));
    const closesItself =
      selfClosed && (this.inForeign || tag === this.#svg || tag === this.#math || name.includes(":"));
    this.#push(startTag, this.#parentOfContent());
    if (tag.isVoid || isEmpty || closesItself) this.#pop();
  }

  #outsideCell(): boolean {
    return this.#table.openAt > this.#innermost(CELLS);
  }

  #innermost(names: readonly string[]): number {
    return names.reduce((depth, name) => Math.max(depth, this.#tags.get(name)?.openAt ?? -1), -1);
  }

  /** What stands in a table but in no cell is moved out in front of the table. */
  #parentOfContent(): HtmlElement {
    const { current } = this;
    return (current.tag.isTableFrame && this.#open[this.#table.openAt]?.parent) || current;
  }

  /** Ends the element at that depth and those in it, unless a table lies between. */
  #endAt(depth: number): void {
    if (depth <= this.#table.openAt) return;
    const { isBlock, parents } = (this.#open[depth] as HtmlElement).tag;
    let misnested = false;
    let aroundBlock = false;
    while (this.#open.length > depth + 1) {
      const inner = this.#pop();
      misnested ||= inner.attributes.size > 0 && !(inner.tag.isBlock && isBlock);
      // In `<b><span><div></b>` a browser moves the block, with the text already in it, out of the span.
      if (inner.tag.isBlock) aroundBlock = !isBlock && !parents;
      else if (aroundBlock) {
        const attributes = new Map([...inner.attributes, ...UNSTYLED]);
        Object.assign(inner, { attributes, spelling: this.startTag(inner.tag, attributes).spelling });
      }
    }
    this.#pop();
    // A browser carries such an element's styles on, by rules that are not followed here. So what comes next
    // inherits nothing that could hide it.
    if (misnested && !parents) this.#push(this.startTag(this.tag("span"), UNSTYLED), this.#parentOfContent());
  }

  #push({ tag, attributes, spelling }: StartTag, parent: HtmlElement | undefined): void {
    const depth = this.#open.length;
    const element: HtmlElement = { kind: "element", name: tag.name, tag, attributes, spelling, parent, depth };
    this.#namesakes[depth] = tag.openAt;
    tag.openAt = depth;
    this.#open.push(element);
    this.#add(element);
  }

  #pop(): HtmlElement {
    const element = this.#open.pop() as HtmlElement;
    element.tag.openAt = this.#namesakes[element.depth] as number;
    this.nodes?.push({ kind: "end", element });
    return element;
  }

  #add(node: HtmlNode): void {
    if (this.nodes) enforceLimit("HTML nodes", this.nodes.push(node));
  }
}
