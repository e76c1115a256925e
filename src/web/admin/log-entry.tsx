// One logged message: what was done for each recipient and why, its links and files, and in a trial its preview.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { z } from "zod";
import { type Whereabouts, whereaboutsOf } from "../../jobs/retraction/whereabouts.js";
import type { LogEntry } from "../../store/log.js";
import { hostsIn } from "../../store/log-keys.js";
import { isOffered, lacks } from "../access/scopes.js";
import { visitorOf } from "../access/visitor.js";
import { AfterDelivery } from "../campaigns/entry-actions.js";
import { PreviewCard, sendPreview } from "../preview/frame.js";
import { Refusal, readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Facts, Foreign, Table, Time } from "../ui/blocks.js";
import { Page } from "../ui/frame.js";
import { Links, Reasons, Sender, SenderChecks, Sentences, WebAddress } from "../ui/judgement.js";
import { localPath, useView, withQuery } from "../ui/view.js";
import { envelopeFacts, MissedEntries, sizeText } from "./arrival.js";
import { correspondentPath } from "./correspondents.js";
import { EntryRisk, Fate, fateOf } from "./fate.js";
import { Decisions, entryFor } from "./log-decisions.js";
import { ACTIONS_SPARED, ACTIONS_TAKEN, RULES } from "./terms.js";

const NOT_KEPT = Buffer.from("\r\nThe store was too busy to keep this message.\r\n");
const backQuery = z.object({ back: z.string().default("/log").transform(localPath) });

export function logEntryRoutes(server: FastifyInstance, site: WebParts): void {
  const { store, policy, previews } = site;

  server.get("/log/:id", async (request, reply) => {
    const entry = await entryFor(site, request.params);
    const kept = await store.trial.assessmentOf(entry.id);
    const copies = await whereaboutsOf(store, policy.ownership, [entry]);
    const readable = lacks(visitorOf(request), "mail") ? undefined : kept;
    if (readable) previews.warm();
    const { back } = readInput(backQuery, request.query);
    return reply.page(
      <Page
        title="Logged message"
        heading={<Foreign text={entry.subject} fallback="(no subject)" />}
        back={[back, back.startsWith("/trial") ? "Trial" : "Message log"]}
      >
        <MissedEntries missed={policy.missedEntries(entry)} />
        <Card>
          <Summary entry={entry} copies={copies} />
          <Decisions entry={entry} inTrial={kept !== undefined} />
          <AfterDelivery entry={entry} copies={copies} retracts={site.config.mailboxes !== undefined} />
        </Card>
        {entry.outcomes.length > 0 && <Outcomes entry={entry} />}
        <div class="columns">
          <div class="stack">
            <Reasons reasons={entry.reasons} contributions={kept?.contributions ?? []} />
            {readable && <Sentences sentences={readable.sentences} />}
          </div>
          <div class="stack">
            {readable && <PreviewCard of={`/log/${entry.id}`} />}
            <SenderChecks authentication={entry.authentication} />
          </div>
        </div>
        {kept ? <Links links={kept.links} /> : <Targets entry={entry} />}
        <Attachments entry={entry} />
      </Page>,
    );
  });

  server.get("/log/:id/preview", async (request, reply) => {
    const { id } = await entryFor(site, request.params);
    const kept = await store.trial.assessmentOf(id);
    if (!kept) throw new Refusal("missing");
    return sendPreview(site, reply, async () => (await store.trial.raw(id)) ?? NOT_KEPT, kept);
  });
}

function Summary({ entry, copies }: { entry: LogEntry; copies: readonly Whereabouts[] }): VNode {
  const { reply, from, replyTo, outcomes, envelope, at } = entry;
  const [{ visitor }, history] = [useView(), correspondentPath(from.address)];
  return (
    <Facts
      facts={[
        [
          "Outcome",
          <span class="row">
            <Fate entry={entry} copies={copies} />
            <EntryRisk entry={entry} />
          </span>,
        ],
        ["Reply", reply && <Foreign text={reply} />],
        ["From", <Sender from={from} />],
        ["Reply-To", replyTo && <Foreign text={replyTo} />],
        [
          "History",
          from.address && isOffered(visitor, "GET", history) && <a href={history}>What is remembered of this sender</a>,
        ],
        ["To", outcomes.length === 0 && <Foreign text={envelope.recipients.join(", ")} />],
        ["Received", <Time at={at} />],
        ...envelopeFacts(entry),
      ]}
    />
  );
}

function Outcomes({ entry }: { entry: LogEntry }): VNode {
  const isAccepted = entry.result === "accepted";
  return (
    <Card title="Recipients" flush>
      <Table heads={["Recipient", isAccepted ? "Outcome" : "Had it been accepted", "Decided by", "Now"]}>
        {entry.outcomes.map((outcome) => {
          const { recipient, action, rule, enforced, heldId, now, waiting } = outcome;
          return (
            <tr>
              <td>
                <Foreign text={recipient} />
              </td>
              <td>
                {ACTIONS_TAKEN[action]}
                {enforced && `, and would have been ${ACTIONS_SPARED[enforced.action]}`}
              </td>
              <td data-label="Decided by">{RULES[enforced?.rule ?? rule]}</td>
              <td>
                {isAccepted && (heldId || waiting !== undefined) && fateOf(outcome)} <Foreign text={waiting ?? ""} />
                {now && <a href={`/quarantine/${heldId}`}>Review</a>}
              </td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}

const OTHER_MAIL = <span class="unseen">Other mail</span>;

function Targets({ entry: { links } }: { entry: LogEntry }): VNode | null {
  if (links.length === 0) return null;
  return (
    <Card title="Links" flush>
      <Table heads={["Leads to", OTHER_MAIL]}>
        {links.map((target) => (
          <tr>
            <td>
              <WebAddress url={target} />
            </td>
            <td class="nowrap small">
              {hostsIn([target]).map((host) => (
                <a href={withQuery("/log", { search: `link:${host}` })}>Mail with this host</a>
              ))}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Attachments({ entry: { attachments } }: { entry: LogEntry }): VNode | null {
  if (attachments.length === 0) return null;
  return (
    <Card title="Attachments" flush>
      <Table heads={["File", "SHA-256", OTHER_MAIL]}>
        {attachments.map(({ name, type, size, sha256 }) => (
          <tr>
            <td class="lead">
              <Foreign text={name} fallback="(no name)" />
              <div class="small muted">
                <Foreign text={type} />, {sizeText(size)}
              </div>
            </td>
            <td>
              <code>{sha256}</code>
            </td>
            <td class="nowrap small">
              <a href={withQuery("/log", { search: sha256 })}>Mail with this file</a>
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
