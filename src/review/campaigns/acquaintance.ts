// What the site knew well before a campaign. A phish borrows a supplier's address, home page or terms of trade, and
// the supplier's own mail must not be taken back or blocked for that.
import { siteOf } from "../../detect/links/site.js";
import type { History } from "../../history/history.js";
import { addressKey, partyKey } from "../../history/keys.js";
import { cleanKeysBefore } from "../../store/campaign-rows.js";
import { dayOf, hashKey, hostKey, senderKey } from "../../store/log-keys.js";
import type { Store } from "../../store/store.js";

/** What came fewer days before may be the campaign's own first wave. */
const WELL_BEFORE_DAYS = 3;

export interface Names {
  readonly senders?: readonly string[];
  readonly hosts?: readonly string[];
  readonly files?: readonly string[];
}

/** Those of the names that clean mail in the log, or the history of correspondents, had well before that time. */
export async function knownBefore(
  { store, history }: { store: Store; history: History },
  { senders = [], hosts = [], files = [] }: Names,
  at: number,
): Promise<Set<string>> {
  const day = dayOf(at) - WELL_BEFORE_DAYS;
  const sought = [
    ...[...new Set(senders)].map((name) => ({ name, logged: senderKey(name), remembered: addressKey(name) })),
    ...[...new Set(hosts)].map((name) => ({ name, logged: hostKey(name), remembered: partyKey(siteOf(name).domain) })),
    ...files.map((name) => ({ name, logged: hashKey(name), remembered: "" })),
  ];
  const inLog = await cleanKeysBefore(
    store.db,
    sought.map(({ logged }) => logged),
    day,
  );
  const records = await history.read(sought.map(({ remembered }) => remembered));
  const isRemembered = (key: string): boolean =>
    records.get(key)?.mail?.some(([, [first = day]]) => first < day) === true;
  return new Set(
    sought.flatMap(({ name, logged, remembered }) => (inLog.has(logged) || isRemembered(remembered) ? name : [])),
  );
}
