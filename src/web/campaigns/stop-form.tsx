// The one action on a campaign, with all that it will touch. What may be honest mail is shown, and not ticked.
import type { VNode } from "preact";
import { fatesText, mayBeInMailbox } from "../../jobs/retraction/whereabouts.js";
import { type Block, mayBeChosen, type Standing } from "../../review/campaigns/blocks.js";
import type { Report } from "../../store/phishing-reports.js";
import { counted } from "../../terminal/text.js";
import { Card, Foreign } from "../ui/blocks.js";
import { Button, Form } from "../ui/controls.js";
import type { Survey, SurveyedGroup } from "./survey.js";

const MAX_EXAMPLES = 5;
const STANDINGS: Readonly<Record<Standing, string>> = {
  advised: "",
  "in-use": "Honest mail may have it too.",
  blocked: "Blocked.",
  overruled: "Blocked, but an allow entry wins for some mail.",
  unlistable: "The block list cannot name it.",
  shared: "Not blocked, as many share this host.",
  "well-known": "Not blocked, as the site is well known.",
  own: "Not blocked, as it is this site's own.",
};

export function StopForm({
  survey,
  reports,
  retracts,
}: {
  survey: Survey;
  reports: readonly Report[];
  retracts: boolean;
}): VNode {
  const { id, asOf, groups, blocks } = survey;
  const open = reports.filter(({ state }) => state === "open");
  const waiting = open.find((report) => report.id === id) ?? open[0];
  const steps = [
    "blocks what is ticked, for everyone",
    ...(retracts ? ["takes the ticked mail back from the mailboxes"] : []),
    "marks it as phishing",
    ...(open.length > 0 ? [`answers ${counted(open.length, "report")}`] : []),
  ];
  return (
    <Card
      title="Stop this campaign"
      help={`One action ${new Intl.ListFormat("en").format(steps)}. A release puts a copy back.`}
    >
      <Form action={`/campaigns/${id}/stop`} values={{ asOf: `${asOf}` }} class="stack" decides>
        <div class="columns">
          <fieldset class="stack">
            <legend class="label">Mail</legend>
            {groups.map((group) => (
              <GroupChoice group={group} />
            ))}
            {groups.length === 0 && <p class="muted">No mail in the log resembles it.</p>}
          </fieldset>
          <fieldset>
            <legend class="label">Block</legend>
            {blocks.map((block) => (
              <BlockChoice block={block} />
            ))}
            {blocks.length === 0 && <p class="muted">It has no sender or link to block.</p>}
          </fieldset>
        </div>
        <div class="row">
          <Button look="primary" icon="ban">
            {retracts ? "Block and take back" : "Block and label"}
          </Button>
          {waiting && <Button to={`/reports/${waiting.id}/dismiss`}>Not phishing</Button>}
        </div>
      </Form>
    </Card>
  );
}

function GroupChoice({ group: { key, ties, isLikely, entries, copies } }: { group: SurveyedGroup }): VNode {
  const shared = new Intl.ListFormat("en").format(ties);
  const examples = [...new Map(entries.map((entry) => [`${entry.from.address} ${entry.subject}`, entry])).values()];
  return (
    <div>
      <label class="tick">
        <input type="checkbox" name="groups" value={key} checked={isLikely} />
        <span>
          {ties.length === 0 ? "This message" : `${counted(entries.length, "message")} with the same ${shared}`}{" "}
          <span class="small muted">
            {fatesText(copies)} {!isLikely && copies.some(mayBeInMailbox) && "This may be honest mail."}
          </span>
        </span>
      </label>
      {ties.length > 0 &&
        examples.slice(0, MAX_EXAMPLES).map(({ id, from, subject }) => (
          <div class="small muted clamp">
            <a href={`/log/${id}`}>
              <Foreign text={subject} fallback="(no subject)" />
            </a>{" "}
            <Foreign text={from.address} />
          </div>
        ))}
      {examples.length > MAX_EXAMPLES && (
        <div class="small muted">And {examples.length - MAX_EXAMPLES} more senders or subjects.</div>
      )}
    </div>
  );
}

function BlockChoice({ block }: { block: Block }): VNode {
  const { kind, name, standing } = block;
  const text = (
    <span>
      {kind === "sender" ? "Mail from" : "Links to"} <Foreign text={name} />{" "}
      <span class="small muted">{STANDINGS[standing]}</span>
    </span>
  );
  return (
    <div>
      {mayBeChosen(block) ? (
        <label class="tick">
          <input type="checkbox" name="block" value={name} checked={standing === "advised"} />
          {text}
        </label>
      ) : (
        text
      )}
    </div>
  );
}
