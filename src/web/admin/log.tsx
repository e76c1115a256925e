// The message log, which answers "where is my mail?": what came, what was done for each recipient, and why.

import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { VERDICTS } from "../../detect/verdict.js";
import type { HeldCopy } from "../../store/held-mail.js";
import type { LogEntry } from "../../store/log.js";
import { Refusal, readInput } from "../refusal.js";
import { PeriodFilter, StateBadge, VerdictFilter } from "../review/parts.js";
import { logQuery, sinceOf } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Badge, Card, Empty, Facts, Foreign, Paging, Table, Time } from "../ui/blocks.js";
import { Button, Input, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { Reasons, Risk, Sender, SenderChecks } from "../ui/judgement.js";
import { envelopeFacts, MissedEntries } from "./arrival.js";
import { correspondentPath } from "./correspondents.js";
import { ACTIONS_TAKEN, RULES } from "./terms.js";

export function logRoutes(server: FastifyInstance, { store, policy }: WebParts): void {
  server.get("/log", async (request, reply) => {
    const query = readInput(logQuery, request.query);
    const page = await store.log.search({ ...query, since: sinceOf(query.days) });
    return reply.page(
      <Page
        title="Message log"
        intro="Every message that came, and what became of it. A Message-ID or a queue ID finds one too."
      >
        <Card flush>
          <form action="/log" class="strip fields">
            <Input
              name="search"
              label="Search"
              type="search"
              value={query.search}
              placeholder="Address, subject or ID"
              wide
            />
            <VerdictFilter value={query.verdict} verdicts={VERDICTS} />
            <Select
              name="action"
              label="Outcome"
              value={query.action}
              options={[["", "All"], ...Object.entries(ACTIONS_TAKEN)]}
            />
            <PeriodFilter days={query.days} />
            <Button icon="search">Search</Button>
          </form>
          {page.items.length === 0 ? (
            <Empty title="Nothing found">
              Mail that the mail server refused before it reached Mailweir is in that server's log.
            </Empty>
          ) : (
            <Table heads={["Message", "To", "Risk", "Outcome", "Received"]}>
              {page.items.map((entry) => (
                <Row entry={entry} />
              ))}
            </Table>
          )}
          <Paging page={page} />
        </Card>
      </Page>,
    );
  });

  server.get<{ Params: { id: string } }>("/log/:id", async (request, reply) => {
    const entry = await store.log.get(request.params.id);
    if (!entry) throw new Refusal("missing");
    const copies = await Promise.all(
      entry.outcomes.map(({ heldId }) => (heldId ? store.quarantine.get(heldId) : undefined)),
    );
    return reply.page(
      <Page
        title="Logged message"
        heading={<Foreign text={entry.subject} fallback="(no subject)" />}
        back={["/log", "Message log"]}
      >
        <MissedEntries missed={policy.missedEntries(entry)} />
        <Card>
          <Facts
            facts={[
              [
                "Outcome",
                <span class="row">
                  <Fate entry={entry} />
                  <EntryRisk entry={entry} />
                </span>,
              ],
              ["Reply", entry.reply && <Foreign text={entry.reply} />],
              ["From", <Sender from={entry.from} />],
              [
                "History",
                entry.from.address && (
                  <a href={correspondentPath(entry.from.address)}>What is remembered of this sender</a>
                ),
              ],
              ["To", entry.outcomes.length === 0 && <Foreign text={entry.envelope.recipients.join(", ")} />],
              ["Received", <Time at={entry.at} />],
              ...envelopeFacts(entry),
            ]}
          />
        </Card>
        {entry.outcomes.length > 0 && <Outcomes entry={entry} copies={copies} />}
        <div class="columns">
          <Reasons reasons={entry.reasons} contributions={[]} />
          <SenderChecks authentication={entry.authentication} />
        </div>
      </Page>,
    );
  });
}

function EntryRisk({ entry: { risk, verdict, reasons } }: { entry: LogEntry }): VNode | null {
  return risk === null || verdict === null ? null : <Risk risk={risk} verdict={verdict} reasons={reasons} />;
}

function Fate({ entry: { result, action, outcomes } }: { entry: LogEntry }): VNode {
  if (result !== "accepted") return <Badge tone="suspicious">{result === "deferred" ? "Deferred" : "Refused"}</Badge>;
  const forSome =
    outcomes.some((outcome) => outcome.action === "quarantine") &&
    outcomes.some((outcome) => outcome.action !== "quarantine");
  return <span>{forSome ? "Held for some" : action ? ACTIONS_TAKEN[action] : "Passed on unscanned"}</span>;
}

function Row({ entry }: { entry: LogEntry }): VNode {
  const [first = "", ...others] = entry.envelope.recipients;
  return (
    <tr>
      <td class="lead">
        <a class="subject clamp" href={`/log/${entry.id}`}>
          <Foreign text={entry.subject} fallback="(no subject)" />
        </a>
        <div class="small muted clamp">
          {entry.from.address ? <Sender from={entry.from} /> : <Foreign text={entry.envelope.sender} />}
        </div>
      </td>
      <td class="small" data-label="To">
        <Foreign text={first} />
        {others.length > 0 && ` and ${others.length} more`}
      </td>
      <td class="nowrap">
        <EntryRisk entry={entry} />
      </td>
      <td class="nowrap small">
        <Fate entry={entry} />
      </td>
      <td class="nowrap small muted">
        <Time at={entry.at} />
      </td>
    </tr>
  );
}

function Outcomes({ entry, copies }: { entry: LogEntry; copies: readonly (HeldCopy | undefined)[] }): VNode {
  return (
    <Card title="Recipients" flush>
      <Table
        heads={["Recipient", entry.result === "accepted" ? "Outcome" : "Had it been accepted", "Decided by", "Now"]}
      >
        {entry.outcomes.map(({ recipient, action, rule, heldId, waiting }, index) => {
          const copy = copies[index];
          return (
            <tr>
              <td>
                <Foreign text={recipient} />
              </td>
              <td>{ACTIONS_TAKEN[action]}</td>
              <td data-label="Decided by">{RULES[rule]}</td>
              <td>
                {copy ? (
                  <span class="row">
                    <StateBadge copy={copy} />
                    <a href={`/quarantine/${copy.id}`}>Review</a>
                  </span>
                ) : waiting !== undefined ? (
                  <span>
                    Waiting to be delivered <Foreign text={waiting} />
                  </span>
                ) : (
                  heldId && "No longer in the quarantine"
                )}
              </td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}
