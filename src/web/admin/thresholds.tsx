// Thresholds and actions for the site, a domain, a group or a user, with what a change would have done to recent mail.
// A field that is filled in is stored for the scope, and an empty one inherits. Only fields that were changed are saved.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import type { Policy } from "../../live-policy/live-policy.js";
import { type Changes, readScope, type Scope, SITE, thresholdsIn } from "../../policy/settings.js";
import { UserError } from "../../user-error.js";
import { visitorOf } from "../access/visitor.js";
import { changeSettings } from "../changes.js";
import { readInput, shownFields } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Notice } from "../ui/blocks.js";
import { Button, Form, Input, type Option, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Origin } from "./origin.js";
import { type Recent, RecentMail, recentMail } from "./recent-mail.js";
import { ACTION_CHOICES } from "./terms.js";

const MAX_LISTED_SCOPES = 40;
const ACTION_OPTIONS = Object.entries(ACTION_CHOICES);
const MODES: Option[] = [
  ["false", "Act on risky mail"],
  ["true", "Monitor only: add headers"],
];
const RISK = "write a risk from 0 to 100";
const percent = z.coerce
  .number(RISK)
  .min(0, RISK)
  .max(100, RISK)
  .transform((value) => Number((value / 100).toFixed(8)));

const valuesForm = z.object({
  "thresholds.suspicious": percent,
  "actions.suspicious": z.string(),
  "thresholds.phishing": percent,
  "actions.phishing": z.string(),
  userReleaseBelow: percent,
  monitorOnly: z.stringbool(),
});
type Values = z.output<typeof valuesForm>;
type Name = keyof Values;

const FIELDS: Readonly<Record<Name, readonly [label: string, options?: readonly Option[]]>> = {
  "thresholds.suspicious": ["Suspicious from a risk of (%)"],
  "actions.suspicious": ["Suspicious mail", ACTION_OPTIONS],
  "thresholds.phishing": ["Phishing from a risk of (%)"],
  "actions.phishing": ["Phishing mail", ACTION_OPTIONS],
  userReleaseBelow: ["Users may release below (%)"],
  monitorOnly: ["Mode", MODES],
};
const NAMES = Object.keys(FIELDS) as Name[];
const intent = z.object({
  scope: z.string().default(SITE).transform(readScope),
  save: z.string().optional(),
  reset: z.enum(NAMES).optional(),
  shown: shownFields,
});

/** As they stand in the form, where "" inherits. */
type Fields = Readonly<Record<Name, string>>;

function byName<T>(read: (name: Name) => T): Record<Name, T> {
  return Object.fromEntries(NAMES.map((name) => [name, read(name)])) as Record<Name, T>;
}

const fieldText = (value: Values[Name] | undefined): string =>
  String(typeof value === "number" ? Number((value * 100).toFixed(6)) : (value ?? ""));
const storedFields = (policy: Policy, scope: Scope): Fields => byName((name) => fieldText(policy.stored(scope, name)));

export function thresholdRoutes(server: FastifyInstance, site: WebParts): void {
  const { policy } = site;
  const page = async (scope: Scope, form: Partial<Shown> = {}): Promise<VNode> => {
    const stored = storedFields(policy, scope);
    const recent = form.recent ?? (await recentMail(site, scope));
    return <Thresholds {...{ policy, scope, recent, stored, fields: stored, ...form }} />;
  };

  server.get("/settings", async (request, reply) => {
    try {
      const { scope } = readInput(intent, request.query);
      if (!policy.scopes.includes(scope)) policy.requireRecipient(scope);
      return reply.page(await page(scope));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(400).page(await page(SITE, { problem: error.message }));
    }
  });

  server.post("/settings", async (request, reply) => {
    const { scope, save, reset, shown } = readInput(intent, request.body);
    await policy.refreshStored();
    const typed = readInput(z.object(byName(() => z.string().default(""))), request.body);
    const wrong = NAMES.find((name) => typed[name] && !valuesForm.shape[name].safeParse(typed[name]).success);
    if (wrong) {
      const problem = `Nothing was saved. ${FIELDS[wrong][0]}: ${FIELDS[wrong][1] ? "choose from the list" : RISK}.`;
      return reply.code(400).page(await page(scope, { fields: typed, problem }));
    }
    const values = readInput(valuesForm.partial(), request.body);
    const stored = storedFields(policy, scope);
    const edited = NAMES.filter((name) => fieldText(values[name]) !== (shown ?? stored)[name]);
    const fields = byName((name) => (edited.includes(name) ? fieldText(values[name]) : stored[name]));
    const changes: Changes = reset
      ? { [reset]: null }
      : Object.fromEntries(edited.map((name) => [name, values[name] ?? null]));
    const clash = NAMES.find(
      (name) => name in changes && shown && ![shown[name], fieldText(values[name])].includes(stored[name]),
    );
    try {
      if (clash) {
        throw new UserError(
          `Nothing was saved: somebody has changed "${FIELDS[clash][0]}" to ${fieldText(policy.setting(scope, clash).value)} since you opened this page. Save again to replace that.`,
        );
      }
      if (!save && !reset)
        return reply.page(await page(scope, { fields, recent: await recentMail(site, scope, changes) }));
      await changeSettings(site, visitorOf(request), scope, changes);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(clash ? 409 : 400).page(await page(scope, { fields, problem: error.message }));
    }
    return reply.redirect(`/settings?${new URLSearchParams({ scope, done: "saved" })}`, 303);
  });
}

interface Shown {
  readonly policy: Policy;
  readonly scope: Scope;
  readonly stored: Fields;
  /** With what was typed and is not saved yet. */
  readonly fields: Fields;
  readonly recent: Recent;
  readonly problem?: string;
}

function Thresholds({ policy, scope, stored, fields, recent, problem }: Shown): VNode {
  const inherited = byName((name) => fieldText(policy.inherited(scope, name).value));
  const bandsOf = (own: Fields) => thresholdsIn(valuesForm.parse(byName((name) => own[name] || inherited[name])));
  const proposed = recent.replay !== undefined;
  // Most users' scopes hold only their report preferences.
  const scopes = policy.scopes.filter((other) => NAMES.some((name) => policy.setting(other, name).scope === other));
  return (
    <Page
      title="Thresholds"
      intro={`What is done with risky mail for ${scope || "the whole site"}. Changes apply at once.`}
    >
      {problem && (
        <Notice tone="phishing" live>
          {problem}
        </Notice>
      )}
      <div class="columns">
        <Card title={scope || "The whole site"} help="An empty field follows the value that is shown in grey.">
          <Form action="/settings" class="stack" values={{ scope, shown: String(new URLSearchParams(stored)) }}>
            {/* Enter presses a form's first button, which must not be one that resets. */}
            <button type="submit" hidden />
            <div class="pairs">
              {NAMES.map((name) => {
                const [label, options] = FIELDS[name];
                const origin = <Origin policy={policy} scope={scope} name={name} />;
                const field = { name, label, value: fields[name], children: origin };
                if (!options) return <Input {...field} type="number" placeholder={inherited[name]} />;
                const [, usual] = options.find(([value]) => value === inherited[name]) ?? [];
                return <Select {...field} options={[["", `Inherit: ${usual}`], ...options]} />;
              })}
            </div>
            <div class="row">
              <Button look={proposed ? undefined : "primary"} icon="chart">
                Preview
              </Button>
              <Button look={proposed ? "primary" : undefined} name="save" value="yes">
                Save
              </Button>
            </div>
          </Form>
        </Card>
        <RecentMail {...recent} before={bandsOf(stored)} after={bandsOf(problem ? stored : fields)} />
      </div>
      <Card
        title="Domains, groups and users"
        help="The narrowest setting wins: a user's, a group's, the domain's, then the site's."
      >
        <form action="/settings" class="fields">
          <Input
            name="scope"
            label="Domain or address"
            placeholder={policy.directory.size > 0 ? "example.org, or group:Finance" : "example.org"}
            wide
            required
          />
          <Button>Open</Button>
        </form>
        <div class="row">
          {[SITE, ...scopes.slice(0, MAX_LISTED_SCOPES)].map((other) => (
            <a class="button quiet" href={`/settings?${new URLSearchParams({ scope: other })}`}>
              {other || "The whole site"}
            </a>
          ))}
          {scopes.length > MAX_LISTED_SCOPES && <span class="muted">and {scopes.length - MAX_LISTED_SCOPES} more</span>}
        </div>
      </Card>
    </Page>
  );
}
