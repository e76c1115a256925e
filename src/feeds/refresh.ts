// Keeps this machine's copies of the feeds up to date. The scanners read them from disk, so each gateway and worker
// runs this job by itself, apart from the shared ones.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import type { Logger } from "pino";
import type { Config } from "../config/schema.js";
import { HOUR_MS, MINUTE_MS } from "../time.js";
import { download } from "./download.js";
import { type Feed, feedsOf, readState, stateFileOf, writeState } from "./feed-state.js";
import { failureText, listStatuses } from "./list-status.js";

/** After a failure a feed is asked this many times as often. */
const RETRY_FACTOR = 4;
/** A server that is away for a shorter time is worth no letter. */
const ALERT_AFTER_MS = 6 * HOUR_MS;

type Log = Pick<Logger, "info" | "warn" | "error">;

export interface Refresher {
  /** What the administrators should hear of, since the last call. */
  takeFaults(): string[];
  close(): Promise<void>;
}

/** Never rejects over a feed's fault, which is kept in its state. */
export async function refresh(feed: Feed, { plugins }: Config, logger: Log, signal: AbortSignal): Promise<void> {
  const { copy: old, failure } = readState(feed);
  const triedAt = Date.now();
  try {
    const copy = await download(feed, old, plugins.feeds.maxSize, signal);
    writeState(feed, { copy, triedAt });
    if (copy.digest !== old?.digest) logger.info({ list: feed.name, entries: copy.entries }, "block list downloaded");
  } catch (error) {
    if (signal.aborted) return;
    const cause = (error as Error).message;
    logger.warn({ list: feed.name, cause }, "A block list could not be downloaded");
    writeState(feed, { copy: old, triedAt, failure: { cause, since: failure?.since ?? triedAt } });
  }
}

function faultsOf(config: Config): string[] {
  return listStatuses(config).flatMap((status) => {
    const { name, failure, ageMs, isFeed, isStale } = status;
    if (failure && (ageMs === undefined || Date.now() - failure.since >= ALERT_AFTER_MS))
      return failureText(status, failure.cause);
    return isFeed && isStale ? `The block list ${name} has not changed within plugins.feeds.maxAge.` : [];
  });
}

/** Downloads that were cut short, and those of feeds that the configuration no longer names. */
function removeStrays(feeds: readonly Feed[], folder: string): void {
  const wanted = new Set(feeds.flatMap((feed) => [feed.path, stateFileOf(feed)]));
  for (const name of readdirSync(folder)) if (!wanted.has(join(folder, name))) rmSync(join(folder, name));
}

export function refreshFeeds(config: Config, logger: Log): Refresher {
  const feeds = feedsOf(config.plugins);
  const { every } = config.plugins.feeds;
  const stop = new AbortController();
  const { signal } = stop;
  const triedHere = new Map<Feed, number>();
  let faults: string[] = [];
  const onError = (err: unknown): void => logger.error({ err, job: "feeds" }, "job failed");

  function isDue(feed: Feed): boolean {
    const { triedAt = 0, failure, copy } = readState(feed);
    // A restart may follow a mended setting. On a full disk, only memory tells of the last try.
    if (failure && !triedHere.has(feed)) return true;
    const since = Math.abs(Date.now() - Math.max(triedAt, triedHere.get(feed) ?? 0));
    return since >= (failure || !copy ? every / RETRY_FACTOR : every);
  }

  async function run(folder: string): Promise<void> {
    try {
      mkdirSync(folder, { recursive: true });
      removeStrays(feeds, folder);
    } catch (err) {
      onError(err);
    }
    while (!signal.aborted) {
      for (const feed of feeds.filter(isDue)) {
        triedHere.set(feed, Date.now());
        await refresh(feed, config, logger, signal).catch(onError);
      }
      faults = faultsOf(config);
      await wait(Math.min(every / RETRY_FACTOR, MINUTE_MS), undefined, { signal }).catch(() => undefined);
    }
  }

  const running = feeds[0] && run(dirname(feeds[0].path));
  return {
    takeFaults: () => faults.splice(0),
    async close() {
      stop.abort();
      await running;
    },
  };
}
