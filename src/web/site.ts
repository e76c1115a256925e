// Everything that the routes work with.

import { clickPageUrlOf } from "../config/sections/web.js";
import type { UrlAssessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import type { Thresholds } from "../detect/verdict.js";
import type { History } from "../history/history.js";
import type { Services } from "../jobs/services.js";
import type { RunningJobs } from "../jobs/timer.js";
import type { ListedLink } from "../policy/blocks.js";
import { SITE, thresholdsIn } from "../policy/settings.js";
import type { Review } from "../review/review.js";
import type { Scanner } from "../scan/scanner.js";
import type { Audit } from "../store/access/audit.js";
import type { Passes } from "../store/access/passes.js";
import type { WebSettings } from "./access/links.js";
import type { Previews } from "./preview/previews.js";

export interface WebDependencies {
  readonly web: WebSettings;
  readonly services: Services;
  readonly history: History;
  /** They start after the pages, whose address their reports need. */
  readonly jobs?: (() => RunningJobs | undefined) | undefined;
  readonly scanner: Pick<Scanner, "scan"> & {
    checkUrl(url: string, context: ScanContext): Promise<UrlAssessment>;
    listedLinks(urls: readonly string[], context: ScanContext): Promise<ListedLink[]>;
  };
}

export interface WebParts extends Services, Omit<WebDependencies, "services"> {
  readonly review: Review;
  readonly passes: Passes;
  readonly audit: Audit;
  readonly previews: Previews;
  /** Without `web.publicUrl` it is the listener's own address, which is known only once it listens. */
  publicUrl(): string;
}

/** What the gateway tells the scanner about the site, so that a check here gives the answer that mail would get. */
export function scanContextOf({ config, policy }: WebParts): ScanContext {
  return { ownDomains: config.domains, protectedNames: policy.protectedNames, clickPageUrl: clickPageUrlOf(config) };
}

export const thresholdsOf = ({ policy }: WebParts, recipient: string = SITE): Thresholds =>
  thresholdsIn(policy.settingsFor(recipient));
