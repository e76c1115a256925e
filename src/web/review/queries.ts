// What lists can be asked for, in the pages and the API alike.

import { z } from "zod";
import { LURES } from "../../detect/lure.js";
import { VERDICTS } from "../../detect/verdict.js";
import type { Policy } from "../../live-policy/live-policy.js";
import { ACTIONS } from "../../policy/outcome.js";
import { mailboxesOf } from "../../review/own-addresses.js";
import type { HeldQuery } from "../../store/held-mail.js";
import type { LogQuery } from "../../store/log.js";
import { targetKey } from "../../store/log-keys.js";
import type { Page } from "../../store/paging.js";
import { folded, searchText, searchWords } from "../../store/text.js";
import { DAY_MS } from "../../time.js";

const PAGE_ROWS = 50;
const MAX_SEARCH_CHARACTERS = 1000;
export const STATES = ["held", "requested", "released", "confirmed", "any"] as const;

export const pageQuery = z.object({
  search: z
    .string()
    .max(MAX_SEARCH_CHARACTERS)
    .optional()
    .describe('Words or "phrases" that must all be there. link:, file:, from:, to: or lure: says where.'),
  cursor: z.string().optional().describe("`next` of the page before."),
});

const mailQuery = pageQuery.extend({
  verdict: z.enum(VERDICTS).optional(),
  lure: z.enum(LURES).optional(),
  days: z.coerce.number().positive().optional().describe("Only mail of the last so many days."),
});

export const heldQuery = mailQuery.extend({ state: z.enum(STATES).default("held") });
export const logQuery = mailQuery.extend({
  action: z
    .enum([...ACTIONS, "deferred", "refused"])
    .optional()
    .describe("What happened on arrival."),
  counted: z.iso
    .datetime()
    .optional()
    .describe("Only what the overview counts since then: scanned incoming mail that was not deferred."),
  target: z.string().optional().describe("Only what the overview counts as risky for this mailbox."),
});

const sinceOf = (days: number | undefined): number | undefined => days && Date.now() - days * DAY_MS;

export function inStoreTerms({ state, days, ...query }: z.output<typeof heldQuery>, policy: Policy): HeldQuery {
  return {
    ...query,
    mailboxesOf: mailboxesOf(policy),
    since: sinceOf(days),
    ...(state === "requested" ? { releaseRequested: true } : { state }),
  };
}

export function inLogTerms(
  { action, days, counted, target, ...query }: z.output<typeof logQuery>,
  policy: Policy,
): LogQuery {
  return {
    ...query,
    ...(action === "deferred" || action === "refused" ? { result: action } : { action }),
    mailboxesOf: mailboxesOf(policy),
    since: Math.max(sinceOf(days) ?? 0, counted ? Date.parse(counted) : 0),
    counted: counted !== undefined,
    keys: target ? [targetKey(target)] : undefined,
  };
}

/** A decision has just taken the last rows off a later page, though the earlier ones have some. */
export function hasBeenEmptied(url: string, { items, next }: Page<unknown>): boolean {
  const query = new URLSearchParams(url.split("?")[1]);
  return items.length === 0 && !next && query.has("cursor") && query.has("done");
}

/** Searches and pages a list that is in memory. */
export function pageOf<T>(
  all: readonly T[],
  { search, cursor }: z.output<typeof pageQuery>,
  textsOf: (item: T) => string[],
): Page<T> {
  const words = searchWords(search).map(folded);
  const matches =
    words.length === 0 ? all : all.filter((item) => words.every((word) => searchText(...textsOf(item)).includes(word)));
  // The last entry of the last page may just have been removed.
  const start = Number(cursor) < matches.length ? Math.max(0, Number(cursor)) : 0;
  const end = start + PAGE_ROWS;
  return { items: matches.slice(start, end), next: end < matches.length ? String(end) : undefined };
}
