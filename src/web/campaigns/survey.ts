// All that is shown of a campaign, and the one action that stops it, for the pages and the API alike.
import {
  mayBeInMailbox,
  reachedMailbox,
  targetOf,
  type Whereabouts,
  whereaboutsOf,
} from "../../jobs/retraction/whereabouts.js";
import { type Block, blocksFor, entryFor, mayBeChosen } from "../../review/campaigns/blocks.js";
import { type Campaign, type Group, traceCampaign } from "../../review/campaigns/trace.js";
import { labelEntry } from "../../review/logged-mail.js";
import { closeReports } from "../../review/reports/reporting.js";
import type { Actor } from "../../store/access/audit.js";
import { labelAsPhishing } from "../../store/campaign-rows.js";
import type { Report } from "../../store/phishing-reports.js";
import { UserError } from "../../user-error.js";
import { addEntries } from "../changes.js";
import { Refusal } from "../refusal.js";
import type { WebParts } from "../site.js";

export interface SurveyedGroup extends Group {
  readonly copies: readonly Whereabouts[];
}

export interface Survey extends Campaign {
  readonly groups: readonly SurveyedGroup[];
  readonly blocks: readonly Block[];
}

export async function surveyOf(site: WebParts, id: string, asOf?: number): Promise<Survey> {
  const campaign = await traceCampaign(site, id, asOf);
  if (!campaign) throw new Refusal("missing");
  const groups: SurveyedGroup[] = [];
  for (const group of campaign.groups)
    groups.push({ ...group, copies: await whereaboutsOf(site.store, site.policy.ownership, group.entries) });
  return { ...campaign, groups, blocks: await blocksFor(site, campaign) };
}

/** Of these groups, and those whose original was not found. */
export async function reportsIn(
  { store }: WebParts,
  { report, unplaced }: Campaign,
  groups: readonly Group[],
): Promise<Report[]> {
  const placed = await store.reports.about(groups.flatMap(({ entries }) => entries.map(({ id }) => id)));
  const others = [...(report && !report.logId ? [report] : []), ...unplaced];
  return [...new Map([...placed, ...others].map((each) => [each.id, each])).values()];
}

/** What is left out is as advised. */
export interface Choice {
  readonly groups?: readonly string[] | undefined;
  readonly block?: readonly string[] | undefined;
}

export interface Stopped {
  readonly blocked: number;
  readonly retracting: number;
  readonly labelled: number;
  readonly reportsClosed: number;
}

/** It may be repeated. The copies are taken back in the background. */
export async function stopCampaign(site: WebParts, by: Actor, survey: Survey, choice: Choice): Promise<Stopped> {
  const { config, retractor, audit } = site;
  const groups = survey.groups.filter(({ key, isLikely }) => choice.groups?.includes(key) ?? isLikely);
  const unknown = choice.groups?.find((key) => !groups.some((group) => group.key === key));
  if (unknown !== undefined) throw new UserError(`This campaign has no group ${unknown} now. Look at it again.`);
  const isInForce = ({ standing }: Block): boolean => standing === "blocked" || standing === "overruled";
  const refused = choice.block?.find(
    (name) => !survey.blocks.some((each) => each.name === name && (mayBeChosen(each) || isInForce(each))),
  );
  if (refused !== undefined) throw new UserError(`${refused} cannot be blocked as a part of this campaign.`);
  const blocks = survey.blocks.filter(
    (each) => mayBeChosen(each) && (choice.block?.includes(each.name) ?? each.standing === "advised"),
  );

  // First, so that no more of it comes in meanwhile.
  await addEntries(
    site,
    by,
    blocks.map(({ name }) => entryFor(name, `Campaign ${survey.id}`)),
  );
  const copies = groups.flatMap((group) => group.copies);
  const targets = config.mailboxes ? copies.filter(mayBeInMailbox).map(targetOf) : [];
  if (targets.length > 0) await retractor.request(by, targets, "phishing");
  retractor.hasten();
  await labelAll(site, by, groups);
  const reportsClosed = await closeReports(site, by, await reportsIn(site, survey, groups), "phishing");
  const done = {
    blocked: blocks.length,
    retracting: targets.length,
    labelled: groups.flatMap(({ entries }) => entries).length,
    reportsClosed,
  };
  const counts = Object.entries(done).map((pair) => pair.join(" "));
  await audit.record(by, "stop-campaign", `${survey.id}, ${counts.join(", ")}: ${survey.seed.subject}`, {
    logId: survey.original?.id,
  });
  return done;
}

/** In bulk, but for what needs more: an earlier release to be forgotten, or a request for release to be answered. */
async function labelAll(site: WebParts, by: Actor, groups: readonly SurveyedGroup[]): Promise<void> {
  const { store, policy, review } = site;
  const entries = groups.flatMap((group) => group.entries);
  const remembered = new Set(policy.releasedSenders.map(({ sender }) => sender));
  for (const entry of entries)
    if (remembered.has(entry.from.address)) await labelEntry(site, by.holder, entry, "phishing");
  await labelAsPhishing(
    store.db,
    entries.map(({ id }) => id),
  );
  for (const { held } of groups.flatMap(({ copies }) => copies)) {
    if (held?.state !== "held") continue;
    if (held.requested_at === null) await store.quarantine.confirm(held.id, by.holder);
    else await review.confirm({ name: by.holder, administrator: true }, held.id);
  }
}

export async function copiesOfEntry({ store, policy }: WebParts, logId: string): Promise<Whereabouts[]> {
  const entry = await store.log.get(logId);
  if (!entry) throw new Refusal("missing");
  return whereaboutsOf(store, policy.ownership, [entry]);
}

/** One message's copies, without a label or a block. */
export async function retractEntry(site: WebParts, by: Actor, logId: string): Promise<void> {
  const copies = await copiesOfEntry(site, logId);
  await site.retractor.request(by, copies.filter(reachedMailbox).map(targetOf));
  site.retractor.hasten();
}

/** Closes every open report of the same message. */
export async function dismissReport(site: WebParts, by: Actor, id: string): Promise<number> {
  const report = await site.store.reports.get(id);
  if (!report) throw new Refusal("missing");
  return closeReports(site, by, report.logId ? await site.store.reports.about([report.logId]) : [report], "harmless");
}
