// Wires the parts of the running service together, and takes them apart in the order that loses nothing:
// the fronts drain first, and the store closes last.

import type { Logger } from "pino";
import type { Config } from "../config/schema.js";
import { queueUrlOf } from "../config/sections/queue.js";
import { openDestination } from "../delivery/deliver.js";
import { asMailError } from "../delivery/mail-error.js";
import { webhookStatus } from "../events/webhook.js";
import { DnsLists } from "../feeds/dns-lists.js";
import { listStatuses } from "../feeds/list-status.js";
import { refreshFeeds } from "../feeds/refresh.js";
import { withDnsLists } from "../feeds/with-dns-lists.js";
import { watchFaults } from "../jobs/fault-alerts.js";
import { type RunningJobs, startJobs } from "../jobs/timer.js";
import { openPolicy } from "../live-policy/live-policy.js";
import { openStore } from "../store/store.js";
import type { Web } from "../web/start-web.js";
import { startScanners } from "./model-switch.js";
import { type Checks, startMonitoring } from "./monitoring.js";
import { openFilter } from "./open-filter.js";

export interface Service {
  /** Where each part listens. */
  readonly addresses: Readonly<Partial<Record<"smtp" | "milter" | "web" | "click" | "monitoring", string>>>;
  /** A one-time link for an administrator, if the review pages run. */
  signInLink(): Promise<string | undefined>;
  /** Starts new scanners with the models and plugins now on disk, without dropping a message. */
  reload(): Promise<void>;
  close(): Promise<void>;
}

interface Part {
  close(): unknown;
}

/** Whatever has started is closed again if a later part cannot. */
export async function startService(config: Config, logger: Logger): Promise<Service> {
  const parts: Part[] = [];
  const fronts: Part[] = [];
  let draining = false;
  async function close(): Promise<void> {
    draining = true;
    await Promise.all(fronts.splice(0).map((front) => front.close()));
    for (const part of parts.splice(0).reverse()) await part.close();
  }
  try {
    return { ...(await startParts(config, logger, { parts, fronts, isDraining: () => draining })), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function startParts(
  config: Config,
  logger: Logger,
  { parts, fronts, isDraining }: { parts: Part[]; fronts: Part[]; isDraining(): boolean },
): Promise<Omit<Service, "close">> {
  function own<T extends Part>(part: T, list: Part[] = parts): T {
    list.push(part);
    return part;
  }
  const onError = (err: unknown): void => logger.error({ err }, "A task in the background failed");
  const store = own(await openStore(config, onError));
  const policy = own(await openPolicy(config, store, onError));
  // This loads while the first scanner does.
  const webModule = config.web && import("../web/start-web.js");
  const feeds = own(refreshFeeds(config, logger));
  const { pool, reload } = own(await startScanners(config, logger));
  const dnsLists = config.dns.blockLists.length > 0 ? new DnsLists(config.dns) : undefined;
  const scanner = dnsLists ? withDnsLists(pool, dnsLists) : pool;
  const filter = await openFilter({ config, store, policy, scanner, logger });
  const { metrics, services, history } = filter;
  own(services.retractor);
  own({ close: () => filter.pipeline.settled().then(() => history.close()) });

  const addresses: Partial<Record<keyof Service["addresses"], string>> = {};
  const checks: Record<string, Checks[string]> = {
    serving: () => !isDraining(),
    scanner: () => pool.pids.length > 0,
    store: () => store.settings.revision("settings"),
  };

  if (config.smtp) {
    const { startProxy } = await import("../gateway/smtp/proxy.js");
    const destination = own(openDestination(config, "to"));
    checks.nextHop = () => destination.check();
    // This also learns which extensions the proxy may offer.
    destination.check().catch((error: unknown) => {
      const cause = String(asMailError(error).cause);
      logger.warn({ cause }, "The next hop does not answer; mail is deferred until it does");
    });
    const proxy = own(await startProxy({ ...filter, destination, config: { ...config, smtp: config.smtp } }), fronts);
    metrics.sample("mailweir_smtp_connections", "Open connections to the proxy.", () => proxy.connections);
    addresses.smtp = proxy.address;
  }

  if (config.milter) {
    const { startMilter } = await import("../gateway/milter/server.js");
    const milter = own(await startMilter(config.milter.listen, filter), fronts);
    metrics.sample("mailweir_milter_connections", "Open connections to the milter.", () => milter.connections);
    addresses.milter = milter.address;
  }

  let web: Web | undefined;
  let jobs: RunningJobs | undefined;
  if (config.web && webModule) {
    const { startWeb } = await webModule;
    web = own(await startWeb({ web: config.web, services, scanner, history, jobs: () => jobs }));
    Object.assign(addresses, { web: web.url, click: web.clickUrl });
  }
  const forJobs = { ...services, links: web?.links };
  own(watchFaults(forJobs, () => [pool, feeds, dnsLists].flatMap((part) => part?.takeFaults() ?? [])));
  const queueUrl = queueUrlOf(config);
  if (queueUrl) {
    const { shareJobs } = await import("../queue/shared-jobs.js");
    jobs = own(await shareJobs(queueUrl, forJobs, !config.queue.workersOnly));
  } else jobs = own(startJobs(forJobs));
  // Closed before the jobs, which would wait for every copy in the outbox.
  own({ close: () => filter.pipeline.settled().then(() => services.post.close()) });

  metrics.watch(pool);
  metrics.watchLists(() => listStatuses(config));
  if (config.events?.webhook) {
    metrics.watchWebhook(() => webhookStatus(store));
  }
  if (config.monitoring) {
    addresses.monitoring = own(await startMonitoring(config.monitoring.listen, metrics.registry, checks)).address;
  }
  return { addresses, signInLink: async () => web?.signInLink(), reload };
}
