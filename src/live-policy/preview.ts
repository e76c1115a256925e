// What a change of settings would have done to recent mail: the logged messages are decided again, before and after.
import { setImmediate as breathe } from "node:timers/promises";
import { decide, type ScannedMail } from "../policy/decide.js";
import type { Action } from "../policy/outcome.js";
import type { Rules } from "../policy/rules.js";
import { groupIn, isAddress, type Scope, SITE } from "../policy/settings.js";
import { RISK_BUCKETS, riskBucket } from "../store/counts.js";
import type { Log, LogEntry } from "../store/log.js";

const MAX_MESSAGES = 5000;
/** Without a change there is only a histogram to draw, on a page that is opened often. */
const MAX_UNCHANGED = 1000;
/** Each page reads a window of the index, which a small one mostly wastes. */
const PAGE_ROWS = 500;
/** A quiet domain of a busy site has its few messages far apart. */
const BUDGET_MS = 5000;

export interface Preview {
  /** The newest scanned messages with a recipient in the scope: as many as could be read in a few seconds. */
  readonly messages: number;
  /** When the oldest of them came. */
  readonly since: number | undefined;
  /** Of those, how many would get another action for some recipient. */
  readonly changed: number;
  readonly changes: readonly { readonly from: Action; readonly to: Action; readonly count: number }[];
  /** The messages by risk, in hundredths. */
  readonly histogram: readonly number[];
}

/** As much of a message as `decide` goes by. */
export function replayed(entry: LogEntry, risk: number): ScannedMail {
  const { envelope, from, authentication, lure, reasons, grounds } = entry;
  const links = [
    ...entry.links.map((target) => ({ target, risk: 0 })),
    ...(grounds?.riskyHosts ?? []).map((host) => ({ target: `http://${host}/`, risk: 1 })),
  ];
  const contributions = [...reasons, ...(grounds?.findings ?? [])];
  return { envelope, authentication, scan: { from, assessment: { risk, lure, reasons, contributions, links } } };
}

/** Lets the store pass over the mail of other recipients. */
function narrowedTo(scope: Scope, { ownership }: Rules): { mailboxes?: string[]; search?: string } {
  if (isAddress(scope)) return { mailboxes: ownership.addressesOf(ownership.mailboxOf(scope)) };
  return scope === SITE || groupIn(scope) ? {} : { search: `@${scope}` };
}

function movedBy(before: Rules, after: Rules, mail: ScannedMail): { from: Action; to: Action } | undefined {
  const [old, next] = [decide(before, mail), decide(after, mail)];
  const index = old.findIndex(({ action }, at) => action !== next[at]?.action);
  const [from, to] = [old[index]?.action, next[index]?.action];
  return from && to && { from, to };
}

export async function preview(log: Log, scope: Scope, before: Rules, after: Rules, differ: boolean): Promise<Preview> {
  const histogram = new Array<number>(RISK_BUCKETS).fill(0);
  const changes = new Map<string, { from: Action; to: Action; count: number }>();
  const query = { ...narrowedTo(scope, before), limit: PAGE_ROWS };
  const deadline = performance.now() + BUDGET_MS;
  let [messages, changed] = [0, 0];
  let since: number | undefined;
  let cursor: string | undefined;
  do {
    const page = await log.search({ ...query, cursor });
    for (const entry of page.items) {
      if (entry.risk === null || entry.result === "deferred") continue;
      if (!entry.outcomes.some(({ recipient }) => after.for(recipient).scopes.includes(scope))) continue;
      const bucket = riskBucket(entry.risk);
      histogram[bucket] = (histogram[bucket] ?? 0) + 1;
      messages += 1;
      since = entry.at;
      const moved = differ && movedBy(before, after, replayed(entry, entry.risk));
      if (!moved) continue;
      const { from, to } = moved;
      changed += 1;
      changes.set(from + to, { from, to, count: (changes.get(from + to)?.count ?? 0) + 1 });
    }
    cursor = page.next;
    await breathe();
  } while (cursor !== undefined && messages < (differ ? MAX_MESSAGES : MAX_UNCHANGED) && performance.now() < deadline);
  return { messages, since, changed, changes: [...changes.values()], histogram };
}
