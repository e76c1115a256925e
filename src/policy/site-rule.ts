// One of the site's own rules, as it is written in the file or a form, and the reason that it gives when it matches.
// That reason carries what the rule demands, so a held or logged message can be decided again without the rule.
import { z } from "zod";
import { LANGUAGES } from "../catalogue/words.js";
import type { Reason } from "../detect/reason.js";
import { ACTIONS, type Action } from "./outcome.js";

export const MAX_RULES = 1000;
const MAX_NAME_CHARS = 80;
const MAX_CONDITION_CHARS = 10_000;
const MAX_SENTENCE_CHARS = 300;
const MAX_WEIGHT = 20;
const WEIGHT = `write a weight from -${MAX_WEIGHT} to ${MAX_WEIGHT}`;

const text = (what: string, most: number) =>
  z.string(`write ${what}`).trim().min(1, `write ${what}`).max(most, `keep it under ${most} characters`);
const sentence = text("the sentence that readers see", MAX_SENTENCE_CHARS);

export const siteRule = z
  .strictObject({
    name: text("a name", MAX_NAME_CHARS),
    when: text("a condition", MAX_CONDITION_CHARS),
    says: z.union(
      [sentence, z.partialRecord(z.enum(LANGUAGES), sentence).refine((said) => Object.keys(said).length > 0)],
      `write the sentence that readers see, in at most ${MAX_SENTENCE_CHARS} characters`,
    ),
    weight: z.number(WEIGHT).min(-MAX_WEIGHT, WEIGHT).max(MAX_WEIGHT, WEIGHT).optional(),
    action: z.enum(ACTIONS).exclude(["deliver"]).optional(),
    release: z.literal("administrators").optional(),
  })
  .refine(({ weight, action, release }) => weight || action || release, "give it a weight, an action or a release")
  .refine(
    ({ weight = 0, action, release }) => weight >= 0 || !(action || release),
    "a rule that lowers the risk can have no action or release",
  );

export type SiteRule = z.output<typeof siteRule>;
/** A rule from the file has no ID. */
export type KeptRule = SiteRule & { readonly id?: string };

export const isNamesake = (one: SiteRule, other: SiteRule): boolean =>
  one.name.toLowerCase() === other.name.toLowerCase();

export const siteRules = z
  .array(siteRule)
  .max(MAX_RULES)
  .superRefine((rules, context) => {
    const at = rules.findIndex((rule, index) => rules.findIndex((other) => isNamesake(rule, other)) < index);
    const input = rules[at]?.name;
    if (input) context.addIssue({ code: "custom", path: [at, "name"], input, message: "another rule has that name" });
  });

export const sentenceOf = ({ says }: SiteRule): string =>
  typeof says === "string" ? says : (Object.values(says)[0] ?? "");

export function reasonOf(rule: SiteRule): Reason {
  const { name, says, weight = 0, action, release } = rule;
  const translated = typeof says === "string" ? {} : says;
  const demands = { ...(action && { action }), ...(release && { release }) };
  return { code: "site-rule", evidence: { rule: name, text: sentenceOf(rule), ...translated, ...demands }, weight };
}

/** The strictest action that a rule demands among these reasons. */
export function demandedAmong(reasons: readonly Reason[]): Action {
  let strictest = 0;
  for (const { code, evidence } of reasons) {
    if (code === "site-rule") strictest = Math.max(strictest, ACTIONS.indexOf(evidence.action as Action));
  }
  return ACTIONS[strictest] ?? "deliver";
}
