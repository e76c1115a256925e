// What keeps a list entry from doing what its author expects, so that a page can say so when it is saved.
import { domainOf } from "../mail/address.js";
import { decide } from "./decide.js";
import type { ListEntry } from "./list-entry.js";
import { type Arrival, decidingEntry } from "./lists.js";
import type { Rules } from "./rules.js";
import type { AssessmentOutline } from "./similar-mail.js";

export type Obstacle =
  /** Another entry wins, for some recipients or for all. */
  | { readonly status: "overruled"; readonly entry: ListEntry }
  /** Nothing vouches for the sender of this mail, so no allow entry counts for it. */
  | { readonly status: "unauthenticated" }
  /** This mail holds something that no allow entry excuses. */
  | { readonly status: "not-excused" }
  /** The recipient is exempt, or only monitored. */
  | { readonly status: "never-held" };

/** The first of `others` that says the opposite of `entry`, and wins for a recipient whom both apply to. */
export function overruling(
  rules: Rules,
  entry: ListEntry,
  others: readonly ListEntry[],
  recipients: readonly string[] = [],
): ListEntry | undefined {
  return others.find(
    (other) =>
      (other.list === "block") !== (entry.list === "block") &&
      [entry.scope, other.scope, ...recipients]
        .map((scope) => rules.scopesOf(scope))
        .some((scopes) => scopes.includes(entry.scope) && decidingEntry([entry, other], scopes) === other),
  );
}

export type JudgedMail = Arrival & { readonly assessment: AssessmentOutline };

/** For an entry that was made from this message. */
export function obstacleTo(rules: Rules, entry: ListEntry, copy: JudgedMail): Obstacle | undefined {
  const { lists } = rules.sources;
  // This copy may be forged, and the sender's next one genuine.
  const alignedDomain = domainOf(copy.from.address);
  const authentication = { spf: "pass", dkim: "pass", dmarc: "pass", arc: "none", alignedDomain } as const;
  const other = overruling(rules, entry, lists.matching({ ...copy, authentication }), copy.envelope.recipients);
  if (other) return { status: "overruled", entry: other };

  const [outcome] = decide(rules, { ...copy, scan: copy });
  if (entry.list === "block") return outcome?.action === "quarantine" ? undefined : { status: "never-held" };
  const { scopes } = rules.for(outcome?.recipient ?? "");
  if ((decidingEntry(lists.matching(copy), scopes)?.list ?? "block") === "block") return { status: "unauthenticated" };
  return outcome?.verdict === "clean" ? undefined : { status: "not-excused" };
}
