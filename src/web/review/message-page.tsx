// One held message: why it was held, what it says, where its links lead, and what can be done with it.
// It is drawn from the stored judgement alone; the message's own bytes are only ever inside the preview's sandbox.

import type { VNode } from "preact";
import { actionText, lureName } from "../../catalogue/catalogue.js";
import type { Policy } from "../../live-policy/live-policy.js";
import type { HeldMessage } from "../../store/held-mail.js";
import { isLimited, lacks } from "../access/scopes.js";
import { envelopeFacts, MissedEntries } from "../admin/arrival.js";
import { RULES } from "../admin/terms.js";
import { PreviewCard } from "../preview/frame.js";
import { Card, Facts, Foreign, Notice, Time } from "../ui/blocks.js";
import { Button, Checkbox, Form } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Links, Reasons, Risk, Sender, SenderChecks, Sentences } from "../ui/judgement.js";
import { useView } from "../ui/view.js";
import type { Decision } from "./decisions.js";
import { DecisionButton, StateBadge } from "./parts.js";

interface MessageProps {
  readonly copy: HeldMessage;
  readonly decisions: readonly Decision[];
  readonly mayDownload: boolean;
  readonly missed: ReturnType<Policy["missedEntries"]>;
  /** The list that the reader came from. */
  readonly back: string;
}

export function MessagePage({ copy, decisions, mayDownload, missed, back }: MessageProps): VNode {
  const { words, language, visitor } = useView();
  const { message } = words;
  const { assessment } = copy;
  const admin = visitor?.role === "admin";
  const limited = visitor !== undefined && isLimited(visitor);
  const readsText = !limited || !lacks(visitor, "mail");
  const askHelp = copy.state === "held" && !limited && !copy.declined && message.askHelp;
  const help = decisions.includes("not-phishing") ? message.releaseHelp : askHelp;
  return (
    <Page
      title={words.list.message}
      heading={<Foreign text={copy.subject} fallback={words.list.noSubject} />}
      back={[back, words.list.title]}
    >
      {assessment.action !== "none" && (
        <Notice tone={copy.verdict}>
          {copy.lure && <strong>{lureName(copy.lure, language)}. </strong>}
          {actionText(assessment.action, language)}
        </Notice>
      )}
      {copy.state === "held" && copy.reply && (
        <Notice tone="suspicious">
          {message.refused} <Foreign text={copy.reply} />
        </Notice>
      )}
      {admin && <MissedEntries missed={missed} />}
      <Card>
        <Facts
          facts={[
            [message.from, <Sender from={copy.from} />],
            [message.to, <Foreign text={copy.recipient} />],
            [words.list.period, <Time at={copy.at} />],
            [
              words.list.risk,
              <span class="row">
                <Risk {...copy} />
                <StateBadge copy={copy} />
              </span>,
            ],
          ]}
        />
        <Form action="/quarantine" class="row decide" values={{ id: copy.id, back, single: "true" }} decides>
          {decisions.map((decision) => (
            <DecisionButton decision={decision} risky={copy.verdict === "phishing"} />
          ))}
          {mayDownload && (
            <Button icon="download" to={`/quarantine/${copy.id}/download`}>
              {message.download}
            </Button>
          )}
          {admin && (
            <Checkbox name="recipientOnly" value="true">
              Apply feedback, allow and block to this recipient only
            </Checkbox>
          )}
        </Form>
        {help && <p class="small muted">{help}</p>}
      </Card>
      <div class="columns">
        <div class="stack">
          <Reasons {...assessment} />
          {readsText && <Sentences sentences={assessment.sentences} />}
        </div>
        <div class="stack">
          {readsText && <PreviewCard of={`/quarantine/${copy.id}`} />}
          <SenderChecks authentication={copy.authentication} />
        </div>
      </div>
      <Links links={assessment.links} />
      {(admin || limited) && (
        <Card title="Delivery">
          <Facts
            facts={[
              ["Decided by", RULES[copy.rule]],
              ...envelopeFacts(copy),
              ["Log", <a href={`/log/${copy.logId}`}>Its attachments, and its other recipients</a>],
              [
                "Last decision",
                copy.changedBy && (
                  <>
                    <Foreign text={copy.changedBy} />, <Time at={copy.changedAt} />
                  </>
                ),
              ],
              ["Next hop's reply", copy.reply && <Foreign text={copy.reply} />],
            ]}
          />
        </Card>
      )}
    </Page>
  );
}
