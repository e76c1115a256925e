// Applies a document's <style> rules and inline styles to its elements. Only rules that ask about ancestors
// are tried for every element; the rest is worked out once for each different start tag.

import { enforceLimit } from "../limits.js";
import { Cascade, Effort, type RuleBody } from "./cascade.js";
import { audienceOf, type CssRule, parseRules } from "./css-rules.js";
import type { HtmlElement, HtmlNode } from "./document.js";
import type { Pattern, Steps } from "./selector.js";
import type { Style } from "./style.js";
import { type Keys, Vocabulary } from "./vocabulary.js";

interface Rule extends Pattern {
  readonly body: RuleBody;
  readonly certain: boolean;
  readonly order: number;
}

/** The rules whose last step may fit the elements with some keys, weakest first. */
interface Candidates {
  readonly rules: readonly Rule[];
  readonly askAboutAncestors: boolean;
  /** What they came to for the last such element. */
  cascade: Cascade | undefined;
}

export class Stylesheet {
  /** By the last key of the selector, in lower case. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #vocabulary: Vocabulary | undefined;
  readonly #candidates = new Map<Keys, Candidates>();
  readonly #effort = new Effort();
  readonly #noRules = new Cascade(this.#effort);
  /** By spelling, where the start tag alone decides. */
  readonly #settled: (Style | undefined)[] = [];
  #ruleCount = 0;

  constructor(nodes: readonly HtmlNode[]) {
    const { sheets, spellings } = survey(nodes);
    if (sheets.length === 0) return;
    const vocabulary = new Vocabulary(spellings);
    for (const { css, applies } of sheets) {
      for (const rule of parseRules(css)) if (vocabulary.mayMatch(rule.selector)) this.#add(rule, applies);
    }
    if (this.#ruleCount > 0) this.#vocabulary = vocabulary;
  }

  styleOf(element: HtmlElement): Style {
    return this.#settled[element.spelling] ?? this.#workOut(element);
  }

  #workOut(element: HtmlElement): Style {
    const candidates = this.#vocabulary && this.#candidatesFor(this.#vocabulary.keysOf(element));
    if (candidates && (candidates.askAboutAncestors || !candidates.cascade)) {
      candidates.cascade = this.#cascadeOf(element, candidates.rules);
    }
    const style = (candidates?.cascade ?? this.#noRules).styleWith(element.attributes.get("style") ?? "");
    if (!candidates?.askAboutAncestors) this.#settled[element.spelling] = style;
    return style;
  }

  #add({ selector, body, certain }: CssRule, applies: boolean): void {
    const { steps, foldedSteps, specificity } = selector.pattern;
    const order = this.#ruleCount++;
    enforceLimit("style rules", this.#ruleCount);
    const rule = { body, certain: certain && applies, steps, foldedSteps, specificity, order };
    const key = foldedSteps[0]?.at(-1) ?? "*";
    const rules = this.#rules.get(key);
    if (rules) rules.push(rule);
    else this.#rules.set(key, [rule]);
  }

  #candidatesFor(keys: Keys): Candidates {
    let candidates = this.#candidates.get(keys);
    if (!candidates) {
      const rules: Rule[] = [];
      for (const key of keys.folded) for (const rule of this.#rules.get(key) ?? []) rules.push(rule);
      rules.sort((a, b) => a.specificity - b.specificity || a.order - b.order);
      candidates = { rules, askAboutAncestors: rules.some(({ steps }) => steps.length > 1), cascade: undefined };
      this.#candidates.set(keys, candidates);
    }
    return candidates;
  }

  #cascadeOf(element: HtmlElement, rules: readonly Rule[]): Cascade {
    let cascade = this.#noRules;
    for (const rule of rules) {
      if (!this.#matches(rule.foldedSteps, true, element)) continue;
      cascade = cascade.and(rule.body.declarations(rule.certain && this.#matches(rule.steps, false, element)));
    }
    return cascade;
  }

  #matches(steps: Steps, folded: boolean, element: HtmlElement): boolean {
    let matched = 0;
    let work = 0;
    for (let at: HtmlElement | undefined = element; at && matched < steps.length; at = at.parent) {
      const keys = (this.#vocabulary as Vocabulary).keysOf(at);
      const names = folded ? keys.folded : keys.written;
      const wanted = steps[matched] as readonly string[];
      let found = 0;
      while (found < wanted.length && names.has(wanted[found] as string)) found++;
      work += found + 1;
      if (found === wanted.length) matched++;
      else if (matched === 0) break;
    }
    this.#effort.spend(work);
    return matched === steps.length;
  }
}

interface Sheet {
  readonly css: string;
  /** Every client applies it on every screen. */
  readonly applies: boolean;
}

/** The document's style sheets, and the first element of each spelling. */
function survey(nodes: readonly HtmlNode[]): { sheets: Sheet[]; spellings: HtmlElement[] } {
  const sheets: Sheet[] = [];
  const spellings: HtmlElement[] = [];
  const met: boolean[] = [];
  let afterTemplate = false;
  for (const node of nodes) {
    if (node.kind === "element" && !met[node.spelling]) {
      met[node.spelling] = true;
      spellings.push(node);
      afterTemplate ||= node.name === "template";
    } else if (node.kind === "text" && node.parent.name === "style") {
      const { attributes } = node.parent;
      const audience = audienceOf(`@media ${attributes.get("media") ?? "all"}`);
      const applies = audience === "all" && !afterTemplate && /^(?:text\/css)?$/i.test(attributes.get("type") ?? "");
      if (audience !== "none") sheets.push({ css: node.text, applies });
    }
  }
  return { sheets, spellings };
}
