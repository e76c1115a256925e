// Turns the CEL text of a rule into a test that always ends, or says where the text is wrong.
import { Environment } from "@marcbachmann/cel-js";
import type { SiteRule } from "../policy/site-rule.js";
import { UserError } from "../user-error.js";
import { type FactValues, TYPES } from "./facts.js";
import { LINEAR_MATCHES, matchesPattern } from "./patterns.js";
import { Misfit, vet } from "./vetting.js";
import { FACTS, type FactName } from "./vocabulary.js";

export interface Condition {
  readonly facts: ReadonlySet<FactName>;
  /** Undefined if the answer hangs on a fact that is not known. */
  holdsFor(values: FactValues): boolean | undefined;
}

const environment = new Environment().registerFunction(`string.${LINEAR_MATCHES}(string): bool`, matchesPattern);
for (const [name, ctor] of Object.entries(TYPES)) {
  const { fields } = Object.values(FACTS).find(({ type }) => type === name || type === `list<${name}>`) ?? {};
  environment.registerType(name, { ctor, fields: { ...fields } });
}
for (const [name, { type }] of Object.entries(FACTS)) environment.registerVariable(name, type);

/** Throws a UserError that names the rule, the line and the column. */
export function conditionOf({ name, when }: Pick<SiteRule, "name" | "when">): Condition {
  try {
    const evaluate = environment.parse(when);
    const facts = vet(evaluate.ast);
    const { error, type } = evaluate.check();
    if (error) throw error;
    if (type !== "bool") throw new Misfit(`it must be true or false, and is of type ${type}`, evaluate.ast);
    const holdsFor = (values: FactValues): boolean | undefined => {
      try {
        return evaluate(values) === true;
      } catch {
        return undefined;
      }
    };
    return { facts, holdsFor };
  } catch (cause) {
    const { message, summary = message, range } = cause as Error & { summary?: string; range?: { start: number } };
    const start = Math.min(range?.start ?? 0, when.length);
    const lines = when.slice(0, start).split("\n");
    const near = when.slice(start, start + 24).split(/[\r\n]/, 1)[0];
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}, at ${near ? `‘${near}’` : "its end"}`;
    const hint = /[“”„‘’]/.test(near?.[0] ?? "") ? '; write straight quotes (")' : "";
    throw new UserError(`The rule "${name}", ${place}: ${summary.replace(LINEAR_MATCHES, "matches")}${hint}`, {
      cause,
    });
  }
}
