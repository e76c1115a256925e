// Reads a command's filter options. One that cannot be meant is refused, as it would select the wrong mail.
import { DateTime } from "luxon";
import { REASONS } from "../../catalogue/reasons.js";
import { closest } from "../../config/keys.js";
import type { ReasonCode } from "../../detect/reason.js";
import type { HeldFilter } from "../../review/bulk-release.js";
import { mailboxesOf } from "../../review/own-addresses.js";
import { UserError } from "../../user-error.js";
import { duration } from "../../values.js";
import type { FilterOptions } from "./options.js";
import type { Session } from "./session.js";

const MAX_TYPO_EDITS = 5;

export function readTime(option: string, text: string | undefined, zone: string): number | undefined {
  if (text === undefined) return undefined;
  const ago = duration.safeParse(text).data;
  if (ago !== undefined) return Date.now() - ago;
  const time = DateTime.fromISO(text.trim().replace(" ", "T"), { zone });
  if (time.isValid && /[-:]/.test(text)) return time.toMillis();
  throw new UserError(
    `${option} cannot be ${JSON.stringify(text)}; write "2h", "3d", "2027-01-02" or "2027-01-02 09:00"`,
  );
}

function readReason(code: string | undefined): ReasonCode | undefined {
  if (code === undefined || Object.hasOwn(REASONS.en, code)) return code as ReasonCode | undefined;
  const meant = closest(code, Object.keys(REASONS.en), MAX_TYPO_EDITS);
  throw new UserError(
    `${JSON.stringify(code)} is no reason code; ${meant ? `did you mean ${meant}?` : "docs/reasons.md lists them"}`,
  );
}

async function mailboxesFor(recipient: string, { policy, review }: Session): Promise<string[]> {
  if (!recipient.includes("@"))
    throw new UserError("--recipient takes a whole address; use --search for a part of one");
  const { ownership } = policy;
  const mailbox = ownership.mailboxOf(recipient);
  const reviewed = (await review.mailboxesOf({ name: mailbox, administrator: false })) ?? [];
  return [mailbox, ...reviewed.filter((alias) => ownership.holderOf(alias).owner === mailbox)];
}

/** Undefined if no filter was given. */
export async function filterOf(options: FilterOptions, session: Session): Promise<HeldFilter | undefined> {
  const { timeZone } = session.policy.settingsFor("");
  const filter = {
    mailboxes: options.recipient === undefined ? undefined : await mailboxesFor(options.recipient, session),
    search: options.search?.trim() || undefined,
    reason: readReason(options.reason),
    lure: options.lure,
    since: readTime("--since", options.since, timeZone),
    until: readTime("--until", options.until, timeZone),
    releaseRequested: options.requested,
  };
  return Object.values(filter).some((value) => value !== undefined)
    ? { ...filter, mailboxesOf: mailboxesOf(session.policy) }
    : undefined;
}
