// Applies a document's <style> rules and inline styles to its elements. Mail repeats the same few styles
// on hundreds of elements, so each combination is worked out once.
import { enforceLimit } from "../limits.js";
import { type CssRule, parseRules, stepsOf } from "./css-rules.js";
import { bearsOnVisibility, type Declaration, onlyRevealing, parseDeclarations, simplifyCss } from "./declarations.js";
import type { HtmlElement, HtmlNode } from "./document.js";
import { compileStyle, type Style } from "./style.js";
import { Vocabulary } from "./vocabulary.js";

interface Rule extends CssRule {
  readonly steps: readonly (readonly string[])[];
  /** In lower case: outside standards mode the case of a class does not matter, and inside it does. */
  readonly foldedSteps: readonly (readonly string[])[];
  /** Specificity, then order. */
  readonly rank: number;
}

/** What all elements with the same tag name, classes and id share. */
interface Identity {
  readonly keys: ReadonlySet<string>;
  readonly foldedKeys: ReadonlySet<string>;
  /** The rules whose last step fits, weakest first. */
  readonly rules: readonly Rule[];
  /** Set if none of those asks about ancestors. */
  cascade?: Cascade;
}

/** The declarations of some rules, and their outcome with each inline style. */
interface Cascade {
  readonly declarations: readonly Declaration[];
  readonly styles: Map<string, Style>;
}

export class Stylesheet {
  /** By the last key of the selector, in lower case. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #identities = new Map<string, Identity>();
  readonly #cascades = new Map<string, Cascade>();
  readonly #noRules: Cascade = { declarations: [], styles: new Map() };
  /** By depth, for the element that is being styled and its ancestors. */
  readonly #lineage: Identity[] = [];
  #ruleCount = 0;
  #work = 0;

  constructor(nodes: readonly HtmlNode[]) {
    const sheets: { css: string; media: string | undefined; applies: boolean }[] = [];
    let afterTemplate = false;
    for (const node of nodes) {
      if (node.kind === "element") afterTemplate ||= node.name === "template";
      if (node.kind !== "text" || node.parent.name !== "style") continue;
      const { attributes } = node.parent;
      const applies = !afterTemplate && /^(?:text\/css)?$/i.test(attributes.get("type") ?? "");
      sheets.push({ css: node.text, media: attributes.get("media"), applies });
    }
    if (sheets.length === 0) return;
    // Most of a template's rules are for blocks that this message does not use.
    const vocabulary = new Vocabulary(nodes);
    for (const { css, media, applies } of sheets) {
      for (const rule of parseRules(css, media)) {
        if (vocabulary.mayMatch(rule.selector) && bearsOnVisibility(rule.body)) this.#add(rule, applies);
      }
    }
  }

  /** Elements must be asked about in document order. */
  styleOf(element: HtmlElement): Style {
    const { declarations, styles } = this.#ruleCount === 0 ? this.#noRules : this.#cascadeOf(element);
    const inline = element.attributes.get("style") ?? "";
    let style = styles.get(inline);
    if (!style) {
      this.#spend(declarations.length);
      style = compileStyle(declarations.concat(parseDeclarations(simplifyCss(inline))));
      styles.set(inline, style);
    }
    return style;
  }

  #add({ selector, body, certain }: CssRule, applies: boolean): void {
    const steps = stepsOf(selector);
    const folded = selector.toLowerCase();
    const foldedSteps = folded === selector ? steps : stepsOf(folded);
    // What `stepsOf` leaves out adds to the specificity too.
    let specificity = /[[:]/.test(selector) ? 1e6 : 0;
    for (const step of steps) {
      for (const key of step) specificity += key[0] === "#" ? 1e4 : key[0] === "." ? 100 : key === "*" ? 0 : 1;
    }
    const rule = {
      selector,
      body,
      certain: certain && applies,
      steps,
      foldedSteps,
      rank: specificity * 1e7 + this.#ruleCount++,
    };
    enforceLimit("style rules", this.#ruleCount);
    const key = foldedSteps[0]?.at(-1) ?? "*";
    const rules = this.#rules.get(key);
    if (rules) rules.push(rule);
    else this.#rules.set(key, [rule]);
  }

  #cascadeOf(element: HtmlElement): Cascade {
    const identity = this.#identityOf(element);
    this.#lineage[element.depth] = identity;
    if (identity.cascade) return identity.cascade;
    const matches: [Rule, boolean][] = [];
    let key = "";
    for (const rule of identity.rules) {
      if (!this.#matches(rule.foldedSteps, "foldedKeys", element)) continue;
      const certain = rule.certain && this.#matches(rule.steps, "keys", element);
      matches.push([rule, certain]);
      key += rule.rank + (certain ? "!" : "?");
    }
    let cascade = key === "" ? this.#noRules : this.#cascades.get(key);
    if (!cascade) {
      const declarations: Declaration[] = [];
      for (const [{ body }, certain] of matches) {
        this.#spend(body.length);
        const parsed = parseDeclarations(body);
        for (const declaration of certain ? parsed : onlyRevealing(parsed)) declarations.push(declaration);
      }
      cascade = { declarations, styles: new Map() };
      this.#cascades.set(key, cascade);
    }
    if (identity.rules.every(({ steps }) => steps.length === 1)) identity.cascade = cascade;
    return cascade;
  }

  #identityOf({ name, attributes }: HtmlElement): Identity {
    const classes = attributes.get("class");
    const id = attributes.get("id");
    const signature = classes || id ? `${name}\0${classes}\0${id}` : name;
    let identity = this.#identities.get(signature);
    if (identity) return identity;
    const keys = new Set<string>().add("*").add(name);
    for (const className of classes?.match(/[^\t\n\f\r ]+/g) ?? []) keys.add(`.${className}`);
    if (id) keys.add(`#${id}`);
    const foldedKeys = /[A-Z]/.test(signature) ? new Set([...keys].map((key) => key.toLowerCase())) : keys;
    const rules: Rule[] = [];
    for (const key of foldedKeys) for (const rule of this.#rules.get(key) ?? []) rules.push(rule);
    identity = { keys, foldedKeys, rules: rules.sort((a, b) => a.rank - b.rank) };
    this.#identities.set(signature, identity);
    return identity;
  }

  #matches(steps: Rule["steps"], spelling: "keys" | "foldedKeys", element: HtmlElement): boolean {
    let matched = 0;
    let work = 0;
    for (let at: HtmlElement | undefined = element; at && matched < steps.length; at = at.parent) {
      const keys = this.#lineage[at.depth]?.[spelling];
      const wanted = steps[matched] ?? [];
      let found = 0;
      while (found < wanted.length && keys?.has(wanted[found] as string)) found++;
      work += found + 1;
      if (found === wanted.length) matched++;
      else if (matched === 0) break;
    }
    this.#spend(work);
    return matched === steps.length;
  }

  #spend(work: number): void {
    this.#work += work;
    enforceLimit("steps of style matching", this.#work);
  }
}
