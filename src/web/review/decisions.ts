// Carries out a visitor's decision on a held copy, for the pages and the API alike, and records it in the audit log.
// Whose copy it is, and who may release it, is checked by the operations themselves.
import { type Actor, described, type Release, type ReleaseOptions, type Review } from "../../review/review.js";
import type { HeldCopy } from "../../store/held-mail.js";
import type { Visitor } from "../access/visitor.js";
import type { WebParts } from "../site.js";

export const DECISIONS = ["release", "not-phishing", "request", "confirm", "delete", "allow", "block"] as const;
export type Decision = (typeof DECISIONS)[number];

export interface Result extends Omit<Release, "status"> {
  readonly status:
    | Release["status"]
    | Awaited<ReturnType<Review["listSender"] | Review["requestRelease"]>>
    | "done"
    | "too-late";
}

const SUCCESSES: readonly Result["status"][] = [
  "done",
  "delivered",
  "queued",
  "requested",
  "listed",
  "unauthenticated",
];
export const succeeded = ({ status }: Result): boolean => SUCCESSES.includes(status);

export const actorOf = ({ holder, role }: Visitor): Actor => ({ name: holder, administrator: role === "admin" });

/** The decisions that this visitor can take on this copy now. */
export function openDecisions({ review }: WebParts, visitor: Visitor, copy: HeldCopy): Decision[] {
  const trusted = review.mayRelease(actorOf(visitor), copy);
  const held = copy.state === "held";
  const releasable = trusted && (held || copy.state === "confirmed");
  const open: Record<Decision, boolean> = {
    release: releasable,
    "not-phishing": releasable,
    request: held && !trusted && copy.requestedAt === null,
    confirm: held,
    delete: copy.state !== "releasing",
    allow: trusted,
    block: true,
  };
  return DECISIONS.filter((decision) => open[decision]);
}

export async function decide(
  { review, audit }: WebParts,
  visitor: Visitor,
  decision: Decision,
  id: string,
  reach: ReleaseOptions = {},
): Promise<Result> {
  const actor = actorOf(visitor);
  const copy = await review.find(actor, id);
  if (!copy) return { status: "not-found" };
  const result = await carryOut(review, actor, decision, id, reach);
  if (succeeded(result) || result.reply)
    await audit.record(
      visitor,
      decision,
      result.status === "done" ? described(copy) : `${result.status}: ${described(copy)}`,
    );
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
    case "confirm":
    case "delete":
      return { status: (await review[decision](actor, id)) ? "done" : "too-late" };
    case "allow":
    case "block":
      return { status: await review.listSender(actor, id, decision, reach) };
  }
}
