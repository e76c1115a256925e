// The evidence that the fusion weighs. Its weights are fitted in training, by these names.

import { domainOf } from "../../mail/address.js";
import { headerValue } from "../../mail/header-block.js";
import type { Link, Message } from "../../mail/message.js";
import { brandOwning } from "../brands/ownership.js";
import type { ScanContext } from "../context.js";
import type { Reputation } from "../links/link-model.js";
import { type Site, siteOf } from "../links/site.js";
import type { Finding } from "../reason.js";
import type { JudgedTexts } from "../wording/documents.js";
import type { Wording } from "../wording/wording-model.js";
import type { SignalName } from "./names.js";

/** The popularity of a site with four or more much-visited hosts. */
export const WELL_KNOWN = 3;

export interface Signal {
  readonly name: SignalName;
  /** 1 for a plain fact. Never negative: the weight's sign says which way the evidence points. */
  readonly value: number;
  readonly finding: Finding;
  /** The link whose own explanation says more than `finding` does. */
  readonly target?: string;
}

export interface Host {
  readonly site: Site;
  readonly reputation: Reputation;
}

export interface ScoredLink extends Host {
  readonly link: Link;
  readonly logOdds: number;
}

export interface SortedLinks {
  /** To the sender's site, or to the recipient's. */
  readonly own: readonly ScoredLink[];
  readonly foreign: readonly ScoredLink[];
  /** The foreign ones that lead neither to a well-known site nor to a mail provider's click counter. */
  readonly strange: readonly ScoredLink[];
}

/** All that the judges found, for signals to be drawn from. */
export interface Case extends SortedLinks, JudgedTexts {
  readonly message: Message;
  readonly context: ScanContext;
  readonly sender: Host;
  readonly links: readonly ScoredLink[];
}

/** Rises in a straight line from 0 at `from` to 1 at `to`, and is level outside. */
export function ramp(value: number, from: number, to: number): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}

/** Much that is telling in a lure is ordinary in other mail, and counts only as far as the wording leaves doubt. */
export function suspicion(wording: Wording): number {
  return ramp(wording.logOdds, -4, 1);
}

/** From 0 to 1: how surely the wording is a lure at all. Times a lure's probability, how surely it is that one. */
export function sureness(wording: Wording): number {
  return ramp(wording.logOdds, 0, 4);
}

/** An address in Reply-To that is another's: under another registrable domain, or another customer's free mailbox. */
export function foreignReplyTo({ from, replyTo }: Message, { site, reputation }: Host): string | undefined {
  return replyTo.find(
    ({ address }) =>
      address.includes("@") &&
      address !== from.address &&
      (reputation.freeMail || siteOf(domainOf(address)).domain !== site.domain),
  )?.address;
}

/**
 * From 0 to 1: how surely this is a lure that the sending company did not write. Strangers put theirs into the
 * invoices, shared documents and sign-up forms of real companies, whose good name then says nothing.
 */
export function strangersLure({ message, wording: { lures, logOdds }, sender }: Case): number {
  const neverTheirs = lures.callback + lures["advance-fee"] + lures.extortion + lures.impersonation;
  // Exchanges and shops do write of coins and prizes, but take the answers themselves.
  return (
    ramp(neverTheirs + (foreignReplyTo(message, sender) ? lures.crypto + lures.reward : 0), 0.15, 0.65) *
    ramp(logOdds, -1, 2)
  );
}

/** Mailing lists and sharing services put the author's name before their own address, and say so: "Ana via Docs". */
export function isRelayed({ message, sender }: Case): boolean {
  // Anyone can write "via", so it takes a known service, or at least the headers of a list that takes posts.
  return (
    / via /i.test(message.from.name) &&
    (standingOf(sender) > 0 || headerValue(message.headers, "list-post") !== undefined)
  );
}

/**
 * A bounce quotes other people's addresses. No mailbox provider hands these names out (RFC 5321 4.5.1), but any domain's
 * owner can use them, so a link to a stranger must come in a report (RFC 6522).
 */
export function isBounce({ message: { from, headers }, strange }: Case): boolean {
  return (
    /^(?:mailer-daemon|postmaster)(?:@|$)/.test(from.address || from.name.toLowerCase()) &&
    (strange.length === 0 || /^multipart\/report/i.test(headerValue(headers, "content-type") ?? ""))
  );
}

/** From 0 to 1: how good a name the domain of an address has. */
export function standingOf({ site, reputation }: Host): number {
  return reputation.freeMail ? 0 : brandOwning(site.host) ? 1 : ramp(reputation.linkPopularity, 0, 1.5);
}

export function isOwnSite(site: Site, { ownDomains }: ScanContext): boolean {
  return ownDomains?.some((own) => siteOf(own).domain === site.domain) ?? false;
}
