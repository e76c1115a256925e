// The recurring work, apart from whatever schedules it. Each handler may run at any time, late, twice, or on
// several nodes at once, and what it does still happens once.

import { Audit } from "../store/access/audit.js";
import { Passes } from "../store/access/passes.js";
import { expireAfterDelivery } from "../store/after-delivery.js";
import { expireHeld, expireRecords } from "../store/retention.js";
import { trialKeptMs } from "../store/trial-mail.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../time.js";
import { alertOnJump, alertOnLoop } from "./alerts.js";
import { expireDirectory, updateDirectory } from "./directory.js";
import { expireRequests, reportRefusedReleases } from "./not-released.js";
import { followBlockLists } from "./retraction/newly-listed.js";
import type { Services } from "./services.js";
import { queueSummary } from "./summary.js";
import { queueUserReports } from "./user-reports.js";
import { feedWebhook } from "./webhook.js";

export interface Job {
  readonly everyMs: number;
  /** A long job stops between two steps once `signal` is aborted. */
  run(services: Services, now: number, signal?: AbortSignal): Promise<void>;
}

const sendOutbox: Job["run"] = ({ post }, now, signal) => post.sendDue(now, signal);
const retractDue: Job["run"] = ({ retractor }, now, signal) => retractor.runDue(now, signal);

async function applyRetention(services: Services, now: number, signal?: AbortSignal): Promise<void> {
  const { store, config, logger } = services;
  await expireRequests(services, now - config.retention.held);
  const held = await expireHeld(store.db, now - config.retention.held, signal);
  await store.trial.expire(now - trialKeptMs(config.retention), signal);
  const logged = await expireRecords(store.db, now - config.retention.log, now, signal);
  await expireAfterDelivery(store.db, now - config.retention.log, signal);
  await new Passes(store).deleteExpired(now);
  await new Audit(store).deleteOld(now);
  await expireDirectory(services, now - config.retention.log);
  await store.dropRemains();
  if (held + logged > 0) logger.info({ held, logged }, "expired mail and log entries deleted");
}

export const JOBS = {
  outbox: { everyMs: 5 * SECOND_MS, run: sendOutbox },
  reports: { everyMs: 5 * MINUTE_MS, run: queueUserReports },
  summary: { everyMs: 5 * MINUTE_MS, run: queueSummary },
  jump: { everyMs: 5 * MINUTE_MS, run: alertOnJump },
  loop: { everyMs: MINUTE_MS, run: alertOnLoop },
  directory: { everyMs: MINUTE_MS, run: updateDirectory },
  refusals: { everyMs: MINUTE_MS, run: reportRefusedReleases },
  retraction: { everyMs: 5 * SECOND_MS, run: retractDue },
  listed: { everyMs: 15 * SECOND_MS, run: followBlockLists },
  events: { everyMs: 5 * SECOND_MS, run: feedWebhook },
  retention: { everyMs: HOUR_MS, run: applyRetention },
} as const satisfies Record<string, Job>;
