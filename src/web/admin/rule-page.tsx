// The form for one of the site's own rules, with the recent mail that it matches and the facts that it may name.
import type { VNode } from "preact";
import type { SiteRule } from "../../policy/site-rule.js";
import type { Matches, Trial } from "../../site-rules/trial.js";
import { FACTS } from "../../site-rules/vocabulary.js";
import { Card, Foreign, Notice, Table, Time } from "../ui/blocks.js";
import { Button, Form, Input, type Option, Select, TextArea } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Sender } from "../ui/judgement.js";
import { ACTION_CHOICES, ACTIONS_TAKEN } from "./terms.js";

export const EXAMPLES: readonly SiteRule[] = [
  {
    name: "Hold ISO files",
    when: 'attachments.exists(a, a.extension in ["iso", "img"])',
    says: "It carries a disk image, which we do not accept by mail.",
    action: "quarantine",
  },
  {
    name: "Only administrators release programs",
    when: '"risky-attachment" in reasons',
    says: "It carries a file that can run code, so IT checks it first.",
    action: "quarantine",
    release: "administrators",
  },
  {
    name: "A new lure",
    when: 'subject.matches("parking (permit|fine)") && !history.known',
    says: "False notices about parking are going round. Facilities never sends a payment link.",
    weight: 6,
    action: "rewrite",
  },
];

const ACTION_OPTIONS: Option[] = Object.entries({ ...ACTION_CHOICES, deliver: "By its risk" }).map(
  ([action, label]) => [action === "deliver" ? "" : action, label],
);
const RELEASE_OPTIONS: Option[] = [
  ["", "As for other mail"],
  ["administrators", "Only administrators"],
];
const MAX_LISTED_VALUES = 15;

interface Shown {
  readonly id?: string | undefined;
  readonly isInFile?: boolean;
  readonly fields: Readonly<Partial<Record<keyof SiteRule, string | undefined>>>;
  readonly trial?: Trial | undefined;
  /** Stands for the condition that the trial is of. */
  readonly previewed?: string;
  readonly problem?: string | undefined;
}

export function RulePage({ id, isInFile, fields, trial, previewed, problem }: Shown): VNode {
  return (
    <Page title={id || isInFile ? "Rule" : "New rule"} back={["/rules", "Rules"]}>
      {problem && (
        <Notice tone="phishing" live>
          {problem}
        </Notice>
      )}
      <div class="columns">
        <Card>
          <Form action="/rules" class="stack" values={{ id, previewed }}>
            <Input name="name" label="Name" value={fields.name} required />
            <TextArea name="when" label="Condition" value={fields.when}>
              In CEL, over the facts below. Letter case does not count.
            </TextArea>
            <Input name="says" label="What readers are told" value={fields.says} required />
            <div class="pairs">
              <Select name="action" label="Least action" value={fields.action} options={ACTION_OPTIONS} />
              <Select name="release" label="Who may release" value={fields.release} options={RELEASE_OPTIONS} />
            </div>
            <Input name="weight" label="Weight" value={fields.weight}>
              Added to the risk's log-odds: 3 takes 5% to 51%, and 6 takes it to 96%. A negative weight counts only for
              an authenticated sender.
            </Input>
            {isInFile ? (
              <p class="muted">This rule is in the configuration file, and is changed there.</p>
            ) : (
              <div class="row">
                <Button look={trial ? undefined : "primary"} icon="chart">
                  Preview
                </Button>
                {trial && (
                  <Button look="primary" name="save" value="yes">
                    Save
                  </Button>
                )}
              </div>
            )}
          </Form>
        </Card>
        <Card title="Recent mail">
          {trial ? (
            <Outcome trial={trial} />
          ) : (
            <p class="muted">Preview shows what the rule matches. Then you can save it.</p>
          )}
        </Card>
      </div>
      {trial && <Matched title="Matches" matches={trial.certain} />}
      {trial && <Matched title="May match" matches={trial.possible} />}
      <Vocabulary />
    </Page>
  );
}

function Outcome({ trial: { summary, since, gaps } }: { trial: Trial }): VNode {
  return (
    <>
      <p role="status">
        <strong>{summary}</strong>
      </p>
      {since && (
        <p class="muted">
          The oldest came on <Time at={since} />.
        </p>
      )}
      {gaps.length > 0 && <Notice tone="info">{gaps.join(" ")}</Notice>}
    </>
  );
}

function Matched({ title, matches: { count, examples } }: { title: string; matches: Matches }): VNode | null {
  if (count === 0) return null;
  return (
    <Card title={title} help={count > examples.length ? `The newest ${examples.length} of ${count}.` : undefined} flush>
      <Table heads={["Message", "Outcome then", "Received"]}>
        {examples.map(({ id, subject, from, action, at }) => (
          <tr>
            <td class="lead">
              <a href={`/log/${id}`}>
                <Foreign text={subject} fallback="(no subject)" />
              </a>
              <p class="small muted">
                <Sender from={from} />
              </p>
            </td>
            <td>{action && ACTIONS_TAKEN[action]}</td>
            <td class="nowrap small muted">
              <Time at={at} />
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Vocabulary(): VNode {
  const help =
    "Text has contains, startsWith, endsWith and matches (RE2). Lists have exists, all, filter, size and in.";
  return (
    <Card title="Facts" help={help} flush>
      <Table heads={["Fact", "Type", "Meaning"]}>
        {Object.entries(FACTS).map(([name, { type, fields, meaning, values = [] }]) => (
          <tr>
            <td class="nowrap">
              <code>{name}</code>
            </td>
            <td>
              {fields ? `${type.startsWith("list") ? "list, each " : ""}with ${Object.keys(fields).join(", ")}` : type}
            </td>
            <td>
              {meaning}
              {values.length > 0 && values.length <= MAX_LISTED_VALUES && `: ${values.filter(Boolean).join(", ")}`}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
