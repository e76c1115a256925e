// Adds what the DNS block lists say to the scanners' judgements. The scanners use no network, so it happens here.
// Only registered domains are asked for: the rest of a host name may tell who got the message.
import { BLOCKED_WEIGHT } from "../../plugins/block-list/index.js";
import type { Assessment, JudgedLink, UrlAssessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import { merged, reasonsAmong } from "../detect/fusion.js";
import { siteOf } from "../detect/links/site.js";
import type { Reason } from "../detect/reason.js";
import { domainOf } from "../mail/address.js";
import { placesOf } from "../scan/destinations.js";
import type { ScannerPool } from "../scan/pool/pool.js";
import type { Scan } from "../scan/scanner.js";
import { hostsIn } from "../store/log-keys.js";
import type { Listing } from "./dns-codes.js";
import type { DnsLists, Listed } from "./dns-lists.js";

/** The services count queries. The sender's domains and the riskiest links come first. */
const MAX_DOMAINS = 20;
/** In log-odds. Spam is no phishing, so such a listing leaves ordinary mail alone. */
const WEIGHTS: Readonly<Record<Listing, number>> = { dangerous: 9, spam: 3, abused: 2 };

type Scanners = Pick<ScannerPool, "scan" | "checkUrl" | "listedLinks" | "planEdits">;

function domainsAmong(hosts: readonly string[], { ownDomains = [] }: ScanContext): string[] {
  const own = new Set(ownDomains.map((domain) => siteOf(domain).domain));
  const domains = new Set<string>();
  for (const host of hosts) {
    const { domain, isIp } = siteOf(host);
    // The DBL answers an IP address with a refusal, which a sender could bring about to rest the list.
    if (!isIp && /\.[a-z][\w-]*$/.test(domain) && !own.has(domain) && domains.add(domain).size >= MAX_DOMAINS) break;
  }
  return [...domains];
}

const isAt = (host: string, { domain }: Listed): boolean => siteOf(host).domain === domain;

/** The gravest listing alone counts, as the lists learn from the same mail. */
function reasonOf(listed: readonly Listed[], linkHosts: readonly string[]): Reason | undefined {
  const reasons = listed.map((each): Reason => {
    const { domain, list, listing } = each;
    const host = listing === "dangerous" && linkHosts.find((candidate) => isAt(candidate, each));
    return host
      ? { code: "blocked-link", evidence: { host, list }, weight: BLOCKED_WEIGHT }
      : { code: "listed-domain", evidence: { domain, list }, weight: WEIGHTS[listing] };
  });
  return reasons.sort((a, b) => b.weight - a.weight)[0];
}

function weighedIn(
  reason: Reason,
  judged: Pick<Assessment, "risk" | "contributions">,
): Pick<Assessment, "risk" | "reasons" | "contributions"> {
  const raised = judged.risk * Math.exp(reason.weight);
  const risk = raised / (raised + (1 - judged.risk));
  const contributions = merged([...judged.contributions, reason]);
  return { risk, contributions, reasons: reasonsAmong(contributions, risk) };
}

async function withListings(lists: DnsLists, scan: Scan, context: ScanContext): Promise<Scan> {
  const { assessment, facts } = scan;
  if (!facts || assessment.contributions.some(({ code }) => code === "blocked-link")) return scan;
  const linkHosts = hostsIn(assessment.links.toSorted((a, b) => b.risk - a.risk).map(({ target }) => target));
  const senders = [scan.from.address, facts.replyTo?.address ?? ""].map(domainOf);
  const listed = await lists.listed(domainsAmong([...senders, ...linkHosts], context));
  const reason = reasonOf(listed, linkHosts);
  if (!reason) return scan;

  const dangerous = listed.filter(({ listing }) => listing === "dangerous");
  const isBlocked = ({ target }: JudgedLink): boolean =>
    hostsIn([target]).some((host) => dangerous.some((each) => isAt(host, each)));
  const weighed = weighedIn(reason, assessment);
  const action = assessment.action === "none" && weighed.reasons.length > 0 ? "caution" : assessment.action;
  const links = assessment.links.map((link) => (isBlocked(link) ? { ...link, risk: 1 } : link));
  return { ...scan, assessment: { ...assessment, ...weighed, action, links } };
}

async function withUrlListings(lists: DnsLists, link: UrlAssessment, context: ScanContext): Promise<UrlAssessment> {
  if (link.blocked) return link;
  const hosts = hostsIn(placesOf(link.url, context.clickPageUrl));
  const reason = reasonOf(await lists.listed(domainsAmong(hosts, context)), hosts);
  return reason ? { ...link, ...weighedIn(reason, link), blocked: reason.code === "blocked-link" } : link;
}

export function withDnsLists(pool: Scanners, lists: DnsLists): Scanners {
  return {
    scan: async (raw, context = {}) => withListings(lists, await pool.scan(raw, context), context),
    checkUrl: async (url, context = {}) => withUrlListings(lists, await pool.checkUrl(url, context), context),
    listedLinks: (urls, context) => pool.listedLinks(urls, context),
    planEdits: (raw, plan) => pool.planEdits(raw, plan),
  };
}
