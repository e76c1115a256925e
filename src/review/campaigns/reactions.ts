// Who has acted on a campaign: followed one of its rewritten links, or written back through the gateway.
import { type Visit, visitsFrom } from "../../store/campaign-rows.js";
import type { LogEntry } from "../../store/log.js";
import { mailboxKey } from "../../store/log-keys.js";
import { folded } from "../../store/text.js";
import { knownBefore } from "./acquaintance.js";
import type { Campaign, CampaignParts } from "./trace.js";

const MAX_ADDRESSES = 1000;
const MAX_ANSWERS = 500;

export interface Reaction extends Visit {
  /** `logId` is of the message that was clicked in, or of the answer. */
  readonly kind: "clicked" | "answered";
}

/** The earliest first. */
export async function reactionsTo(
  parts: CampaignParts,
  campaign: Campaign,
  entries: readonly LogEntry[],
): Promise<Reaction[]> {
  const visits = await visitsFrom(
    parts.store.db,
    entries.map(({ id }) => id),
  );
  const answers = await answersTo(parts, campaign, entries);
  return [
    ...visits.map((visit) => ({ ...visit, kind: "clicked" }) as const),
    ...answers.map(
      ({ id, at, envelope }) => ({ logId: id, at, recipient: envelope.sender, kind: "answered" }) as const,
    ),
  ].sort((a, b) => a.at - b.at);
}

async function answersTo(
  parts: CampaignParts,
  { seed, links }: Campaign,
  entries: readonly LogEntry[],
): Promise<LogEntry[]> {
  const { ownership } = parts.policy;
  const subjects = new Map<string, Set<string>>();
  for (const { from, replyTo, subject } of entries) {
    for (const address of [from.address, replyTo].filter(Boolean).map((each) => ownership.mailboxOf(each)))
      if (!subjects.get(address)?.add(subject) && subjects.size < MAX_ADDRESSES)
        subjects.set(address, new Set([subject]));
  }
  const since = entries.reduce((first, { at }) => Math.min(first, at), seed.at);
  const { items } = await parts.store.log.search({
    keys: [...subjects.keys()].map(mailboxKey),
    since,
    limit: MAX_ANSWERS,
  });
  const sent = items.filter(
    ({ result, outcomes }) => result === "accepted" && outcomes.some(({ rule }) => rule === "outgoing"),
  );
  const written = sent
    .flatMap(({ outcomes }) => outcomes.map(({ mailbox }) => mailbox))
    .filter((each) => subjects.has(each));
  const known = await knownBefore(parts, { senders: written }, seed.at);
  // People write to a colleague or a supplier for other reasons too.
  const isAnswer = (subject: string, to: string): boolean =>
    !(known.has(to) || links.speaksForMany(to)) ||
    [...(subjects.get(to) ?? [])].some((each) => each !== "" && folded(subject).includes(folded(each)));
  return sent.filter(({ subject, outcomes }) =>
    outcomes.some(({ mailbox }) => subjects.has(mailbox) && isAnswer(subject, mailbox)),
  );
}
