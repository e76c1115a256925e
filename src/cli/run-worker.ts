// Wires a worker together from the gateways' own configuration: the recurring jobs here, and sweeps in child processes.
import { availableParallelism } from "node:os";
import { loadConfig } from "../config/load-config.js";
import { queueUrlOf } from "../config/sections/queue.js";
import { refreshFeeds } from "../feeds/refresh.js";
import { createServices } from "../jobs/services.js";
import { openPolicy } from "../live-policy/live-policy.js";
import { shareJobs } from "../queue/shared-jobs.js";
import { createLogger } from "../service/logger.js";
import { Passes } from "../store/access/passes.js";
import { requireStore } from "../store/backup.js";
import { openStore } from "../store/store.js";
import { takeBatches } from "../sweep/batch-queue.js";
import { UserError } from "../user-error.js";
import { pagesUrlOf, reportLinks } from "../web/access/links.js";
import type { WorkerOptions } from "./commands/worker.js";
import { stopOnSignals } from "./signals.js";

export async function runWorker(options: WorkerOptions): Promise<void> {
  const config = loadConfig(options.config);
  const url = queueUrlOf(config);
  if (!url) throw new UserError("A worker needs a queue; set store.url or queue.url. One machine needs no worker.");
  requireStore(config);
  const { web, log } = config;
  const logger = createLogger(log.level, log.format !== "auto" ? log.format : process.stdout.isTTY ? "text" : "json");
  const onError = (err: unknown): void => logger.error({ err }, "A task in the background failed");
  process.on("unhandledRejection", onError);

  const store = await openStore(config, onError);
  const policy = await openPolicy(config, store, onError);
  const links = web && ((user?: string) => reportLinks(new Passes(store), pagesUrlOf(web), user));
  const processes = options.processes ?? availableParallelism();
  const parts = [
    refreshFeeds(config, logger),
    await shareJobs(url, createServices({ config, store, policy, logger, links }), true),
    await takeBatches(url, { config, store, logger }, processes),
  ];
  async function close(): Promise<void> {
    await Promise.all(parts.map((part) => part.close()));
    policy.close();
    await store.close();
  }
  stopOnSignals({ close }, config, logger);
  logger.info({ processes, pid: process.pid }, "working");
}
