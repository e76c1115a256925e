// The names, classes, ids and attributes that a document uses: what each element answers to in a selector,
// and whether a selector can match anything at all. Most of a template's rules are for blocks that a message lacks.
import type { HtmlElement } from "./document.js";
import type { Selector } from "./selector.js";

/** What all elements with the same tag name, classes and id answer to. */
export interface Keys {
  readonly written: ReadonlySet<string>;
  /** In lower case: outside standards mode the case of a class does not matter, and inside it does. */
  readonly folded: ReadonlySet<string>;
}

export class Vocabulary {
  readonly #elements: readonly HtmlElement[];
  readonly #bySpelling: Keys[] = [];
  readonly #names = new Set<string>();
  #attributes: Set<string> | undefined;

  /** Takes one element for each spelling. */
  constructor(elements: readonly HtmlElement[]) {
    this.#elements = elements;
    const known = new Map<string, Keys>();
    for (const { name, attributes, spelling } of elements) {
      const classes = attributes.get("class") ?? "";
      const id = attributes.get("id") ?? "";
      const signature = classes || id ? `${name}\0${classes}\0${id}` : name;
      let keys = known.get(signature);
      if (!keys) {
        const written = keysOf(name, classes, id);
        const folded = /[A-Z]/.test(signature) ? keysOf(name, classes.toLowerCase(), id.toLowerCase()) : written;
        for (const key of folded) this.#names.add(key);
        keys = { written, folded };
        known.set(signature, keys);
      }
      this.#bySpelling[spelling] = keys;
    }
  }

  keysOf({ spelling }: HtmlElement): Keys {
    return this.#bySpelling[spelling] as Keys;
  }

  mayMatch({ needs, needsAttribute }: Selector): boolean {
    for (const name of needs) if (!this.#names.has(name)) return false;
    return needsAttribute === undefined || this.#hasAttribute(needsAttribute);
  }

  #hasAttribute(name: string): boolean {
    if (!this.#attributes) {
      this.#attributes = new Set();
      for (const { attributes } of this.#elements) for (const key of attributes.keys()) this.#attributes.add(key);
    }
    return this.#attributes.has(name);
  }
}

function keysOf(name: string, classes: string, id: string): Set<string> {
  const keys = new Set<string>().add("*").add(name);
  for (const className of classes.match(/[^\t\n\f\r ]+/g) ?? []) keys.add(`.${className}`);
  return id === "" ? keys : keys.add(`#${id}`);
}
