// What `mailweir rules` does. It reads the file as it is now, so a rule can be tried before the gateway is restarted.
import { type Matches, tryRules } from "../site-rules/trial.js";
import { safe } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import type { ConfigOption } from "./quarantine/options.js";
import { withSession } from "./quarantine/session.js";

const lines = (label: string, { examples }: Matches): string[] =>
  examples.map(({ id, from, subject }) => `${label}  ${id}  ${from.address}  ${subject}`);

export function run(name: string | undefined, options: ConfigOption): Promise<void> {
  return withSession(options, async ({ policy, store }) => {
    const rules = policy.ruleBook.rules.filter((rule) => !name || rule.name.toLowerCase() === name.toLowerCase());
    if (rules.length === 0) {
      const which = name ? ` called ${JSON.stringify(name)}` : "";
      throw new UserError(`There is no rule${which}; add one to policy.rules, or under Rules in the pages.`);
    }
    for (const trial of await tryRules(store.log, policy.ownership, rules)) {
      const matches = name ? [...lines("matches", trial.certain), ...lines("perhaps", trial.possible)] : [];
      const told = [trial.summary, ...trial.gaps, ...matches].map((line) => `  ${safe(line)}\n`);
      process.stdout.write(`${safe(trial.rule.name)}\n${told.join("")}`);
    }
  });
}
