// The administrators' summary of a period in which there was mail.
import { lureName, verdictName } from "../catalogue/catalogue.js";
import { cleanEvidence, defang } from "../catalogue/evidence.js";
import { SITE } from "../policy/settings.js";
import type { Counts, Period } from "../store/counts.js";
import { readMark } from "../store/marks.js";
import { HOUR_MS } from "../time.js";
import { timeText } from "./letters/held-card.js";
import type { Figures } from "./letters/letter.js";
import { LETTER_WORDS } from "./letters/words.js";
import { lastPeriod, scheduleOf } from "./periods.js";
import { lettersTo, queueOnce, type Services } from "./services.js";

const TOP_ROWS = 5;
const MAX_UNDELIVERED_COUNTED = 10_000;
const MARK = "summary";

/** How many messages were scanned, and how many of them were kept from at least one recipient. */
export async function heldShare(counts: Counts, period: Period): Promise<{ all: number; held: number }> {
  const totals = await counts.totals("action", period);
  const sum = (rows: typeof totals): number => rows.reduce((total, { count }) => total + count, 0);
  return { all: sum(totals), held: sum(totals.filter(({ key }) => key === "quarantine" || key === "reject")) };
}

export async function queueSummary(services: Services, now: number): Promise<void> {
  const { store, policy, config } = services;
  const last = lastPeriod({ ...scheduleOf(policy.settingsFor(SITE)), frequency: config.reports.summary }, now);
  if (!last || policy.ownership.admins.length === 0 || ((await readMark(store.db, MARK)) ?? 0) >= last.until) return;
  // The counters are by the UTC hour, and a period in India begins on the half hour.
  const period = { since: last.since - (last.since % HOUR_MS), until: last.until - (last.until % HOUR_MS) };
  const { all, held } = await heldShare(store.counts, period);
  if (all === 0) return;
  const verdicts = await store.counts.totals("verdict", period);
  const lures = await store.counts.totals("lure", period, TOP_ROWS);
  const targets = await store.counts.totals("target", period, TOP_ROWS);
  const heldNow = await store.quarantine.count();
  const requests = await store.quarantine.count({ releaseRequested: true });
  const undelivered = (await store.outbox.list("failed", period.since, MAX_UNDELIVERED_COUNTED)).length;

  const mails = await lettersTo(services, policy.ownership.admins, (reader, links) => {
    const { language } = reader;
    const words = LETTER_WORDS[language];
    const row = (label: string, count: number) => [label, count.toLocaleString(language)] as const;
    const figures: Figures[] = [
      {
        rows: [
          row(words.scanned, all),
          ...verdicts.map(({ key, count }) => row(verdictName(key, language), count)),
          row(words.heldInPeriod, held),
          row(words.heldNow, heldNow),
          ...(requests > 0 ? [row(words.requests, requests)] : []),
          ...(undelivered > 0 ? [row(words.undelivered, undelivered)] : []),
        ],
      },
      { heading: words.lures, rows: lures.map(({ key, count }) => row(lureName(key, language), count)) },
      {
        heading: words.targets,
        rows: targets.map(({ key, count }) => row(defang(cleanEvidence("address", key)), count)),
      },
    ];
    return {
      language,
      subject: words.summarySubject(held.toLocaleString(language), all.toLocaleString(language)),
      paragraphs: [words.summaryPeriod(timeText(period.since, reader), timeText(period.until, reader))],
      figures: figures.filter(({ rows }) => rows.length > 0),
      button: links && { label: words.openReview, url: links.review() },
    };
  });
  await queueOnce(services, { mark: MARK, value: last.until, ifAtMost: last.until - 1 }, mails);
}
