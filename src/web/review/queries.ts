// What lists can be asked for, in the pages and the API alike.

import { z } from "zod";
import { LURES } from "../../detect/lure.js";
import { VERDICTS } from "../../detect/verdict.js";
import type { Policy } from "../../live-policy/live-policy.js";
import { ACTIONS } from "../../policy/outcome.js";
import { mailboxesOf } from "../../review/own-addresses.js";
import type { HeldQuery } from "../../store/held-mail.js";
import type { Page } from "../../store/paging.js";
import { folded, searchText, searchWords } from "../../store/text.js";
import { DAY_MS } from "../../time.js";

const PAGE_ROWS = 50;
const MAX_SEARCH_CHARACTERS = 1000;
export const STATES = ["held", "requested", "released", "confirmed", "any"] as const;

export const pageQuery = z.object({
  search: z.string().max(MAX_SEARCH_CHARACTERS).optional().describe("Words that must all be there."),
  cursor: z.string().optional().describe("`next` of the page before."),
});

const mailQuery = pageQuery.extend({
  verdict: z.enum(VERDICTS).optional(),
  days: z.coerce.number().positive().optional().describe("Only mail of the last so many days."),
});

export const heldQuery = mailQuery.extend({ state: z.enum(STATES).default("held"), lure: z.enum(LURES).optional() });
export const logQuery = mailQuery.extend({ action: z.enum(ACTIONS).optional() });

export const sinceOf = (days: number | undefined): number | undefined => days && Date.now() - days * DAY_MS;

export function inStoreTerms({ state, days, ...query }: z.output<typeof heldQuery>, policy: Policy): HeldQuery {
  return {
    ...query,
    mailboxesOf: mailboxesOf(policy),
    since: sinceOf(days),
    ...(state === "requested" ? { releaseRequested: true } : { state }),
  };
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
