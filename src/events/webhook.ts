// Posts the events to the site's receiver, in order and signed as Standard Webhooks describes. A batch is sent again
// until it is taken, so an event may arrive twice, and none is skipped while the store keeps it.
import { createHmac } from "node:crypto";
import type { WebhookSettings } from "../config/sections/events.js";
import { VERSION } from "../installation.js";
import { request } from "../net/http.js";
import { timeAt } from "../store/events.js";
import type { Store } from "../store/store.js";
import { changeProgress, NO_FAILURES, readProgress, type WebhookProgress } from "../store/webhook-progress.js";
import { MINUTE_MS, SECOND_MS } from "../time.js";
import { eventsAfter, type Placed } from "./stream.js";

const BATCH_EVENTS = 200;
/** nginx takes 1 MB by default. */
const BATCH_BYTES = 512 * 1024;
const TIMEOUT_MS = 20 * SECOND_MS;
const LEASE_MS = MINUTE_MS;
const FIRST_RETRY_MS = 4 * SECOND_MS;
const LAST_RETRY_MS = 5 * MINUTE_MS;

interface Batch {
  readonly last: number;
  readonly events: readonly string[];
}

export function signature(secret: string, id: string, seconds: number, body: string): string {
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  return `v1,${createHmac("sha256", key).update(`${id}.${seconds}.${body}`).digest("base64")}`;
}

function batchOf(placed: readonly Placed[], { pending, sent }: WebhookProgress): Batch {
  const events: string[] = [];
  let [last, bytes] = [sent, 0];
  for (const { place, event } of placed) {
    const json = event && JSON.stringify(event);
    bytes += Buffer.byteLength(json ?? "");
    if (events.length > 0 && (bytes > BATCH_BYTES || (pending > 0 && place > pending))) break;
    if (json) events.push(json);
    last = place;
  }
  return { last, events };
}

function post({ url, secret, token }: WebhookSettings, { last, events }: Batch, signal?: AbortSignal): Promise<void> {
  const [id, seconds, body] = [`msg_${last}`, Math.floor(Date.now() / SECOND_MS), `[${events.join(",")}]`];
  const headers = {
    "content-type": "application/json",
    "user-agent": `Mailweir/${VERSION}`,
    "webhook-id": id,
    "webhook-timestamp": String(seconds),
    "webhook-signature": signature(secret, id, seconds, body),
    ...(token && { authorization: token.includes(" ") ? token : `Bearer ${token}` }),
  };
  // A redirect to a sign-in page would end in a 200 for events that nobody has.
  return request(url, { method: "POST", headers, body, redirect: "manual", signal }, TIMEOUT_MS, async (response) => {
    if (!response.ok) throw new Error(`the receiver answered ${response.status}`);
  });
}

function afterFailure(before: WebhookProgress, { last }: Batch, cause: string, now: number): Partial<WebhookProgress> {
  const due_at = now + Math.min(FIRST_RETRY_MS * 2 ** before.failures, LAST_RETRY_MS);
  return { pending: last, due_at, failures: before.failures + 1, failing_since: before.failing_since || now, cause };
}

/** Sends what is waiting. Gives the progress if an attempt failed. */
export async function sendEvents(
  store: Store,
  webhook: WebhookSettings,
  start: number,
  signal?: AbortSignal,
): Promise<WebhookProgress | undefined> {
  const offset = start - Date.now();
  const now = (): number => Date.now() + offset;
  for (let isFull = true; isFull && !signal?.aborted; ) {
    const seen = await readProgress(store.db);
    const placed = seen.due_at <= now() ? await eventsAfter(store, seen.sent, BATCH_EVENTS) : [];
    const leased = placed.length > 0 && (await changeProgress(store.db, seen, { due_at: now() + LEASE_MS }));
    if (!leased) return undefined;
    const batch = batchOf(placed, leased);
    try {
      if (batch.events.length > 0) await post(webhook, batch, signal);
    } catch (error) {
      if (!signal?.aborted)
        return changeProgress(store.db, leased, afterFailure(leased, batch, (error as Error).message, now()));
      await changeProgress(store.db, leased, { pending: batch.last, due_at: 0 });
      return undefined;
    }
    await changeProgress(store.db, leased, { sent: batch.last, due_at: 0, ...NO_FAILURES });
    isFull = placed.length === BATCH_EVENTS || batch.last !== placed.at(-1)?.place;
  }
  return undefined;
}

export interface WebhookStatus {
  /** For how long the oldest event that has not been taken has waited. */
  readonly lagMs: number;
  /** Why the last attempt failed, or "". */
  readonly cause: string;
}

export async function webhookStatus({ db, events }: Store): Promise<WebhookStatus> {
  const { sent, cause } = await readProgress(db);
  const [oldest] = await events.after(sent, 1);
  return oldest ? { lagMs: Math.max(0, Date.now() - timeAt(oldest.place)), cause } : { lagMs: 0, cause: "" };
}
