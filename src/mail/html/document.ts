// Parses HTML into a flat list of nodes in document order, each of which knows its parent.
// Any text is a document, and a list needs no recursion however deep the elements nest.
import { MarkupReader } from "./markup.js";
import { OpenElements } from "./open-elements.js";
import type { Tag } from "./tags.js";

export interface StartTag {
  readonly tag: Tag;
  readonly attributes: ReadonlyMap<string, string>;
  /**
   * Only start tags that are written alike have the same. Mail repeats most of its tags letter for letter,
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

export function parseHtml(html: string): HtmlNode[] {
  const nodes: HtmlNode[] = [];
  const elements = new OpenElements(nodes);
  new MarkupReader(html, elements).read();
  elements.endAll();
  return nodes;
}
