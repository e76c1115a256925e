// The site's own rules, from the file and the store. Only a site that has one loads the CEL library.
import { isNamesake, type KeptRule, MAX_RULES, type SiteRule } from "../policy/site-rule.js";
import type { SiteRules } from "../site-rules/site-rules.js";
import type { Settings } from "../store/settings.js";
import { fromJson } from "../store/tables.js";
import { UserError } from "../user-error.js";

export class RuleBook {
  /** The file's first. */
  rules: readonly KeptRule[] = [];
  /** Undefined without rules. */
  inForce: SiteRules | undefined;
  #revision: number | undefined;

  constructor(
    private readonly fromFile: readonly SiteRule[],
    private readonly settings: Settings,
  ) {}

  /** A wrong rule in the file is an error, as any wrong setting is. A stored one is left out, and named in `faults`. */
  async refresh(): Promise<void> {
    const revision = await this.settings.revision("site_rules");
    if (revision === this.#revision) return;
    const stored = revision === 0 ? [] : await this.settings.read("site_rules");
    const rules = [...this.fromFile, ...stored.map(({ id, rule }) => ({ ...fromJson(rule), id }))];
    this.inForce = rules.length > 0 ? new (await import("../site-rules/site-rules.js")).SiteRules(rules) : undefined;
    [this.rules, this.#revision] = [rules, revision];
  }

  /** Throws unless the rule can be saved: in place of the one with this ID, or else as a new one. */
  async admit(rule: SiteRule, id: string | undefined): Promise<void> {
    const others = this.rules.filter((other) => id === undefined || other.id !== id);
    if (id !== undefined && others.length === this.rules.length) {
      throw new UserError("Somebody has deleted this rule meanwhile. Add it as a new one.");
    }
    if (others.some((other) => isNamesake(rule, other))) throw new UserError(`Another rule is called "${rule.name}".`);
    if (others.length >= MAX_RULES) throw new UserError(`A site can have ${MAX_RULES} rules. Delete or join some.`);
    (await import("../site-rules/condition.js")).conditionOf(rule);
  }
}
