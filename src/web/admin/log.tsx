// The message log, which answers "where is my mail?": what came, and where it is now.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { VERDICTS } from "../../detect/verdict.js";
import { type Whereabouts, whereaboutsOf } from "../../jobs/retraction/whereabouts.js";
import { withLaterFates } from "../../store/later-fates.js";
import type { LogEntry } from "../../store/log.js";
import { readInput } from "../refusal.js";
import { LureFilter, PeriodFilter, VerdictFilter } from "../review/parts.js";
import { inLogTerms, logQuery } from "../review/queries.js";
import type { WebParts } from "../site.js";
import { Card, Empty, Foreign, Notice, Paging, Table, Time } from "../ui/blocks.js";
import { Button, Hidden, Input, type Option, Select } from "../ui/controls.js";
import { Page } from "../ui/frame.js";
import { EntryLead, EntryRisk, Fate } from "./fate.js";
import { ACTIONS_TAKEN } from "./terms.js";

const ON_ARRIVAL: Option[] = [
  ["", "All"],
  ...Object.entries(ACTIONS_TAKEN),
  ["deferred", "Deferred"],
  ["refused", "Refused, for any cause"],
];

export function logRoutes(server: FastifyInstance, { store, policy }: WebParts): void {
  server.get("/log", async (request, reply) => {
    const query = readInput(logQuery, request.query);
    const { search, counted, target } = query;
    const page = await store.log.search(inLogTerms(query, policy));
    const entries = await withLaterFates(store.db, page.items);
    const copies = await whereaboutsOf(store, policy.ownership, entries);
    const isFiltered = Boolean(query.verdict ?? query.lure ?? query.action ?? query.days);
    return reply.page(
      <Page title="Message log" intro="Every message that came, and what became of it.">
        {counted && (
          <Notice tone="info">
            As the overview counts: scanned incoming mail since <Time at={Date.parse(counted)} />
            {target && <Foreign text={`, where it was risky for ${target}`} />}. <a href="/log">Show all mail</a>
          </Notice>
        )}
        <Card flush>
          <form action="/log" class={isFiltered ? "strip fields" : "strip fields filters"}>
            <Hidden values={{ counted, target }} />
            <Input
              name="search"
              label="Search"
              type="search"
              value={search}
              placeholder="Address, subject, link, file or ID"
              wide
            />
            <VerdictFilter value={query.verdict} verdicts={VERDICTS} />
            <LureFilter value={query.lure} />
            <Select name="action" label="On arrival" value={query.action} options={ON_ARRIVAL} />
            <PeriodFilter days={query.days} />
            <Button icon="search">Search</Button>
          </form>
          {entries.length === 0 ? (
            <Empty title="Nothing found" page={page}>
              Mail that the mail server refused before it reached Mailweir is in that server's log.
            </Empty>
          ) : (
            <Table heads={["Message", "Risk", "Outcome", "Received"]}>
              {entries.map((entry) => (
                <Row entry={entry} copies={copies} />
              ))}
            </Table>
          )}
          <Paging page={page} />
        </Card>
      </Page>,
    );
  });
}

function Row({ entry, copies }: { entry: LogEntry; copies: readonly Whereabouts[] }): VNode {
  return (
    <tr>
      <EntryLead entry={entry} to={entry.envelope.recipients} />
      <td class="nowrap">
        <div class="badges">
          <EntryRisk entry={entry} />
        </div>
      </td>
      <td class="nowrap small">
        <Fate entry={entry} copies={copies} />
      </td>
      <td class="nowrap small muted">
        <Time at={entry.at} />
      </td>
    </tr>
  );
}
