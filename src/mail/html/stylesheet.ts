// Applies a document's <style> rules and inline styles to its elements. A rule that holds only for some readers
// (a phone, dark mode, a selector that is not understood) is kept apart, so that it can reveal text but never hide it.
import { enforceLimit } from "../limits.js";
import { type Declaration, parseDeclarations, simplifyCss } from "./declarations.js";
import type { HtmlElement, HtmlNode } from "./document.js";

interface Rule {
  /** From the element itself outwards; each lists the tag name, .classes and #id that must all be there. */
  readonly compounds: readonly (readonly string[])[];
  readonly certain: boolean;
  /** Specificity, then order. */
  readonly rank: number;
  readonly declarations: readonly Declaration[];
}

export interface Styles {
  /** The winning declarations for every reader, weakest first. */
  readonly certain: readonly Declaration[];
  /** The same with the rules that hold for some readers; absent if none of those applies. */
  readonly possible?: readonly Declaration[];
}

const NO_STYLES: Styles = { certain: [] };
const NARROWEST_SCREEN_PX = 280;
const WIDEST_SCREEN_PX = 4000;

export class Stylesheet {
  /** By the last part of the selector. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #inline = new Map<string, Styles>();
  #ruleCount = 0;
  #steps = 0;

  constructor(nodes: readonly HtmlNode[]) {
    for (const node of nodes) {
      if (node.kind !== "text" || node.parent?.name !== "style") continue;
      const { attributes, parent } = node.parent;
      const media = attributes.get("media")?.toLowerCase() ?? "all";
      const inert =
        !/^(?:text\/css)?$/i.test(attributes.get("type") ?? "") || /^(?:template|noscript)$/.test(parent?.name ?? "");
      this.#parse(simplifyCss(node.text), inert ? "some" : audienceOf(`@media ${media}`));
    }
  }

  stylesOf(element: HtmlElement): Styles {
    const inline = this.#inlineStyles(element.attributes.get("style"));
    if (this.#ruleCount === 0) return inline;
    const rules: Rule[] = [];
    for (const key of keysOf(element)) {
      for (const rule of this.#rules.get(key) ?? []) if (this.#matches(rule, element)) rules.push(rule);
    }
    if (rules.length === 0) return inline;
    rules.sort((a, b) => a.rank - b.rank);
    const cascade = (applied: readonly Rule[]): Declaration[] =>
      importantLast([...applied.flatMap((rule) => rule.declarations), ...inline.certain]);
    const certain = rules.filter((rule) => rule.certain);
    if (certain.length === rules.length) return { certain: cascade(rules) };
    return { certain: cascade(certain), possible: cascade(rules) };
  }

  #inlineStyles(style: string | undefined): Styles {
    if (!style) return NO_STYLES;
    let styles = this.#inline.get(style);
    if (!styles) {
      styles = { certain: importantLast(parseDeclarations(simplifyCss(style))) };
      this.#inline.set(style, styles);
    }
    return styles;
  }

  #matches({ compounds, declarations }: Rule, element: HtmlElement): boolean {
    this.#steps += declarations.length;
    let matched = 0;
    for (let at: HtmlElement | undefined = element; at && matched < compounds.length; at = at.parent) {
      const keys = keysOf(at);
      const wanted = compounds[matched] ?? [];
      this.#steps += keys.length * wanted.length;
      enforceLimit("steps of style matching", this.#steps);
      if (wanted.every((key) => keys.includes(key))) matched++;
      else if (matched === 0) return false;
    }
    return matched === compounds.length;
  }

  #parse(css: string, outermost: Audience): void {
    const blocks: { prelude: string; audience: Audience }[] = [];
    let start = 0;
    for (const { 0: brace, index } of css.matchAll(/[{}]/g)) {
      const text = css.slice(start, index);
      start = index + 1;
      if (brace === "}") {
        const block = blocks.pop();
        if (block) this.#addRules(block.prelude, block.audience, text);
        continue;
      }
      const prelude = text
        .slice(text.lastIndexOf(";") + 1)
        .replace(/<!--|-->/g, "")
        .trim();
      const outer = blocks.at(-1);
      const around = outer?.audience ?? outermost;
      const nested = outer !== undefined && !outer.prelude.startsWith("@");
      const own = prelude.startsWith("@") ? audienceOf(prelude) : nested ? "some" : "all";
      blocks.push({ prelude, audience: around === "all" || own === "none" ? own : around });
    }
    const unclosed = blocks.pop();
    if (unclosed) this.#addRules(unclosed.prelude, unclosed.audience, css.slice(start));
  }

  #addRules(selectors: string, audience: Audience, body: string): void {
    const declarations = audience === "none" || selectors.startsWith("@") ? [] : parseDeclarations(body);
    if (declarations.length === 0) return;
    // A browser drops the whole list for one selector that it does not know, so only a plain list is certain.
    const list = selectors.split(",").map((selector) => selector.trim());
    const certain = audience === "all" && list.every((selector) => PLAIN_SELECTOR.test(selector));
    for (const selector of list) {
      if (/:(?:hover|active|focus|:?before|:?after)/.test(selector)) continue;
      const compounds = compoundsOf(selector);
      const keys = compounds.flat();
      const specificity = keys.reduce(
        (sum, key) => sum + (key[0] === "#" ? 1e4 : key[0] === "." ? 100 : key === "*" ? 0 : 1),
        0,
      );
      // What was left out of the selector counts towards its specificity too.
      const rank = (specificity + (/[[:]/.test(selector) ? 1e6 : 0)) * 1e7 + this.#ruleCount++;
      const key = compounds[0]?.at(-1) ?? "*";
      const rule = { compounds, certain, rank, declarations };
      const rules = this.#rules.get(key);
      if (rules) rules.push(rule);
      else this.#rules.set(key, [rule]);
    }
  }
}

type Audience = "all" | "some" | "none";

const PLAIN_SELECTOR = /^(?!.*[.#](?![a-z_-]))[a-z*.#][\w\s.#-]{0,500}$/s;

function audienceOf(atRule: string): Audience {
  if (/^@media\s+(?:only\s+)?(?:all|screen)?\s*$/.test(atRule)) return "all";
  if (/^@(?:font-face|[\w-]*keyframes|page)|^@media\s+(?:only\s+)?(?:print|speech)\s*$/.test(atRule)) return "none";
  const [, bound, pixels] = /^@media[a-z\s]{1,40}\(\s*(min|max)-width\s*:\s*(\d+)px\s*\)$/.exec(atRule) ?? [];
  const noScreen = bound === "max" ? Number(pixels) < NARROWEST_SCREEN_PX : Number(pixels) > WIDEST_SCREEN_PX;
  return noScreen && !/\bnot\b/.test(atRule) ? "none" : "some";
}

/** Leaves out what it does not understand, so the result matches at least what the selector does. */
function compoundsOf(selector: string): string[][] {
  const plain = selector.replace(/\[class~?=([\w-]+)\]/g, ".$1").replace(/\[[^\]]*\]?|\([^)]*\)?|:+[\w-]+/g, "*");
  const chain = plain.slice(Math.max(plain.lastIndexOf("+"), plain.lastIndexOf("~")) + 1).trim();
  return chain
    .split(/[\s>]+/)
    .map((compound) => compound.match(/[.#]?[^.#*]+/g) ?? ["*"])
    .reverse();
}

const KEYS = new WeakMap<HtmlElement, readonly string[]>();

function keysOf(element: HtmlElement): readonly string[] {
  const classes = element.attributes.get("class");
  const id = element.attributes.get("id");
  if (!classes && !id) return ["*", element.name];
  const known = KEYS.get(element);
  if (known) return known;
  const keys = ["*", element.name];
  for (const name of classes?.toLowerCase().match(/\S+/g) ?? []) keys.push(`.${name}`);
  if (id) keys.push(`#${id.toLowerCase()}`);
  KEYS.set(element, keys);
  return keys;
}

function importantLast(declarations: Declaration[]): Declaration[] {
  return declarations.sort((a, b) => Number(a.important) - Number(b.important));
}
