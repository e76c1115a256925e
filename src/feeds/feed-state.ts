// What this machine knows of a feed. It lies beside the download, where the pages, the metrics and `doctor` read it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type BlockListFile, blockListsOf } from "../plugins/block-lists.js";
import type { PluginSettings } from "../plugins/settings.js";
import { writeWhole } from "../write-whole.js";

export type Feed = Required<BlockListFile>;

export interface FeedCopy {
  readonly etag?: string | undefined;
  readonly lastModified?: string | undefined;
  readonly digest: string;
  readonly entries: number;
  /** When its entries last changed. A server that goes on serving an abandoned list does not make it younger. */
  readonly changedAt: number;
}

export interface FeedState {
  readonly copy?: FeedCopy | undefined;
  readonly triedAt?: number;
  /** Set if the last try failed. */
  readonly failure?: { readonly cause: string; readonly since: number };
}

export const feedsOf = (settings: PluginSettings): Feed[] =>
  blockListsOf(settings).filter((list): list is Feed => list.url !== undefined);

export const stateFileOf = ({ path }: BlockListFile): string => `${path}.json`;

export function readState(feed: BlockListFile): FeedState {
  try {
    const state: FeedState = JSON.parse(readFileSync(stateFileOf(feed), "utf8"));
    return state.copy && !existsSync(feed.path) ? {} : state;
  } catch {
    return {};
  }
}

export function writeState(feed: Feed, state: FeedState): void {
  mkdirSync(dirname(feed.path), { recursive: true });
  writeWhole(stateFileOf(feed), (partial) => writeFileSync(partial, JSON.stringify(state)));
}
