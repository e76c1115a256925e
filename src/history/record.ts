// What the history keeps under one key: for each field, some items with the days on which they were seen.
// Merging is a union, so learning the same mail again, in any order or on any node, gives the same record.

/** Over a year, so that the sender of a yearly invoice stays known. */
const YEAR = 400;
const THREAD = 180;
export const DOUBT_DAYS = 30;

/** The most items of each field, the most days of each item, and for how many days after the last it is kept. */
const FIELDS = {
  /** Of an address, a party or the site: "from", "answered", "to", "vouched" or "earlier". */
  mail: { items: 5, days: 24, kept: YEAR },
  names: { items: 4, days: 2, kept: YEAR },
  replyTo: { items: 8, days: 2, kept: YEAR },
  links: { items: 24, days: 2, kept: YEAR },
  /** That a colleague or a firm to which the site writes has linked to this party's site. */
  linked: { items: 1, days: 2, kept: YEAR },
  accounts: { items: 24, days: 2, kept: YEAR },
  /** Accounts that came in tagged mail, and wait for an administrator. */
  offered: { items: 4, days: 2, kept: THREAD },
  /** Of a name: "party\naddress". */
  bearers: { items: 8, days: 2, kept: YEAR },
  domains: { items: 32, days: 2, kept: YEAR },
  givers: { items: 4, days: 2, kept: YEAR },
  /** Of a message, as hashes: who took part, which of the site's addresses sent it, and who was doubted in it. */
  parties: { items: 20, days: 1, kept: THREAD },
  sent: { items: 1, days: 2, kept: THREAD },
  /** Of a sentence. */
  wrote: { items: 1, days: 1, kept: YEAR },
  doubted: { items: 4, days: 2, kept: DOUBT_DAYS },
} as const;

export type Field = keyof typeof FIELDS;
export type Item = readonly [name: string, days: readonly number[]];
export type HistoryRecord = { readonly [F in Field]?: readonly Item[] };
export type Records = Map<string, HistoryRecord>;

export const MAX_MAIL_DAYS = FIELDS.mail.days;
export const SENTENCE_DAYS = FIELDS.wrote.kept;
const FIELD_NAMES = Object.keys(FIELDS) as Field[];
const NO_DAYS: readonly number[] = [];

export const lastDayOf = ([, days]: Item): number => days.at(-1) ?? 0;

export function daysOf(record: HistoryRecord | undefined, field: Field, name: string): readonly number[] {
  return record?.[field]?.find(([each]) => each === name)?.[1] ?? NO_DAYS;
}

export const namesIn = (record: HistoryRecord | undefined, field: Field): string[] =>
  record?.[field]?.map(([name]) => name) ?? [];

/** The first day and the latest ones. */
export function unionOfDays(a: readonly number[], b: readonly number[], most = Number.POSITIVE_INFINITY): number[] {
  const days = [...new Set([...a, ...b])].sort((x, y) => x - y);
  days.splice(1, days.length - most);
  return days;
}

export function merge(a: HistoryRecord | undefined, b: HistoryRecord): HistoryRecord {
  const merged: { [F in Field]?: readonly Item[] } = {};
  for (const field of FIELD_NAMES) {
    const [old, added] = [a?.[field], b[field]];
    if (old && !added) merged[field] = old;
    if (!added) continue;
    const items = new Map(old);
    for (const [name, days] of added)
      items.set(name, unionOfDays(items.get(name) ?? NO_DAYS, days, FIELDS[field].days));
    const latestFirst = [...items].sort((x, y) => lastDayOf(y) - lastDayOf(x) || (x[0] < y[0] ? -1 : 1));
    merged[field] = latestFirst.slice(0, FIELDS[field].items);
  }
  return merged;
}

export function mergeInto(records: Records, added: Iterable<readonly [string, HistoryRecord]>): void {
  for (const [key, record] of added) records.set(key, merge(records.get(key), record));
}

/** Undefined if nothing is left. */
export function without(
  record: HistoryRecord,
  drops: (field: Field, name: string) => boolean,
): HistoryRecord | undefined {
  const fields = FIELD_NAMES.map(
    (field) => [field, record[field]?.filter(([name]) => !drops(field, name)) ?? []] as const,
  );
  const left = fields.filter(([, items]) => items.length > 0);
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

/** The last day on which any of it is still worth keeping. */
export function keptUntil(record: HistoryRecord): number {
  return Math.max(
    ...FIELD_NAMES.flatMap((field) => record[field]?.map((item) => lastDayOf(item) + FIELDS[field].kept) ?? []),
  );
}
