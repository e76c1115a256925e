// What a CSS selector asks for. What is not understood is left out, so it matches at least what it would in a browser.

/** From the element itself outwards, the tag name, .classes and #id that each step asks for. */
export type Steps = readonly (readonly string[])[];

export interface Pattern {
  readonly steps: Steps;
  /** In lower case. */
  readonly foldedSteps: Steps;
  readonly specificity: number;
}

const CLASS_OR_ID = /[.#][\w-]+/g;
const LAST_ATTRIBUTE = /\[([\w-]{1,100})\]$/;

export class Selector {
  /** The .classes and #ids, in lower case, and the attribute without which it matches nothing in a document. */
  readonly needs: readonly string[];
  readonly needsAttribute: string | undefined;
  readonly #text: string;
  #pattern: Pattern | undefined;

  constructor(text: string) {
    const lower = text.toLowerCase();
    // In brackets a name may be one that must be absent, or one of several.
    const bracket = lower.search(/[([]/);
    this.needs = (bracket < 0 ? lower : lower.slice(0, bracket)).match(CLASS_OR_ID) ?? [];
    this.needsAttribute = bracket < 0 ? undefined : LAST_ATTRIBUTE.exec(lower)?.[1];
    this.#text = text;
  }

  get pattern(): Pattern {
    this.#pattern ??= patternOf(this.#text);
    return this.#pattern;
  }
}

function patternOf(selector: string): Pattern {
  const steps = stepsOf(selector);
  const folded = selector.toLowerCase();
  // What `stepsOf` leaves out adds to the specificity too.
  let specificity = /[[:]/.test(selector) ? 1e6 : 0;
  for (const step of steps) {
    for (const key of step) specificity += key[0] === "#" ? 1e4 : key[0] === "." ? 100 : key === "*" ? 0 : 1;
  }
  return { steps, foldedSteps: folded === selector ? steps : stepsOf(folded), specificity };
}

function stepsOf(selector: string): Steps {
  const plain = /[[(:+~&]/.test(selector)
    ? selector.replace(/\[class~?=([\w-]+)\]/g, ".$1").replace(/\[[^\]]*\]?|\([^)]*\)?|:+[\w-]*|&/g, "*")
    : selector;
  return plain
    .slice(Math.max(plain.lastIndexOf("+"), plain.lastIndexOf("~")) + 1)
    .trim()
    .split(/[\s>]+/)
    .map((step) => step.match(/[.#]?[^.#*]+/g) ?? ["*"])
    .reverse();
}
