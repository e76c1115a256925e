// Builds the list of nodes from start and end tags. It follows a browser where that decides what a style applies to
// (implied and ignored tags, text astray in a table), in time that does not grow with the depth.
import { enforceLimit } from "../limits.js";
import type { HtmlElement, HtmlNode } from "./document.js";
import { BLOCKS, ENDED_BY, ENDS_SVG, HEADINGS, TABLE_FRAME, TABLE_PARENTS, VOID } from "./tags.js";

export const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();
const IN_DOUBT: ReadonlyMap<string, string> = new Map([["style", "all:initial"]]);

export class OpenElements {
  readonly nodes: HtmlNode[] = [];
  readonly #open: HtmlElement[] = [];
  /** For each tag name, where in #open it stands. */
  readonly #depths = new Map<string, number[]>();
  /** Every <html> and <body> tag adds its attributes to the one element of that name. */
  readonly #roots = { html: new Map<string, string>(), body: new Map<string, string>() };
  #inForm = false;

  constructor() {
    this.#push("html", this.#roots.html, undefined);
    this.#push("body", this.#roots.body, this.current);
  }

  get current(): HtmlElement {
    return this.#open[this.#open.length - 1] as HtmlElement;
  }

  get inSvg(): boolean {
    return this.#depthOf("svg") > this.#depthOf("foreignobject");
  }

  start(name: string, attributes: ReadonlyMap<string, string>, selfClosed: boolean): void {
    if (name === "html" || name === "body") {
      for (const [key, value] of attributes) if (!this.#roots[name].has(key)) this.#roots[name].set(key, value);
      return;
    }
    if (name === "head") return;
    while (this.inSvg && ENDS_SVG.has(name)) this.#pop();
    // A form astray in a table holds nothing, nor does a form in a form or a list box in a list box.
    const isEmpty =
      name === "form" ? this.#inForm || this.#outsideCell() : name === "select" && this.#depthOf(name) >= 0;
    this.#inForm ||= name === "form";
    const parents = TABLE_PARENTS.get(name);
    if (parents) {
      if (this.#depthOf("table") < 0) return;
      while (!parents.includes(this.current.name)) this.#pop();
      if (parents.length > 1 && this.current.name === "table") this.#push("tbody", NO_ATTRIBUTES, this.current);
      if (parents[0] === "tr" && this.current.name !== "tr") this.#push("tr", NO_ATTRIBUTES, this.current);
    } else {
      if (name === "table" && this.#outsideCell()) this.end("table");
      if (BLOCKS.has(name)) this.#endAt(this.#depthOf("p"));
      if (HEADINGS.includes(name) && HEADINGS.includes(this.current.name)) this.#pop();
      for (const ended of ENDED_BY.get(name) ?? []) this.#endAt(this.#depthOf(ended));
    }
    this.#push(name, attributes, parents ? this.current : this.#parentOfContent());
    if (VOID.has(name) || isEmpty || (selfClosed && (this.inSvg || name.includes(":")))) this.#pop();
  }

  end(name: string): void {
    if (name === "body" || name === "html") return;
    if (name === "form") this.#inForm = false;
    if (name === "p" && this.inSvg) this.start(name, NO_ATTRIBUTES, false);
    if (name === this.current.name) this.#pop();
    else if (name === "br") this.start(name, NO_ATTRIBUTES, false);
    else if (name === "table")
      for (const depth = this.#depthOf(name); depth >= 0 && this.#open.length > depth; ) this.#pop();
    else
      this.#endAt(
        HEADINGS.includes(name) ? Math.max(...HEADINGS.map((heading) => this.#depthOf(heading))) : this.#depthOf(name),
      );
  }

  endAll(): void {
    while (this.#open.length > 0) this.#pop();
  }

  content(kind: "text" | "comment", text: string): void {
    if (TABLE_FRAME.has(this.current.name) && text.trim() === "") return;
    this.#add({ kind, text, parent: this.#parentOfContent() });
  }

  #outsideCell(): boolean {
    return this.#depthOf("table") > Math.max(this.#depthOf("td"), this.#depthOf("th"), this.#depthOf("caption"));
  }

  /** What stands in a table but in no cell is moved out in front of the table. */
  #parentOfContent(): HtmlElement {
    const { current } = this;
    return (TABLE_FRAME.has(current.name) && this.#open[this.#depthOf("table")]?.parent) || current;
  }

  /** Ends the element at that depth and those in it, unless a table lies between. */
  #endAt(depth: number): void {
    if (depth <= this.#depthOf("table")) return;
    const name = this.#open[depth]?.name ?? "";
    let misnested = false;
    let aroundBlock = false;
    while (this.#open.length > depth + 1) {
      const inner = this.#pop();
      misnested ||= inner.attributes.size > 0 && !(BLOCKS.has(inner.name) && BLOCKS.has(name));
      // In `<b><span><div></b>` a browser moves the block, with the text already in it, out of the span.
      if (BLOCKS.has(inner.name)) aroundBlock = !BLOCKS.has(name) && !TABLE_PARENTS.has(name);
      else if (aroundBlock) Object.assign(inner, { attributes: new Map([...inner.attributes, ...IN_DOUBT]) });
    }
    this.#pop();
    // A browser carries such an element's styles on, by rules that are not followed here. So what comes next
    // inherits nothing that could hide it.
    if (misnested && !TABLE_PARENTS.has(name)) this.#push("span", IN_DOUBT, this.#parentOfContent());
  }

  #push(name: string, attributes: ReadonlyMap<string, string>, parent: HtmlElement | undefined): void {
    const depth = this.#open.length;
    const element: HtmlElement = { kind: "element", name, attributes, parent, depth };
    const depths = this.#depths.get(name);
    if (depths) depths.push(depth);
    else this.#depths.set(name, [depth]);
    this.#open.push(element);
    this.#add(element);
  }

  #pop(): HtmlElement {
    const element = this.#open.pop() as HtmlElement;
    this.#depths.get(element.name)?.pop();
    this.nodes.push({ kind: "end", element });
    return element;
  }

  #depthOf(name: string): number {
    return this.#depths.get(name)?.at(-1) ?? -1;
  }

  #add(node: HtmlNode): void {
    enforceLimit("HTML nodes", this.nodes.push(node));
  }
}
