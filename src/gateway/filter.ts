// Joins the parts that both fronts share, around a store, a policy and a scanner.
import { join } from "node:path";
import type { Logger } from "pino";
import { type Authenticator, createAuthenticator } from "../auth/authenticator.js";
import type { Config } from "../config/schema.js";
import { authservIdOf } from "../config/sections/dns.js";
import type { Policy } from "../policy/live-policy.js";
import type { Store } from "../store/store.js";
import { clickPageUrlOf, createEditor } from "./editor.js";
import { Journal } from "./journal.js";
import { Metrics } from "./metrics.js";
import { Pipeline } from "./pipeline.js";
import { Provenance } from "./provenance.js";
import type { ScannerPool } from "./scanners/pool.js";
import { Spool } from "./spool.js";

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
  readonly journal: Journal;
  readonly metrics: Metrics;
  readonly spool: Spool;
  readonly confirmedName: Authenticator["confirmedName"] | undefined;
  readonly logger: Logger;
}

/** The real gateway and the rehearsal get objects of one shape, so that they can share compiled code. */
export function scannerOn(pool: ScannerPool, scan: "scan" | "pretendToScan"): FilterParts["scanner"] {
  return { scan: pool[scan].bind(pool), planEdits: pool.planEdits.bind(pool) };
}

export async function openFilter(parts: FilterParts, spoolIn = join(parts.config.dataDir, "spool")): Promise<Filter> {
  const { config, store, policy, scanner, logger } = parts;
  const authenticator = await createAuthenticator(config.dns, authservIdOf(config));
  const metrics = new Metrics();
  const journal = new Journal(logger, metrics, store.log);
  const pipeline = new Pipeline({
    scanner,
    authenticator,
    provenance: new Provenance(config),
    policy,
    store,
    editor: await createEditor(parts),
    journal,
    logger,
    context: { ownDomains: config.domains, clickPageUrl: clickPageUrlOf(config) },
  });
  return {
    config,
    pipeline,
    journal,
    metrics,
    spool: new Spool(spoolIn, config.limits),
    confirmedName: authenticator?.confirmedName,
    logger,
  };
}
