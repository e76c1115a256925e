// The site's own rules: the list of them, and what the form for one does. A rule is saved only as it was previewed.
import { hash } from "node:crypto";
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { type KeptRule, type SiteRule, sentenceOf, siteRule } from "../../policy/site-rule.js";
import type { Trial } from "../../site-rules/trial.js";
import { UserError } from "../../user-error.js";
import { isOffered } from "../access/scopes.js";
import { visitorOf } from "../access/visitor.js";
import { checked, Refusal, readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Notice, Table } from "../ui/blocks.js";
import { Button, Form } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { useView } from "../ui/view.js";
import { EXAMPLES, RulePage } from "./rule-page.js";
import { ACTION_CHOICES } from "./terms.js";

const field = z.string().optional();
const choice = z.object({ name: field, example: z.coerce.number().optional() });
const ruleForm = z.object({
  ...{ id: field, save: field, previewed: field },
  ...{ name: field, when: field, says: field, weight: field, action: field, release: field },
});

const digestOf = ({ when }: SiteRule): string => hash("sha256", when, "base64url");
const pathOf = ({ name }: SiteRule): string => `/rules/edit?${new URLSearchParams({ name })}`;
const fieldsOf = (rule: SiteRule) => ({ ...rule, says: sentenceOf(rule), weight: rule.weight?.toString() });

export function ruleRoutes(server: FastifyInstance, { policy, store, audit }: WebParts): void {
  const { ruleBook } = policy;
  async function trialOf(rule: SiteRule): Promise<Trial | undefined> {
    const { tryRules } = await import("../../site-rules/trial.js");
    return (await tryRules(store.log, policy.ownership, [rule]))[0];
  }

  server.get("/rules", async (_, reply) => {
    await policy.refreshStored();
    return reply.page(<Rules rules={ruleBook.rules} faults={[...(ruleBook.inForce?.faults.values() ?? [])]} />);
  });

  server.get("/rules/edit", async (request, reply) => {
    const { name, example = -1 } = readInput(choice, request.query);
    const template = EXAMPLES[example];
    if (name === undefined) return reply.page(<RulePage fields={template ? fieldsOf(template) : {}} />);
    const rule = ruleBook.rules.findLast((each) => each.name === name);
    if (!rule) throw new Refusal("missing");
    const problem = ruleBook.inForce?.faults.get(rule);
    const shown = problem ? { problem } : { trial: await trialOf(rule), previewed: digestOf(rule) };
    return reply.page(<RulePage id={rule.id} isInFile={!rule.id} fields={fieldsOf(rule)} {...shown} />);
  });

  server.post("/rules", async (request, reply) => {
    const { id, save, previewed, ...fields } = readInput(ruleForm, request.body);
    try {
      const rule = checked(siteRule, { ...fields, weight: fields.weight && Number(fields.weight.replace(",", ".")) });
      await policy.refreshStored();
      await ruleBook.admit(rule, id);
      if (!save || previewed !== digestOf(rule)) {
        const problem =
          save && "Nothing was saved yet, as the condition has changed. See what it matches, and save again.";
        return reply.page(
          <RulePage {...{ id, fields, problem }} trial={await trialOf(rule)} previewed={digestOf(rule)} />,
        );
      }
      await store.settings.saveRule(rule, id, visitorOf(request).holder);
      await policy.refreshStored();
      await audit.record(visitorOf(request), "save-rule", JSON.stringify(rule));
      return reply.redirect("/rules?done=saved", 303);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return reply.code(400).page(<RulePage {...{ id, fields }} problem={error.message} />);
    }
  });

  server.post("/rules/delete", async (request, reply) => {
    const { id } = readInput(z.object({ id: z.string() }), request.body);
    await policy.refreshStored();
    const rule = ruleBook.rules.find((each) => each.id === id);
    if (!rule) throw new Refusal("missing");
    await store.settings.remove("site_rules", [id]);
    await policy.refreshStored();
    await audit.record(visitorOf(request), "delete-rule", JSON.stringify(rule));
    return reply.redirect("/rules?done=saved", 303);
  });
}

function effectOf({ weight, action, release }: SiteRule): string {
  const effects = [
    weight && `Weight ${weight > 0 ? "+" : ""}${weight}`,
    action && ACTION_CHOICES[action],
    release && "Only administrators release",
  ];
  return effects.filter(Boolean).join(". ");
}

function Rules({ rules, faults }: { rules: readonly KeptRule[]; faults: readonly string[] }): VNode {
  const mayAdd = isOffered(useView().visitor, "POST", "/rules");
  const add = (
    <a class="button primary" href="/rules/edit">
      New rule
    </a>
  );
  return (
    <Page
      title="Rules"
      intro="Your own conditions for incoming mail. Every rule that matches counts."
      tools={mayAdd && add}
    >
      {faults.map((fault) => (
        <Notice tone="phishing">Not in force: {fault}</Notice>
      ))}
      <Card flush>
        {rules.length === 0 ? (
          <Empty title="No rules yet" />
        ) : (
          <Table heads={["Rule", "Effect", "Action"]}>
            {rules.map((rule) => (
              <tr>
                <td class="lead">
                  <a href={pathOf(rule)}>
                    <Foreign text={rule.name} />
                  </a>
                  <p class="small muted">
                    <code>
                      <Foreign text={rule.when} />
                    </code>
                  </p>
                </td>
                <td>{effectOf(rule)}</td>
                <td>
                  {rule.id ? (
                    <Form action="/rules/delete" values={{ id: rule.id }}>
                      <Button look="quiet" icon="trash" confirm={`Delete the rule "${rule.name}"?`}>
                        Delete
                      </Button>
                    </Form>
                  ) : (
                    <span class="small muted">In the configuration file</span>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Card>
      {mayAdd && (
        <Card title="Start from an example">
          <div class="row">
            {EXAMPLES.map(({ name }, index) => (
              <a class="button" href={`/rules/edit?example=${index}`}>
                {name}
              </a>
            ))}
          </div>
        </Card>
      )}
    </Page>
  );
}
