// How old each block list is on this machine, and what is wrong with it.
import { statSync } from "node:fs";
import type { Config } from "../config/schema.js";
import { type BlockListFile, blockListsOf } from "../plugins/block-lists.js";
import { counted } from "../terminal/text.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.js";
import { type FeedState, readState } from "./feed-state.js";

export interface ListStatus extends Pick<FeedState, "triedAt" | "failure"> {
  readonly name: string;
  readonly isFeed: boolean;
  /** Since its entries last changed. Undefined if there is no such file, or has been no good download. */
  readonly ageMs: number | undefined;
  readonly isStale: boolean;
  /** Of a feed. */
  readonly entries: number | undefined;
}

function modifiedAt({ path }: BlockListFile): number | undefined {
  try {
    return statSync(path).mtimeMs;
  } catch {
    return undefined;
  }
}

export function listStatuses({ plugins }: Config, now: number = Date.now()): ListStatus[] {
  return blockListsOf(plugins).map((list) => {
    const isFeed = list.url !== undefined;
    const { copy, triedAt, failure }: FeedState = isFeed ? readState(list) : {};
    const changedAt = isFeed ? copy?.changedAt : modifiedAt(list);
    const ageMs = changedAt === undefined ? undefined : Math.max(0, now - changedAt);
    const isStale = (ageMs ?? 0) > plugins.feeds.maxAge;
    return { name: list.name, isFeed, ageMs, isStale, entries: copy?.entries, triedAt, failure };
  });
}

export function ageText(ms: number): string {
  if (ms >= 2 * DAY_MS) return counted(Math.floor(ms / DAY_MS), "day");
  return ms >= 2 * HOUR_MS ? counted(Math.floor(ms / HOUR_MS), "hour") : counted(Math.floor(ms / MINUTE_MS), "minute");
}

export function failureText({ name, ageMs }: ListStatus, cause: string): string {
  const meanwhile = ageMs === undefined ? "It blocks nothing yet." : "Its last good entries stay in force.";
  return `The block list ${name} cannot be downloaded (${cause}). ${meanwhile}`;
}
