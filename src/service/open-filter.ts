// Joins the parts that both fronts share, around a store, a policy and a scanner.

import { join } from "node:path";
import type { Logger } from "pino";
import { type Authenticator, createAuthenticator } from "../auth/authenticator.js";
import type { Config } from "../config/schema.js";
import { authservIdOf } from "../config/sections/dns.js";
import { clickPageUrlOf } from "../config/sections/web.js";
import { createEditor } from "../edit/editor.js";
import type { Journal } from "../gateway/journal.js";
import { Pipeline } from "../gateway/pipeline.js";
import { Provenance } from "../gateway/provenance.js";
import { Spool } from "../gateway/spool.js";
import type { History } from "../history/history.js";
import { openHistory } from "../history/open-history.js";
import { createServices, type Services } from "../jobs/services.js";
import type { Policy } from "../live-policy/live-policy.js";
import type { ScannerPool } from "../scan/pool/pool.js";
import type { Store } from "../store/store.js";
import { RecordingJournal } from "./journal.js";
import { Metrics } from "./metrics.js";

export interface FilterParts {
  readonly config: Config;
  readonly store: Store;
  readonly policy: Policy;
  readonly scanner: Pick<ScannerPool, "scan" | "planEdits">;
  readonly logger: Logger;
}

export interface Filter {
  readonly config: Config;
  readonly pipeline: Pipeline;
  readonly services: Services;
  readonly history: History;
  readonly journal: Journal;
  readonly metrics: Metrics;
  readonly spool: Spool;
  readonly confirmedName: Authenticator["confirmedName"] | undefined;
  readonly logger: Logger;
}

export async function openFilter(parts: FilterParts): Promise<Filter> {
  const { config, store, policy, scanner, logger } = parts;
  const authenticator = await createAuthenticator(config.dns, authservIdOf(config));
  const metrics = new Metrics();
  const journal = new RecordingJournal(logger, metrics, store.log);
  const services = createServices({ config, store, policy, logger }, scanner);
  const history = await openHistory(
    store,
    (err) => logger.error({ err }, "A task in the background failed"),
    (name) => policy.directory.bearersOf(name),
  );
  const pipeline = new Pipeline({
    scanner,
    authenticator,
    provenance: new Provenance(config),
    policy,
    store,
    editor: await createEditor({ config, clickKey: await store.keys.secret("click"), rewriter: scanner, logger }),
    services,
    history,
    config,
    journal,
    logger,
    context: { ownDomains: config.domains, clickPageUrl: clickPageUrlOf(config) },
  });
  return {
    config,
    pipeline,
    services,
    history,
    journal,
    metrics,
    spool: new Spool(join(config.dataDir, "spool"), config.limits),
    confirmedName: authenticator?.confirmedName,
    logger,
  };
}
