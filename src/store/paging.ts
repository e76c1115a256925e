// Newest-first paging that stays quick under any filter: rows are read a window at a time, mail is served between
// windows, and a search that has used its time returns what it has with a cursor to go on from.
import { setImmediate as breathe } from "node:timers/promises";
import { firstIdAt, timeOf } from "./ids.js";

const DEFAULT_PAGE_ROWS = 50;
export const MAX_PAGE_ROWS = 1000;
const SEARCH_BUDGET_MS = 60;
/** Sorts after every ID . */
const AFTER_ALL = "z";

export interface PageRequest {
  /** `next` of the page before. */
  readonly cursor?: string | undefined;
  readonly limit?: number | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}

export interface Page<T> {
  readonly items: readonly T[];
  /** Absent on the last page. */
  readonly next?: string;
  /** Set when the page is short because its time ran out: nothing older than this has been looked at yet. */
  readonly searchedBackTo?: number;
}

/** IDs from `from` up to, but without, `before`. */
export interface Range {
  readonly from: string;
  readonly before: string;
}

/** The matches among a bounded number of the range's newest rows, and the oldest ID looked at if more remain. */
type WindowReader<T> = (range: Range, limit: number) => Promise<{ matches: T[]; edge: string | undefined }>;

export async function readPage<T extends { id: string }>(
  request: PageRequest,
  read: WindowReader<T>,
): Promise<Page<T>> {
  const limit = Math.min(Math.max(request.limit ?? DEFAULT_PAGE_ROWS, 1), MAX_PAGE_ROWS);
  const deadline = performance.now() + SEARCH_BUDGET_MS;
  const from = firstIdAt(request.since ?? 0);
  const end = request.until === undefined ? AFTER_ALL : firstIdAt(request.until);
  let before = request.cursor && /^[0-9a-z]+$/.test(request.cursor) && request.cursor < end ? request.cursor : end;
  const items: T[] = [];
  for (;;) {
    const { matches, edge } = await read({ from, before }, limit + 1 - items.length);
    items.push(...matches);
    const last = items[limit - 1];
    if (last && items.length > limit) return { items: items.slice(0, limit), next: last.id };
    if (edge === undefined) return { items };
    if (performance.now() > deadline) return { items, next: edge, searchedBackTo: timeOf(edge) };
    before = edge;
    await breathe();
  }
}

export async function* everyItem<T>(page: (request: PageRequest) => Promise<Page<T>>): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const { items, next } = await page({ cursor, limit: MAX_PAGE_ROWS });
    yield* items;
    cursor = next;
    await breathe();
  } while (cursor !== undefined);
}
