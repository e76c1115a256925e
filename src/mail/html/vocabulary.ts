// The classes, ids and attributes that a document uses, to tell cheaply that a selector can match nothing in it.
import type { HtmlElement, HtmlNode } from "./document.js";

const CLASS_OR_ID = /[.#][\w-]+/g;
const LAST_ATTRIBUTE = /\[([\w-]{1,100})\]$/;

export class Vocabulary {
  readonly #elements: HtmlElement[] = [];
  readonly #names = new Set<string>();
  #attributes: Set<string> | undefined;

  constructor(nodes: readonly HtmlNode[]) {
    const classLists = new Set<string>();
    for (const node of nodes) {
      if (node.kind !== "element" || node.attributes.size === 0) continue;
      this.#elements.push(node);
      const classes = node.attributes.get("class");
      const id = node.attributes.get("id");
      if (classes) classLists.add(classes);
      if (id) this.#names.add(`#${id.toLowerCase()}`);
    }
    for (const list of classLists) for (const name of list.toLowerCase().split(/\s+/)) this.#names.add(`.${name}`);
  }

  mayMatch(selector: string): boolean {
    const lower = selector.toLowerCase();
    // In brackets a name may be one that must be absent, or one of several.
    const required = lower.split(/[([]/, 1)[0] ?? "";
    if (required.match(CLASS_OR_ID)?.some((name) => !this.#names.has(name))) return false;
    const attribute = lower.endsWith("]") ? LAST_ATTRIBUTE.exec(lower)?.[1] : undefined;
    return attribute === undefined || this.#hasAttribute(attribute);
  }

  #hasAttribute(name: string): boolean {
    if (!this.#attributes) {
      this.#attributes = new Set();
      for (const { attributes } of this.#elements) for (const key of attributes.keys()) this.#attributes.add(key);
    }
    return this.#attributes.has(name);
  }
}
