// Applies the configuration's block list to a judge's results, as the pages apply it with the stored entries.
import type { ScanContext } from "../detect/context.js";
import { fileUnderBlocks, urlUnderBlocks } from "../policy/blocks.js";
import type { ListEntry } from "../policy/list-entry.js";
import { Lists } from "../policy/lists.js";
import { SITE } from "../policy/settings.js";
import { placesOf } from "../scan/destinations.js";
import type { Judge } from "./judge.js";

export function underBlocks(judge: Judge, entries: readonly ListEntry[], site: ScanContext): Judge {
  const lists = new Lists(entries, site.ownDomains ?? []);
  return {
    ...judge,
    async scan(message) {
      const scan = await judge.scan(message);
      return { ...scan, assessment: fileUnderBlocks(lists, [SITE], scan) };
    },
    checkUrl: (url) => urlUnderBlocks(lists, [SITE], judge.checkUrl(url), placesOf(url, site.clickPageUrl)),
  };
}
