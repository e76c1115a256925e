// Parses HTML into a flat list of nodes that know their parent. It follows the browser's tree building where that
// decides what a style applies to (implied and ignored end tags, text astray in a table), in time linear at any depth.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { enforceLimit } from "../limits.js";

export interface HtmlElement {
  readonly kind: "element";
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly parent: HtmlElement | undefined;
}

export type HtmlNode =
  | HtmlElement
  | { readonly kind: "end"; readonly element: HtmlElement }
  | { readonly kind: "text" | "comment"; readonly text: string; readonly parent: HtmlElement | undefined };

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export const BLOCKS = names(
  "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre section summary table ul xmp",
);
const VOID = names(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr",
);
const RAW_TEXT = names("script style xmp iframe noembed noframes plaintext");
const TABLE_FRAME = names("table tbody thead tfoot tr colgroup");
const TABLE_PARTS = names("tbody thead tfoot tr td th caption colgroup col");
const HEAD_CONTENT = names("base link meta title style script noscript template");
const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];
/** The open elements that a start tag ends. */
const ENDED_BY = new Map<string, readonly string[]>([
  ...["a", "li", "button", "option", "nobr", "select"].map((name): [string, string[]] => [name, [name]]),
  ...["dd", "dt"].map((name): [string, string[]] => [name, ["dd", "dt"]]),
  ...["td", "th"].map((name): [string, string[]] => [name, ["td", "th", "caption", "colgroup"]]),
  ["tr", ["tr", "td", "th", "caption", "colgroup"]],
  ...["tbody", "thead", "tfoot"].map((name): [string, string[]] => [
    name,
    ["tbody", "thead", "tfoot", "tr", "td", "th", "caption", "colgroup"],
  ]),
]);
const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();

export function parseHtml(html: string): HtmlNode[] {
  const builder = new DocumentBuilder(html);
  // The tokenizer skips through attribute values only when it need not look for entities.
  const tokenizer = new Tokenizer({ decodeEntities: false }, builder);
  tokenizer.write(html);
  tokenizer.end();
  return builder.nodes;
}

class DocumentBuilder implements TokenizerCallbacks {
  readonly nodes: HtmlNode[] = [];
  readonly #html: string;
  readonly #open: HtmlElement[] = [];
  /** For each tag name, where in #open it stands. */
  readonly #depths = new Map<string, number[]>();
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
    this.#start(VOID.has(this.#tag));
  }

  onselfclosingtag(): void {
    this.#start(VOID.has(this.#tag) || this.#tag === "svg" || this.#tag.includes(":") || this.isInForeignContext());
  }

  onclosetag(start: number, end: number): void {
    const name = this.#html.slice(start, end).toLowerCase();
    if (name === "br") this.#add({ kind: "element", name, attributes: NO_ATTRIBUTES, parent: this.#open.at(-1) });
    else if (name === "table") this.#endFrom(this.#depthOf(name));
    else if (HEADINGS.includes(name)) this.#end(HEADINGS);
    else if (name !== "body" && name !== "html") this.#end([name]);
  }

  ontext(start: number, end: number): void {
    const text = this.#html.slice(start, end);
    const inside = this.#open.at(-1)?.name ?? "";
    if ((inside === "head" || TABLE_FRAME.has(inside)) && text.trim() === "") return;
    if (inside === "head") this.#end(["head"]);
    const decoded = text.includes("&") && !RAW_TEXT.has(inside) ? decodeHTML(text) : text;
    this.#add({ kind: "text", text: decoded, parent: this.#parentOfContent() });
  }

  oncomment(start: number, end: number, offset: number): void {
    this.#add({ kind: "comment", text: this.#html.slice(start, end - offset), parent: this.#parentOfContent() });
  }

  oncdata(start: number, end: number, offset: number): void {
    // Outside SVG this is a comment that ends at the first ">", and what follows it is shown.
    const data = this.#html.slice(start, end - offset);
    const text = this.isInForeignContext() ? data : data.slice(data.indexOf(">") + 1 || data.length);
    this.#add({ kind: "text", text, parent: this.#parentOfContent() });
  }

  onend(): void {
    this.#endFrom(0);
  }

  isInForeignContext(): boolean {
    return this.#depthOf("svg") > this.#depthOf("foreignobject");
  }

  onattribentity(): void {}
  ontextentity(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  #start(empty: boolean): void {
    const name = this.#tag;
    const isTablePart = TABLE_PARTS.has(name);
    if (isTablePart && this.#depthOf("table") < 0) return;
    if ((name === "body" || name === "html") && this.#depthOf(name) >= 0) return;
    const inside = this.#open.at(-1)?.name ?? "";
    if (inside === "head" && !HEAD_CONTENT.has(name)) this.#end(["head"]);
    if (name === "table" && TABLE_FRAME.has(inside)) this.#endFrom(this.#depthOf("table"));
    if (BLOCKS.has(name) && this.#depthOf("p") >= 0) this.#end(["p"]);
    for (const ended of ENDED_BY.get(name) ?? []) if (this.#depthOf(ended) >= 0) this.#end([ended]);
    if (isTablePart) while (!TABLE_FRAME.has(this.#open.at(-1)?.name ?? "table")) this.#endFrom(this.#open.length - 1);

    const parent = isTablePart ? this.#open.at(-1) : this.#parentOfContent();
    const element: HtmlElement = { kind: "element", name, attributes: this.#attributes ?? NO_ATTRIBUTES, parent };
    this.#add(element);
    if (empty) {
      this.#add({ kind: "end", element });
      return;
    }
    const depths = this.#depths.get(name);
    if (depths) depths.push(this.#open.length);
    else this.#depths.set(name, [this.#open.length]);
    this.#open.push(element);
  }

  /** What stands in a table but in no cell is moved out in front of the table. */
  #parentOfContent(): HtmlElement | undefined {
    const top = this.#open.at(-1);
    return top && TABLE_FRAME.has(top.name) ? this.#open[this.#depthOf("table")]?.parent : top;
  }

  /** Ends the innermost element with one of these names, unless a table lies between. */
  #end(candidates: readonly string[]): void {
    let depth = -1;
    for (const name of candidates) depth = Math.max(depth, this.#depthOf(name));
    if (depth > this.#depthOf("table")) this.#endFrom(depth);
  }

  #endFrom(depth: number): void {
    while (depth >= 0 && this.#open.length > depth) {
      const element = this.#open.pop() as HtmlElement;
      this.#depths.get(element.name)?.pop();
      this.#add({ kind: "end", element });
    }
  }

  #depthOf(name: string): number {
    return this.#depths.get(name)?.at(-1) ?? -1;
  }

  #add(node: HtmlNode): void {
    enforceLimit("HTML nodes", this.nodes.push(node));
  }
}
