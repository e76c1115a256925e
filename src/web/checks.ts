// Judges an address or a file for the pages and the API: as `check-url` and `scan` do, and under today's block list.

import type { UrlAssessment } from "../detect/assessment.js";
import type { ListedLink } from "../policy/blocks.js";
import { SITE } from "../policy/settings.js";
import { placesOf } from "../scan/destinations.js";
import type { Scan } from "../scan/scanner.js";
import { unscanned } from "../scan/unscanned.js";
import { messagesIn, type StoredMessage } from "../sources/read-mail.js";
import { UserError } from "../user-error.js";
import { scanContextOf, thresholdsOf, type WebParts } from "./site.js";

/** It is blocked if it is so for any of the recipients. */
export async function checkUrl(
  site: WebParts,
  url: string,
  recipients: readonly string[] = [SITE],
): Promise<UrlAssessment> {
  const context = scanContextOf(site);
  const link = await site.scanner.checkUrl(url, context);
  return site.policy.urlUnderBlocks(link, placesOf(url, context.clickPageUrl), recipients);
}

/** Only the scanners hold the block-list files. Without any, the pages need not wait for one. */
export async function listedOnFile(site: WebParts, urls: readonly string[]): Promise<ListedLink[]> {
  const { blockLists, modules } = site.config.plugins;
  if (urls.length === 0 || blockLists.length + modules.length === 0) return [];
  return site.scanner.listedLinks(urls, scanContextOf(site));
}

export async function checkFile(site: WebParts, bytes: Buffer, recipient: string = SITE): Promise<Scan> {
  const message = await onlyMessageIn(bytes);
  if ("cause" in message) return unscanned(Buffer.alloc(0), message.cause);
  const rules = site.policy.ruleBook.inForce;
  const scanned = await site.history.scan(site.scanner, message.raw, { ...scanContextOf(site), ...rules?.context });
  const scan =
    (await rules?.applyToFile(scanned, { size: message.raw.length }, thresholdsOf(site, recipient))) ?? scanned;
  return { ...scan, assessment: site.policy.fileUnderBlocks(scan, recipient) };
}

/** One verdict on an mbox would say nothing of its later messages. */
async function onlyMessageIn(bytes: Buffer): Promise<StoredMessage> {
  const messages: StoredMessage[] = [];
  for await (const message of messagesIn("upload", [bytes])) if (messages.push(message) > 1) break;
  const [first, second] = messages;
  if (first && !second) return first;
  throw new UserError('The file holds several messages. Send one at a time, or use "mailweir scan".');
}
