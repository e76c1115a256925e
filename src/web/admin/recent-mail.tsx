// The histogram beside the thresholds, and what a proposed change would have done. The newest messages are decided
// again by every rule; as only so many can be, the site's counters of a whole week stand beside them.
import type { VNode } from "preact";
import { verdictName } from "../../catalogue/catalogue.js";
import { type Thresholds, VERDICTS, type Verdict, verdictOf } from "../../detect/verdict.js";
import type { Preview } from "../../live-policy/preview.js";
import { type Changes, type Scope, SITE } from "../../policy/settings.js";
import { DAY_MS } from "../../time.js";
import type { WebParts } from "../site.js";
import { Card, Notice, Time } from "../ui/blocks.js";
import { Columns } from "../ui/charts.js";
import { useView } from "../ui/view.js";
import { ACTIONS_TAKEN } from "./terms.js";

const COUNTED_MS = 7 * DAY_MS;

export interface Recent extends Pick<Preview, "histogram" | "since"> {
  /** Only where a change is proposed. */
  readonly replay?: Preview;
}

export async function recentMail({ policy, store }: WebParts, scope: Scope, changes?: Changes): Promise<Recent> {
  const replay = changes && (await policy.preview(scope, changes));
  if (scope !== SITE) return { ...(replay ?? (await policy.preview(scope, {}))), replay };
  const since = Date.now() - COUNTED_MS;
  return { histogram: await store.counts.riskHistogram({ since }), since, replay };
}

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);

export function RecentMail({
  histogram,
  since,
  replay,
  before,
  after,
}: Recent & { before: Thresholds; after: Thresholds }): VNode {
  const { format } = useView().formats.number;
  const bandOf = (bucket: number, thresholds: Thresholds): Verdict => verdictOf(bucket / histogram.length, thresholds);
  const columns = histogram.map((count, bucket) => ({
    label: `Risk ${bucket}%`,
    values: VERDICTS.map((band) => (band === bandOf(bucket, after) ? count : 0)),
  }));
  const total = format(sum(histogram));
  const moved = sum(histogram.filter((_, bucket) => bandOf(bucket, before) !== bandOf(bucket, after)));
  return (
    <Card title="Recent mail by risk">
      {replay && (
        <Notice tone={replay.changed + moved > 0 ? "suspicious" : "info"} live>
          <p>
            <strong>{`${format(replay.changed)} of ${format(replay.messages)} recent messages would change outcome.`}</strong>{" "}
            Nothing is saved yet.
          </p>
          {replay.changes.map(({ from, to, count }) => (
            <p>{`${ACTIONS_TAKEN[from]} → ${ACTIONS_TAKEN[to]}: ${format(count)}`}</p>
          ))}
          {moved > 0 && (
            <p>{`In the chart, the thresholds move about ${format(moved)} of ${total} to another band.`}</p>
          )}
        </Notice>
      )}
      <Columns
        summary={`${total} recent messages by risk`}
        series={VERDICTS.map((band) => ({ name: verdictName(band, "en"), tone: band }))}
        columns={columns}
        axis={["0%", "25%", "50%", "75%", "100%"]}
        markers={[
          { at: after.suspicious, tone: "suspicious" },
          { at: after.phishing, tone: "phishing" },
        ]}
        compress
      />
      <p class="small muted">
        {since === undefined ? (
          "No mail has been scanned yet."
        ) : (
          <>
            {total} messages since <Time at={since} />. Heights follow the square root of the count.
          </>
        )}
      </p>
    </Card>
  );
}
