// Checks that the webhook keeps up with the events. It sends nothing, as a SIEM would keep a test event.
import { webhookStatus } from "../../events/webhook.js";
import { ageText } from "../../feeds/list-status.js";
import { MINUTE_MS } from "../../time.js";
import { type Check, fail, off, ok, warn } from "./check.js";
import { withStore } from "./machine.js";

const USUAL_LAG_MS = 2 * MINUTE_MS;

export const checkWebhook: Check = async ({ config }) => {
  if (!config.events?.webhook) return off("events.webhook is not set");
  return withStore(config, async (store) => {
    const { lagMs, cause } = await webhookStatus(store);
    const waiting = `events have waited for ${ageText(lagMs)}`;
    if (cause) return fail(`${waiting} (${cause})`, "start the receiver, or correct events.webhook");
    return lagMs > USUAL_LAG_MS
      ? warn(waiting, "start the gateway, or a worker")
      : ok("it has refused no waiting event");
  });
};
