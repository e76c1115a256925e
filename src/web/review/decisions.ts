// Carries out a visitor's decision on a held copy, for the pages and the API alike, and records it in the audit log.
// Whose copy it is, and who may release it, is checked by the operations themselves.

import type { ListEntry } from "../../policy/list-entry.js";
import { type Actor, described, type Release, type ReleaseOptions, type Review } from "../../review/review.js";
import type { Listing } from "../../review/senders.js";
import { aboutCopy } from "../../store/events.js";
import type { HeldCopy } from "../../store/held-mail.js";
import { isLimited, lacks } from "../access/scopes.js";
import type { Visitor } from "../access/visitor.js";
import { entryText } from "../admin/terms.js";
import { Refusal } from "../refusal.js";
import type { WebParts } from "../site.js";

export const DECISIONS = [
  "release",
  "not-phishing",
  "request",
  "decline",
  "confirm",
  "unconfirm",
  "delete",
  "allow",
  "block",
] as const;
export type Decision = (typeof DECISIONS)[number];

export interface Result extends Omit<Release, "status"> {
  readonly status:
    | Release["status"]
    | Listing["status"]
    | Awaited<ReturnType<Review["requestRelease"]>>
    | "done"
    | "too-late";
  /** The entry that overrules the new one. */
  readonly entry?: ListEntry;
  readonly saved?: ListEntry | undefined;
  readonly replaced?: readonly ListEntry[];
}

/** The entry was saved, and something keeps it from having its effect. */
export const OBSTACLES: readonly Result["status"][] = ["overruled", "unauthenticated", "not-excused", "never-held"];
const SUCCESSES: readonly Result["status"][] = ["done", "delivered", "queued", "requested", "listed", ...OBSTACLES];
export const succeeded = ({ status }: Result): boolean => SUCCESSES.includes(status);

export function actorOf(visitor: Visitor): Actor {
  return { name: visitor.holder, administrator: visitor.role === "admin", staff: isLimited(visitor) };
}

/** The other decisions change the lists or destroy evidence. */
const FOR_STAFF: readonly Decision[] = ["release", "decline", "confirm", "unconfirm"];
const mayDecide = (visitor: Visitor, decision: Decision): boolean =>
  !isLimited(visitor) || (!lacks(visitor, "release") && FOR_STAFF.includes(decision));

/** The decisions that this visitor can take on this copy now. */
export function openDecisions({ review }: WebParts, visitor: Visitor, copy: HeldCopy): Decision[] {
  const trusted = review.mayRelease(actorOf(visitor), copy);
  const held = copy.state === "held";
  const releasable = trusted && (held || copy.state === "confirmed");
  const open: Record<Decision, boolean> = {
    release: releasable,
    "not-phishing": releasable,
    request: held && !trusted && copy.requestedAt === null && !copy.declined,
    decline: held && copy.requestedAt !== null && visitor.role !== "user",
    confirm: held,
    unconfirm: review.mayUnconfirm(actorOf(visitor), copy),
    delete: copy.state !== "releasing",
    allow: trusted,
    block: true,
  };
  return DECISIONS.filter((decision) => open[decision] && mayDecide(visitor, decision));
}

/** Whether it is beyond this visitor or, where that is an administrator, beyond its recipient. */
export function needsAdministrator({ review }: WebParts, visitor: Visitor, copy: HeldCopy): boolean {
  const actor = { ...actorOf(visitor), administrator: false };
  return copy.state === "held" && !review.mayRelease(actor, copy);
}

export async function decide(
  { review, audit }: WebParts,
  visitor: Visitor,
  decision: Decision,
  id: string,
  reach: ReleaseOptions = {},
): Promise<Result> {
  if (!mayDecide(visitor, decision)) throw new Refusal("forbidden");
  const actor = actorOf(visitor);
  const copy = await review.find(actor, id);
  if (!copy) return { status: "not-found" };
  const result = await carryOut(review, actor, decision, id, reach);
  const detail = [
    result.status !== "done" && `${result.status}:`,
    result.saved && entryText(result.saved),
    described(copy),
  ];
  const about = { ...aboutCopy(copy), status: result.status, failed: !succeeded(result) };
  if (succeeded(result) || result.reply) await audit.record(visitor, decision, detail.filter(Boolean).join(" "), about);
  for (const entry of result.replaced ?? []) await audit.record(visitor, "remove-entry", entryText(entry));
  return result;
}

async function carryOut(
  review: Review,
  actor: Actor,
  decision: Decision,
  id: string,
  reach: ReleaseOptions,
): Promise<Result> {
  switch (decision) {
    case "release":
    case "not-phishing":
      return review.release(actor, id, { ...reach, notPhishing: decision === "not-phishing" });
    case "request":
      return { status: await review.requestRelease(actor, id) };
    case "decline":
    case "confirm":
    case "unconfirm":
    case "delete":
      return { status: (await review[decision](actor, id)) ? "done" : "too-late" };
    case "allow":
    case "block":
      return review.listSender(actor, id, decision, reach);
  }
}
