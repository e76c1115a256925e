// Sorts the newest flagged and reported mail into campaigns, as starting points. Tracing one finds the rest of it.
import { linkModelOf } from "../../jobs/link-model.js";
import type { Services } from "../../jobs/services.js";
import { areAlike } from "../../scan/fingerprint.js";
import type { Specimen } from "../../store/after-delivery.js";
import { newestFlagged } from "../../store/campaign-rows.js";
import { textKeys } from "../../store/log-keys.js";
import { filesOf, LinkReader } from "./links.js";

const NEWEST_ENTRIES = 20_000;
const MAX_FLAGGED = 300;
const MAX_REPORTS = 100;

type Mail = Specimen & { readonly id: string; readonly at: number };

export interface Lead {
  /** The newest report, or else the newest message. */
  readonly mail: Mail;
  flagged: number;
  reports: number;
  open: number;
}

/** Those with open reports first, then the largest. A single flagged message is no campaign. */
export async function recentCampaigns({ store, config }: Services): Promise<Lead[]> {
  const links = new LinkReader(await linkModelOf(config), config);
  const leads: Lead[] = [];
  const byName = new Map<string, Lead>();
  function leadOf(mail: Mail): Lead {
    const { address } = mail.from;
    const names = [
      ...(address && !links.speaksForMany(address) ? [address] : []),
      ...links.baitsOf(mail).flatMap(({ kind, host, url, isRisky }) => (kind === "site" ? host : isRisky ? url : [])),
      ...filesOf(mail),
    ];
    const texts = textKeys(mail.fingerprint);
    const alike = texts
      .map((key) => byName.get(key))
      .find((lead) => areAlike(lead?.mail.fingerprint ?? "", mail.fingerprint));
    const earlier = names.map((name) => byName.get(name)).find(Boolean) ?? alike;
    if (earlier) return earlier;
    const lead = { mail, flagged: 0, reports: 0, open: 0 };
    for (const name of [...names, ...texts]) byName.set(name, lead);
    leads.push(lead);
    return lead;
  }
  for (const report of (await store.reports.list({ limit: MAX_REPORTS })).items) {
    if (report.state !== "open" && report.state !== "phishing") continue;
    const lead = leadOf(report);
    lead.reports++;
    if (report.state === "open") lead.open++;
  }
  await store.log.flush();
  for (const entry of await store.log.entries(await newestFlagged(store.db, NEWEST_ENTRIES, MAX_FLAGGED)))
    leadOf(entry).flagged++;
  return leads
    .filter(({ flagged, reports }) => flagged > 1 || reports > 0)
    .sort((a, b) => b.open - a.open || b.flagged - a.flagged);
}
