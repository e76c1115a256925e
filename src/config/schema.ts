// The whole configuration: the sections, and the rules that span several of them.

import { z } from "zod";
import { isLoopback } from "../net/networks.js";
import { formatEndpoint } from "../values.js";
import { arcSection } from "./sections/arc.js";
import { directorySection } from "./sections/directory.js";
import { dnsSection } from "./sections/dns.js";
import { eventsSection } from "./sections/events.js";
import { mailboxesSection } from "./sections/mailboxes.js";
import { milterSection } from "./sections/milter.js";
import { operationSettings } from "./sections/operation.js";
import { pluginSettings } from "./sections/plugins.js";
import { policySection } from "./sections/policy.js";
import { queueSection } from "./sections/queue.js";
import { reportsSection } from "./sections/reports.js";
import { scanSection } from "./sections/scan.js";
import { siteSettings } from "./sections/site.js";
import { smtpSettings } from "./sections/smtp.js";
import { storeSection } from "./sections/store.js";
import { webSettings } from "./sections/web.js";
import { strayScopes } from "./stray-scopes.js";

export const configSchema = z
  .strictObject({
    ...siteSettings,
    ...smtpSettings,
    ...milterSection,
    ...dnsSection,
    ...arcSection,
    ...webSettings,
    ...policySection,
    ...directorySection,
    ...reportsSection,
    ...mailboxesSection,
    ...storeSection,
    ...eventsSection,
    ...queueSection,
    ...scanSection,
    ...pluginSettings,
    ...operationSettings,
  })
  // Every scanner is given this section, and the block lists keep their last good copies in the data folder.
  .overwrite((config) => ({ ...config, plugins: { ...config.plugins, dataDir: config.dataDir } }));

export type Config = z.output<typeof configSchema>;

/** Says what is wrong with settings that are each valid alone. */
export function contradictionIn(config: Config): string | undefined {
  const { smtp, relay, maildir, domains, arc, dns } = config;
  // A milter also gets mail for domains that are not listed, so any other stray scope is left to `doctor`.
  const misspelt = strayScopes(config).find(({ meant }) => meant);
  if (misspelt) return `${misspelt.fault}; write ${misspelt.meant}, or add it to domains`;
  if (!config.directory && Object.keys(config.policy.groups).length > 0) {
    return 'policy.groups needs a directory with those groups; add the section "directory"';
  }
  if (arc && !dns.enabled) return "arc has no results to seal while dns.enabled is false; remove one of the two";
  if (relay && maildir) return "both relay and maildir are set; keep one of them";
  if (!maildir && !relay?.to && (smtp || !relay?.reinject)) {
    return 'mail has nowhere to go; add relay: { to: "127.0.0.1:10025" } or maildir: /path/to/Maildir';
  }
  if (!smtp || !relay?.to) return undefined;
  if (smtp.listen.port !== 0 && formatEndpoint(smtp.listen) === formatEndpoint(relay.to)) {
    return "relay.to is the proxy's own address, so mail would loop; set it to the mail server's";
  }
  const reachedFromOutside = !isLoopback(smtp.listen.host) || smtp.proxyFrom.length + smtp.xclientFrom.length > 0;
  if (smtp.mode === "front" && domains.length === 0 && reachedFromOutside) {
    return "the proxy would relay for any domain; list yours, as in domains: [example.org]";
  }
  return undefined;
}
