// Finds the mail that belongs with one message: by its sender, its links, its files and its text. It goes one step
// from that message and no further, so that no chain of likenesses leads into honest mail.
import { siteOf } from "../../detect/links/site.js";
import type { History } from "../../history/history.js";
import { linkModelOf } from "../../jobs/link-model.js";
import type { Services } from "../../jobs/services.js";
import { domainOf } from "../../mail/address.js";
import { isAuthentic } from "../../policy/lists.js";
import { areAlike } from "../../scan/fingerprint.js";
import type { Specimen } from "../../store/after-delivery.js";
import type { LogEntry } from "../../store/log.js";
import { hashKey, hostKey, hostsIn, senderKey, textKeys } from "../../store/log-keys.js";
import { everyItem } from "../../store/paging.js";
import type { Report } from "../../store/phishing-reports.js";
import { DAY_MS } from "../../time.js";
import { knownBefore } from "./acquaintance.js";
import { type Bait, filesOf, isPage, LinkReader, withoutFragment } from "./links.js";

export const TIES = ["sender", "link", "file", "text"] as const;
export type Tie = (typeof TIES)[number];

const LOOKS_BACK_MS = 7 * DAY_MS;
/** Two for each mailbox of the largest site. */
export const MAX_MESSAGES = 20_000;
/** Of mail that has only something well known in common, which may be a large share of all. */
const MAX_DISTANT = 300;
const MAX_UNPLACED_REPORTS = 200;

export type CampaignParts = Services & { readonly history: History };

export interface Group {
  readonly key: string;
  /** None for the message itself. */
  readonly ties: readonly Tie[];
  /** Otherwise it may well be honest mail, and is left alone unless somebody chooses it. */
  readonly isLikely: boolean;
  readonly entries: LogEntry[];
}

export interface Campaign {
  /** Of the log entry or the report from which it was traced. */
  readonly id: string;
  readonly seed: Specimen & { readonly at: number };
  readonly original: LogEntry | undefined;
  readonly report: Report | undefined;
  /** Mail that came later is not in it. */
  readonly asOf: number;
  readonly groups: readonly Group[];
  /** Open reports of such mail whose originals were not found. */
  readonly unplaced: readonly Report[];
  /** Hosts and addresses that it has from honest mail. */
  readonly borrowed: ReadonlySet<string>;
  readonly isCutShort: boolean;
  readonly links: LinkReader;
}

/** Undefined if neither the log nor the reports have that ID. */
export async function traceCampaign(
  parts: CampaignParts,
  id: string,
  asOf: number = Date.now() + 1,
): Promise<Campaign | undefined> {
  const { store, config } = parts;
  const report = await store.reports.get(id);
  const original = await store.log.get(report?.logId ?? id);
  const seed = original ?? report;
  if (!seed) return undefined;
  const links = new LinkReader(await linkModelOf(config), config);
  const [baits, files, { address }] = [links.baitsOf(seed), filesOf(seed), seed.from];
  const known = await knownBefore(parts, { senders: [address], hosts: baits.map(({ host }) => host), files }, seed.at);

  const signs = [
    ...(address ? [{ key: senderKey(address), isRare: !known.has(address) && !links.speaksForMany(address) }] : []),
    ...baits.map(({ host, kind }) => ({ key: hostKey(host), isRare: kind === "site" && !known.has(host) })),
    ...files.map((file) => ({ key: hashKey(file), isRare: !known.has(file) })),
    ...textKeys(seed.fingerprint).map((key) => ({ key, isRare: true })),
  ];
  const { entries, isCutShort } = await candidatesFor(parts, signs, seed.at, asOf);
  const tied = entries
    .filter((entry) => entry.id !== original?.id && isForTheSite(parts, entry))
    .map((entry) => ({ entry, ties: tiesOf(entry, seed, baits, files) }))
    .filter(({ ties }) => ties.length > 0);

  const home = (sender: string): string => siteOf(domainOf(sender)).domain;
  const otherHomes = new Set(
    tied.flatMap(({ entry, ties }) => (ties.includes("text") ? [] : home(entry.from.address))),
  );
  otherHomes.delete(home(address));
  const borrowed = new Set(
    baits.flatMap(({ host, isRisky }) => (!isRisky && otherHomes.has(siteOf(host).domain) ? host : [])),
  );
  if (
    original &&
    !isAuthentic(original) &&
    tied.some(({ entry }) => entry.from.address === address && isAuthentic(entry))
  )
    borrowed.add(address);
  const telling = baits.filter(({ host, kind, isRisky }) =>
    kind === "site" ? !known.has(host) && !borrowed.has(host) : isRisky,
  );
  const newFiles = files.filter((file) => !known.has(file));
  const hasPayload = (mail: Specimen): boolean => sharesLink(mail, telling) || sharesFile(mail, newFiles);

  const doubtful = new Set(tied.filter(({ entry }) => !hasPayload(entry)));
  const knownSenders = await knownBefore(
    parts,
    { senders: [...doubtful].map(({ entry }) => entry.from.address) },
    seed.at,
  );
  const linkedHomes = new Set(hostsIn(seed.links).map((host) => siteOf(host).domain));
  function mayBeHonest(entry: LogEntry): boolean {
    const sender = entry.from.address;
    if (knownSenders.has(sender) || links.speaksForMany(sender)) return true;
    // The one whose address was forged, or whose letter was copied with its links.
    if (sender === address) return borrowed.has(address) && isAuthentic(entry);
    return home(sender) !== home(address) && linkedHomes.has(home(sender));
  }
  function isLikely({ entry, ties }: (typeof tied)[number]): boolean {
    if (!mayBeHonest(entry)) return ties.includes("sender") || ties.includes("text");
    // An account that was taken over sends the same letter to all.
    const isSameLetter =
      entry.subject === seed?.subject && (ties.includes("text") || entry.fingerprint + seed.fingerprint === "");
    return ties.includes("sender") && isSameLetter && (!original || isAuthentic(entry) === isAuthentic(original));
  }

  const groups = new Map<string, Group>();
  if (original) groups.set("itself", { key: "itself", ties: [], isLikely: true, entries: [original] });
  for (const each of tied) {
    const likely = !doubtful.has(each) || isLikely(each);
    const key = [likely ? "likely" : "unlikely", ...each.ties].join("-");
    if (!groups.get(key)?.entries.push(each.entry))
      groups.set(key, { key, ties: each.ties, isLikely: likely, entries: [each.entry] });
  }
  const open = (await store.reports.list({ state: "open", until: asOf, limit: MAX_UNPLACED_REPORTS })).items;
  const unplaced = open.filter(
    (other) => !other.logId && (hasPayload(other) || areAlike(other.fingerprint, seed.fingerprint)),
  );
  const ordered = [...groups.values()].sort((a, b) => Number(b.isLikely) - Number(a.isLikely));
  return { id, seed, original, report, asOf, groups: ordered, unplaced, borrowed, isCutShort, links };
}

async function candidatesFor(
  { store }: CampaignParts,
  signs: readonly { key: string; isRare: boolean }[],
  at: number,
  asOf: number,
): Promise<{ entries: LogEntry[]; isCutShort: boolean }> {
  const keysThat = (areRare: boolean): string[] => signs.flatMap(({ key, isRare }) => (isRare === areRare ? key : []));
  const [rare, common, since] = [keysThat(true), keysThat(false), at - LOOKS_BACK_MS];
  const found = new Map<string, LogEntry>();
  for await (const entry of everyItem((page) => store.log.search({ ...page, keys: rare, since, until: asOf })))
    if (found.set(entry.id, entry).size >= MAX_MESSAGES) break;
  let isCutShort = found.size >= MAX_MESSAGES;
  if (common.length > 0) {
    const distant = await store.log.search({
      keys: common,
      since,
      until: Math.min(asOf, at + DAY_MS),
      limit: MAX_DISTANT,
    });
    for (const entry of distant.items) found.set(entry.id, entry);
    isCutShort ||= distant.next !== undefined;
  }
  return { entries: [...found.values()], isCutShort };
}

/** Not an attempt that will come again, a report, or an answer that quotes the message to its sender. */
function isForTheSite({ policy }: CampaignParts, { result, outcomes }: LogEntry): boolean {
  const counts = ({ rule, mailbox }: LogEntry["outcomes"][number]): boolean =>
    rule === "outgoing" ? policy.ownership.accountsOf(mailbox).length > 0 : rule !== "report";
  return result !== "deferred" && outcomes.some(counts);
}

function sharesLink({ links }: Specimen, baits: readonly Bait[]): boolean {
  const hosts = hostsIn(links);
  return baits.some(({ host, url, kind }) =>
    kind === "site" ? hosts.includes(host) : isPage(url) && links.some((link) => withoutFragment(link) === url),
  );
}

const sharesFile = ({ attachments }: Specimen, files: readonly string[]): boolean =>
  attachments.some(({ sha256 }) => files.includes(sha256));

function tiesOf(mail: Specimen, seed: Specimen, baits: readonly Bait[], files: readonly string[]): Tie[] {
  const has: Record<Tie, boolean> = {
    sender: seed.from.address !== "" && mail.from.address === seed.from.address,
    link: sharesLink(mail, baits),
    file: sharesFile(mail, files),
    text: areAlike(mail.fingerprint, seed.fingerprint),
  };
  return TIES.filter((tie) => has[tie]);
}
