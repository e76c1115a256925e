// Thresholds and actions for the site, a domain or a user, with what a change would have done to recent mail.
// Only values that differ from those in force are saved, so the rest keep following the file.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";

import type { Policy } from "../../live-policy/live-policy.js";

import { readScope, type Scope, SITE } from "../../policy/settings.js";
import { UserError } from "../../user-error.js";
import { visitorOf } from "../access/visitor.js";
import { changeSettings } from "../changes.js";
import { readInput } from "../refusal.js";

import { thresholdsIn, type WebParts } from "../site.js";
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
});

const inForce = (policy: Policy, scope: Scope): Values =>
  Object.fromEntries(NAMES.map((name) => [name, policy.setting(scope, name).value])) as Values;

export function thresholdRoutes(server: FastifyInstance, site: WebParts): void {
  const { policy } = site;
  server.get("/settings", async (request, reply) => {
    const { scope } = readInput(intent, request.query);
    return reply.page(
      <Thresholds
        policy={policy}
        scope={scope}
        values={inForce(policy, scope)}
        recent={await recentMail(site, scope)}
      />,
    );
  });

  server.post("/settings", async (request, reply) => {
    const { scope, save, reset } = readInput(intent, request.body);
    const [values, current] = [readInput(valuesForm, request.body), inForce(policy, scope)];
    const changes = reset
      ? { [reset]: null }
      : Object.fromEntries(NAMES.filter((name) => values[name] !== current[name]).map((name) => [name, values[name]]));
    const shown = { policy, scope, values };
    try {
      if (!save && !reset) return reply.page(<Thresholds {...shown} recent={await recentMail(site, scope, changes)} />);
      await changeSettings(site, visitorOf(request), scope, changes);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply
        .code(400)
        .page(<Thresholds {...shown} recent={await recentMail(site, scope)} problem={error.message} />);
    }
    return reply.redirect(`/settings?${new URLSearchParams({ scope, done: "saved" })}`, 303);
  });
}

interface Shown {
  readonly policy: Policy;
  readonly scope: Scope;
  readonly values: Values;
  readonly recent: Recent;
  readonly problem?: string;
}

function Thresholds({ policy, scope, values, recent, problem }: Shown): VNode {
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
        <Card title={scope || "The whole site"}>
          <Form action="/settings" class="stack" values={{ scope }}>
            {/* Enter presses a form's first button, which must not be one that resets. */}
            <button type="submit" hidden />
            <div class="pairs">
              {NAMES.map((name) => {
                const [[label, options], value] = [FIELDS[name], values[name]];
                const field = { name, label, children: <Origin policy={policy} scope={scope} name={name} /> };
                return options ? (
                  <Select {...field} options={options} value={String(value)} />
                ) : (
                  <Input {...field} type="number" required value={Number((Number(value) * 100).toFixed(6))} />
                );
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
        <RecentMail {...recent} before={thresholdsIn(inForce(policy, scope))} after={thresholdsIn(values)} />
      </div>
      <Card title="Domains and users" help="The narrowest setting wins: a user's, then the domain's, then the site's.">
        <form action="/settings" class="fields">
          <Input name="scope" label="Domain or address" placeholder="example.org" wide required />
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
