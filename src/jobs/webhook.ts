// Sends the events to the webhook, and tells the administrators if it goes on refusing them.
import { sendEvents } from "../events/webhook.js";
import { MINUTE_MS } from "../time.js";
import { alertOfFault } from "./fault-alerts.js";
import type { Services } from "./services.js";

/** Longer than a receiver takes to restart. */
const ALERT_AFTER_MS = 30 * MINUTE_MS;

export async function feedWebhook(services: Services, now: number, signal?: AbortSignal): Promise<void> {
  const { config, store, logger } = services;
  const failed = config.events?.webhook && (await sendEvents(store, config.events.webhook, now, signal));
  if (!failed) return;
  const { cause, failures, failing_since } = failed;
  logger.warn({ cause, failures }, "The webhook did not take the events, which wait for the next try");
  if (now - failing_since < ALERT_AFTER_MS) return;
  await alertOfFault(services, `The webhook takes no events (${cause}). They wait for it.`, now, "webhook");
}
