// The administrator's first page: what waits for a decision, and charts of the mail. It reads counters, never the log.
import type { FastifyInstance } from "fastify";
import { DateTime } from "luxon";
import type { VNode } from "preact";
import { z } from "zod";
import { lureName, verdictName } from "../../catalogue/catalogue.js";
import type { Config } from "../../config/schema.js";
import type { Lure } from "../../detect/lure.js";
import { VERDICTS } from "../../detect/verdict.js";
import { pagesAreOutOfReach } from "../../jobs/user-reports.js";
import { SITE } from "../../policy/settings.js";
import { HOUR_MS } from "../../time.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { Card, Foreign, Notice, Tabs, Tiles } from "../ui/blocks.js";
import { Bars, Columns } from "../ui/charts.js";
import { Page } from "../ui/frame.js";
import { useView, withQuery } from "../ui/view.js";
import { modeText } from "./modes.js";

const PERIODS = {
  day: { name: "24 hours", unit: "hour", columns: 24 },
  week: { name: "7 days", unit: "day", columns: 7 },
  month: { name: "30 days", unit: "day", columns: 30 },
} as const;
const TOP_TARGETS = 8;

interface Figures {
  readonly period: keyof typeof PERIODS;
  readonly columns: readonly { at: number; values: number[] }[];
  readonly lures: readonly { key: Lure; count: number }[];
  readonly targets: readonly { key: string; count: number }[];
  readonly held: number;
  readonly requested: number;
  readonly reported: number;
  /** From when the log has what is counted. */
  readonly since: number;
  readonly mode: string | undefined;
  readonly unset: readonly string[];
}

/** What the configuration lacks for people to hear of held mail and act on it. */
function unsetIn(config: Config, admins: readonly string[]): string[] {
  return [
    admins.length === 0 &&
      'Set "admins" in the configuration. Until then, requests for release go to postmaster, and nobody gets summaries or alerts.',
    pagesAreOutOfReach(config) &&
      'Set "web.publicUrl" in the configuration. Until then, users\' reports have no link to these pages.',
  ].filter((text) => text !== false);
}

export function overviewRoutes(server: FastifyInstance, { store, policy, config }: WebParts): void {
  server.get("/overview", async (request, reply) => {
    const { period } = readInput(z.object({ period: z.enum(["day", "week", "month"]).default("week") }), request.query);
    const { unit, columns: length } = PERIODS[period];
    const { timeZone } = policy.settingsFor(SITE);
    const last = DateTime.now().setZone(timeZone).startOf(unit);
    const columns = Array.from({ length }, (_, index) => ({
      at: last.minus({ [unit]: length - 1 - index }).toMillis(),
      values: [0, 0, 0],
    }));
    // The counters are by the UTC hour, and outlast the log by up to a day.
    const logged = Math.ceil((Date.now() - config.retention.log) / HOUR_MS);
    const since = Math.max(Math.floor((columns[0]?.at ?? 0) / HOUR_MS), logged) * HOUR_MS;
    await store.log.flush();
    for (const { at, key, count } of await store.counts.byHour("verdict", { since })) {
      const values = (columns.findLast((column) => column.at <= at) ?? columns[0])?.values ?? [];
      values[VERDICTS.indexOf(key)] = (values[VERDICTS.indexOf(key)] ?? 0) + count;
    }
    const figures: Figures = {
      ...{ period, columns, since },
      mode: modeText(policy),
      unset: unsetIn(config, policy.ownership.admins),
      lures: await store.counts.totals("lure", { since }),
      targets: await store.counts.totals("target", { since }, TOP_TARGETS),
      held: await store.quarantine.count(),
      reported: await store.reports.waiting(),
      requested: await store.quarantine.count({ releaseRequested: true }),
    };
    return reply.page(<Overview {...figures} />);
  });
}

function Overview({ period, columns, lures, targets, held, requested, reported, since, mode, unset }: Figures): VNode {
  const { formats } = useView();
  const { format } = formats.number;
  const labelled = columns.map(({ at, values }) => ({ label: formats[PERIODS[period].unit].format(at), values }));
  const axis = [0, (labelled.length - 1) >> 1, labelled.length - 1].map((index) => labelled[index]?.label ?? "");
  const series = VERDICTS.map((verdict) => ({ name: verdictName(verdict, "en"), tone: verdict }));
  const [clean = 0, suspicious = 0, phishing = 0] = VERDICTS.map((_, layer) =>
    columns.reduce((sum, { values }) => sum + (values[layer] ?? 0), 0),
  );
  const inLog = (filter: Record<string, string>): string =>
    withQuery("/log", { ...filter, counted: new Date(since).toISOString() });
  const tiles = [
    ["Scanned", clean + suspicious + phishing, inLog({})],
    ["Suspicious", suspicious, inLog({ verdict: "suspicious" })],
    ["Phishing", phishing, inLog({ verdict: "phishing" })],
    ["In quarantine now", held, "/quarantine"],
    ["Release requests", requested, "/quarantine?state=requested"],
    ["Reports waiting", reported, "/reports"],
  ] as const;
  const periods = Object.entries(PERIODS).map(([key, { name }]) => ({
    href: `/overview?period=${key}`,
    text: name,
    current: key === period,
  }));
  const none = <p class="muted">No risky mail in this period.</p>;
  return (
    <Page title="Overview" tools={<Tabs label="Period" tabs={periods} />}>
      {mode && (
        <Notice tone="info">
          {mode} <a href="/trial">See what enforcing would have done</a>
        </Notice>
      )}
      {unset.map((text) => (
        <Notice tone="info">{text}</Notice>
      ))}
      <Tiles tiles={tiles} />
      <div class="columns">
        <Card title="All mail">
          <Columns
            summary={`${format(clean)} clean, ${format(suspicious)} suspicious and ${format(phishing)} phishing messages over time`}
            series={series}
            columns={labelled}
            axis={axis}
          />
        </Card>
        <Card title="Risky mail">
          <Columns
            summary={`${format(suspicious + phishing)} risky messages over time`}
            series={series.slice(1)}
            columns={labelled.map(({ label, values }) => ({ label, values: values.slice(1) }))}
            axis={axis}
          />
        </Card>
      </div>
      <div class="columns">
        <Card title="Lures">
          {lures.length === 0 ? (
            none
          ) : (
            <Bars
              bars={lures.map(({ key, count }) => ({
                label: <a href={inLog({ lure: key })}>{lureName(key, "en")}</a>,
                value: count,
                figure: format(count),
                tone: "info",
              }))}
            />
          )}
        </Card>
        <Card title="Most targeted">
          {targets.length === 0 ? (
            none
          ) : (
            <Bars
              bars={targets.map(({ key, count }) => ({
                label: (
                  <a href={inLog({ target: key })}>
                    <Foreign text={key} />
                  </a>
                ),
                value: count,
                figure: format(count),
                tone: "info",
              }))}
            />
          )}
        </Card>
      </div>
    </Page>
  );
}
