// One combination of style rules, and what it comes to with each inline style. Mail repeats the same few
// combinations on hundreds of elements, so each is made once and found again by the rules that lead to it.
import { enforceLimit } from "../limits.js";
import { type Declaration, onlyRevealing, parseDeclarations, simplifyCss } from "./declarations.js";
import { compileStyle, type Style } from "./style.js";

/** The steps of style matching that one document has taken. */
export class Effort {
  #steps = 0;

  spend(steps: number): void {
    this.#steps += steps;
    enforceLimit("steps of style matching", this.#steps);
  }
}

/** The declarations of a rule, read when an element first matches it. */
export class RuleBody {
  readonly #css: string;
  #all: readonly Declaration[] | undefined;
  #revealing: readonly Declaration[] | undefined;

  constructor(css: string) {
    this.#css = css;
  }

  declarations(certain: boolean): readonly Declaration[] {
    this.#all ??= parseDeclarations(this.#css);
    if (certain) return this.#all;
    this.#revealing ??= onlyRevealing(this.#all);
    return this.#revealing;
  }
}

/** A combination takes memory, so it counts for more than a step. */
const STEPS_PER_COMBINATION = 100;

export class Cascade {
  readonly #effort: Effort;
  readonly #weaker: Cascade | undefined;
  /** Of its strongest rule. */
  readonly #declarations: readonly Declaration[];
  readonly #stronger = new Map<readonly Declaration[], Cascade>();
  readonly #styles = new Map<string, Style>();
  #all: Declaration[] | undefined;

  constructor(effort: Effort, weaker?: Cascade, declarations: readonly Declaration[] = []) {
    this.#effort = effort;
    this.#weaker = weaker;
    this.#declarations = declarations;
  }

  /** This combination with one more rule, which overrules the others. */
  and(declarations: readonly Declaration[]): Cascade {
    if (declarations.length === 0) return this;
    let cascade = this.#stronger.get(declarations);
    if (!cascade) {
      this.#effort.spend(STEPS_PER_COMBINATION);
      cascade = new Cascade(this.#effort, this, declarations);
      this.#stronger.set(declarations, cascade);
    }
    return cascade;
  }

  styleWith(inline: string): Style {
    let style = this.#styles.get(inline);
    if (!style) {
      const own = inline === "" ? [] : parseDeclarations(simplifyCss(inline));
      this.#all ??= this.#gather();
      this.#effort.spend(this.#all.length);
      style = compileStyle(this.#all.concat(own));
      this.#styles.set(inline, style);
    }
    return style;
  }

  /** Weakest first. */
  #gather(): Declaration[] {
    const rules: (readonly Declaration[])[] = [];
    for (let at: Cascade = this; at.#weaker; at = at.#weaker) rules.push(at.#declarations);
    return rules.reverse().flat();
  }
}
