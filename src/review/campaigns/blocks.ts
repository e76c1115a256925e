// What can be blocked to stop a campaign. A sender is only ever blocked by address, and a host only if it is one
// owner's, so no choice blocks a free-mail domain or a shared host as a whole. There, the one page can be blocked.
import { isIP } from "node:net";
import { listedAddress } from "../../policy/address.js";
import { entryOfPage, type NewEntry, pageOf, readEntry } from "../../policy/list-entry.js";
import { SITE } from "../../policy/settings.js";
import type { Specimen } from "../../store/after-delivery.js";
import { hostsIn } from "../../store/log-keys.js";
import { knownBefore } from "./acquaintance.js";
import { type Bait, type HostKind, isPage } from "./links.js";
import type { Campaign, CampaignParts } from "./trace.js";

/** Of senders, and of links. Where each message has its own, blocking them stops nothing. */
const MAX_OFFERED = 50;
/** So many messages show what a campaign links to. */
const MAX_READ = 200;

/** "advised" and "in-use" may be chosen. The latter has a place in honest mail too, or is no more than decoration. */
export type Standing = "advised" | "in-use" | "blocked" | "overruled" | "unlistable" | Exclude<HostKind, "site">;

export interface Block {
  readonly kind: "sender" | "host" | "page";
  readonly name: string;
  readonly standing: Standing;
}

export const mayBeChosen = ({ standing }: Block): boolean => standing === "advised" || standing === "in-use";
export const entryFor = (sender: string, note = ""): NewEntry => ({
  list: "block",
  sender,
  network: "",
  for: SITE,
  note,
});

function commonest(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_OFFERED)
    .map(([name]) => name);
}

export async function blocksFor(parts: CampaignParts, { seed, groups, links, borrowed }: Campaign): Promise<Block[]> {
  const { policy } = parts;
  const mail: Specimen[] = [seed, ...groups.flatMap(({ isLikely, entries }) => (isLikely ? entries : []))];
  const senders = commonest(mail.map(({ from }) => from.address).filter((address) => address.includes("@")));
  const sampled = mail.slice(0, MAX_READ).map((each) => ({ each, baits: links.baitsOf(each) }));
  const isOfHost = ({ kind, url }: Bait): boolean => (kind === "site" && !isIP(new URL(url).hostname)) || !isPage(url);
  const baited = commonest(sampled.flatMap(({ baits }) => baits.filter(isOfHost).map(({ host }) => host)));
  const known = await knownBefore(parts, { senders, hosts: baited }, seed.at);
  // A harmless-looking page among other links may be no more than the footer's.
  const isElsewhere = groups.some(({ isLikely, ties }) => !isLikely && ties.includes("link"));
  const pages = sampled.flatMap(({ each, baits }) =>
    baits
      .filter((bait) => !isOfHost(bait))
      .map(({ url, isRisky }) => ({
        name: entryOfPage(pageOf(new URL(url))),
        isAdvised: isRisky || (each.links.length === 1 && !isElsewhere && !known.has(each.from.address)),
      })),
  );
  const others = hostsIn(seed.links).filter(
    (host) => !baited.includes(host) && links.kindOf(host) === "site" && !isIP(host),
  );
  const allowed = new Set(policy.entries.flatMap(({ list, sender }) => (list === "block" ? [] : sender)));

  function standingOf(name: string, isInUse: boolean): Standing {
    const read = readEntry({ sender: name }, "block");
    if (typeof read === "string" || read.sender !== name) return "unlistable";
    const entry = policy.entryLike(entryFor(name), "administrator");
    if (entry) return policy.overruling(entry) ? "overruled" : "blocked";
    return isInUse || allowed.has(name) ? "in-use" : "advised";
  }
  const ofSender = (address: string): Block => {
    const name = listedAddress(address);
    return {
      kind: "sender",
      name,
      standing: standingOf(name, known.has(address) || borrowed.has(address) || links.speaksForMany(address)),
    };
  };
  const ofHost = (name: string): Block => {
    const kind = links.kindOf(name);
    const isInUse = known.has(name) || borrowed.has(name) || !baited.includes(name);
    return { kind: "host", name, standing: kind === "site" ? standingOf(name, isInUse) : kind };
  };
  const ofPage = (name: string): Block => {
    const isAdvised = pages.some((page) => page.name === name && page.isAdvised);
    return { kind: "page", name, standing: standingOf(name, !isAdvised) };
  };
  const linked = [
    ...baited.map(ofHost),
    ...commonest(pages.map(({ name }) => name)).map(ofPage),
    ...others.map(ofHost),
  ];
  return [...senders.map(ofSender), ...linked.slice(0, MAX_OFFERED)];
}
