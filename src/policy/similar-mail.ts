// After a release as "not phishing", says which later mail of that sender is like the released message.
// A sender's account can be taken over, so a new lure, a new risky link or a new kind of attachment is not like it.
import type { Assessment } from "../detect/assessment.js";
import type { Lure } from "../detect/lure.js";
import type { Reason, ReasonCode } from "../detect/reason.js";
import { isInexcusable } from "./inexcusable.js";
import type { Authority } from "./list-entry.js";
import type { LinkEnds } from "./lists.js";
import type { Scope } from "./settings.js";

const RISKY_LINK = 0.5;
const MAX_HOSTS = 100;

interface Likeness {
  readonly lure: Lure | null;
  readonly hosts: readonly string[];
  readonly codes: readonly ReasonCode[];
}

export interface ReleasedSender extends Likeness {
  readonly id: string;
  readonly sender: string;
  readonly scope: Scope;
  readonly authority: Authority;
}

export type AssessmentOutline = Pick<Assessment, "risk" | "lure" | "reasons" | "contributions"> & {
  readonly links: readonly (LinkEnds & { readonly risk: number })[];
};

/** What `decide` goes by besides the three reasons and the links' targets, so that the log can be decided again. */
export interface Grounds {
  readonly riskyHosts: readonly string[];
  readonly findings: readonly Reason[];
}

const isGrave = (code: ReasonCode): boolean =>
  code.includes("attachment") || ["blocked-link", "qr-code", "reply-elsewhere", "plugin", "site-rule"].includes(code);

function traitsOf({ lure, links, contributions }: AssessmentOutline, fromRisk: number): Likeness {
  const risky = links.filter(({ risk }) => risk >= fromRisk).sort((a, b) => b.risk - a.risk);
  const hosts = new Set(risky.map(({ target }) => URL.parse(target)?.hostname ?? target));
  return { lure, hosts: [...hosts], codes: [...new Set(contributions.map(({ code }) => code).filter(isGrave))] };
}

export function likenessOf(assessment: AssessmentOutline): Likeness {
  const traits = traitsOf(assessment, 0);
  return { ...traits, hosts: traits.hosts.slice(0, MAX_HOSTS) };
}

/** Null for most mail, which has none. */
export function groundsOf(assessment: AssessmentOutline): Grounds | null {
  const riskyHosts = traitsOf(assessment, RISKY_LINK).hosts.slice(0, MAX_HOSTS + 1);
  const findings = assessment.contributions.filter((reason) => isGrave(reason.code) || isInexcusable(reason));
  return riskyHosts.length + findings.length > 0 ? { riskyHosts, findings } : null;
}

export function isLike(assessment: AssessmentOutline, released: Likeness): boolean {
  const { lure, hosts, codes } = traitsOf(assessment, RISKY_LINK);
  return (
    (lure === null || lure === released.lure) &&
    hosts.every((host) => released.hosts.includes(host)) &&
    codes.every((code) => released.codes.includes(code))
  );
}
