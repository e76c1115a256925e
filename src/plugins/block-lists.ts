// Says where each of `plugins.blockLists` lies on this machine, and what it is called.
// A feed's address often holds its subscriber's key, so nothing but its name is ever shown.
import { hash } from "node:crypto";
import { basename, join } from "node:path";
import type { PluginSettings } from "./settings.js";

export interface BlockListFile {
  /** As readers see it in a reason. No two lists have the same. */
  readonly name: string;
  readonly path: string;
  /** Set for a feed, whose last good download is at `path`. */
  readonly url?: string;
}

export const isFeed = (source: string): boolean => /^https?:\/\//i.test(source);

/** A key is longer than such a name, or has no ending. */
const PLAIN_FILE_NAME = /\/([\w-]{1,19}(?:\.[a-z]{2,5}){1,2})$/i;

function feedName(url: string): string {
  const { hostname, pathname } = new URL(url);
  return [hostname, ...(PLAIN_FILE_NAME.exec(pathname)?.slice(1) ?? [])].join("/");
}

export function blockListsOf({ blockLists = [], dataDir = "." }: PluginSettings): BlockListFile[] {
  const uses = new Map<string, number>();
  return [...new Set(blockLists)].map((source) => {
    const usual = isFeed(source) ? feedName(source) : basename(source);
    const use = (uses.get(usual) ?? 0) + 1;
    uses.set(usual, use);
    const name = use > 1 ? `${usual} (${use})` : usual;
    if (!isFeed(source)) return { name, path: source };
    return { name, path: join(dataDir, "feeds", hash("sha256", source).slice(0, 16)), url: source };
  });
}
