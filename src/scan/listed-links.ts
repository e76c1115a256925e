// Finds the addresses that a block-list file names now, for mail that was judged before it did.
import type { ScanContext } from "../detect/context.js";
import type { ListedLink } from "../policy/blocks.js";
import { blockedLink } from "../policy/reasons.js";
import { placesOf } from "./destinations.js";
import type { Scanner } from "./scanner.js";

export function listedLinks(scanner: Scanner, urls: readonly string[], context: ScanContext): ListedLink[] {
  return urls.flatMap((url) => {
    const link = placesOf(url, context.clickPageUrl).length > 0 ? scanner.checkUrl(url, context) : undefined;
    if (!link?.blocked) return [];
    const reason = link.contributions.find(({ code }) => code === "blocked-link");
    return { url, reason: reason ?? blockedLink(new URL(link.target).hostname) };
  });
}
