// Shows the block list in a judgement that was made without it: that of a held copy, or of a file or an address
// that somebody checks. A block decides alone, so its reason has no weight.
import type { Assessment, UrlAssessment } from "../detect/assessment.js";
import type { Reason } from "../detect/reason.js";
import type { Mailbox } from "../mail/message.js";
import { blockableIn, blockedAmong, decidingEntry, type Lists } from "./lists.js";
import { blockedLink, blockedSender, ledBy } from "./reasons.js";
import type { Scope } from "./settings.js";

/** The risk stays as it was judged. */
export function withBlockedLinks(lists: Lists, scopes: readonly Scope[], assessment: Assessment): Assessment {
  const hosts = blockedAmong(lists.linkedBy(assessment.links), scopes);
  if (hosts[0] === undefined) return assessment;
  const blocked = new Set(hosts);
  return {
    ...assessment,
    reasons: ledBy(blockedLink(hosts[0]), assessment.reasons),
    links: assessment.links.map((link) =>
      blockableIn(link).some((host) => blocked.has(host)) ? { ...link, risk: 1 } : link,
    ),
  };
}

/** An address that a block-list file names. */
export interface ListedLink {
  readonly url: string;
  readonly reason: Reason;
}

/** As `withBlockedLinks`, for the block-list files. `listed` names the links by their targets. */
export function withListedLinks(assessment: Assessment, listed: readonly ListedLink[]): Assessment {
  const [first] = listed;
  if (!first || assessment.contributions.some(({ code }) => code === "blocked-link")) return assessment;
  const reason = { ...first.reason, weight: 0 };
  const targets = new Set(listed.map(({ url }) => url));
  return {
    ...assessment,
    reasons: ledBy(reason, assessment.reasons),
    contributions: [reason, ...assessment.contributions],
    links: assessment.links.map((link) => (targets.has(link.target) ? { ...link, risk: 1 } : link)),
  };
}

/** A file has no envelope, so only its From address and its links can be blocked. */
export function fileUnderBlocks(
  lists: Lists,
  scopes: readonly Scope[],
  { from, assessment }: { from: Mailbox; assessment: Assessment },
): Assessment {
  const entry = decidingEntry(lists.matching({ from, envelope: { sender: "", recipients: [] } }), scopes);
  const marked = withBlockedLinks(lists, scopes, assessment);
  const reason = entry?.list === "block" ? blockedSender(from) : marked !== assessment && marked.reasons[0];
  if (!reason) return assessment;
  return { ...marked, ...decidedBy(reason, marked), action: marked.action === "none" ? "caution" : marked.action };
}

/** `places` are all that the address can lead to. */
export function urlUnderBlocks(
  lists: Lists,
  scopes: readonly Scope[],
  link: UrlAssessment,
  places: readonly string[],
): UrlAssessment {
  const { url, target } = link;
  const [host] = blockedAmong(lists.linkedBy(places.map((place) => ({ url, target: place }))), scopes);
  return host === undefined ? link : { url, target, blocked: true, ...decidedBy(blockedLink(host), link) };
}

type Judgement = Pick<Assessment, "risk" | "reasons" | "contributions">;

function decidedBy(reason: Reason, { reasons, contributions }: Judgement): Judgement {
  return { risk: 1, reasons: ledBy(reason, reasons), contributions: [reason, ...contributions] };
}
