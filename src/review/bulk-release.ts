// Releases everything that a filter finds, as after a rule that held legitimate mail for an afternoon.
import type { HeldCopy, HeldMail, HeldQuery } from "../store/held-mail.js";
import { everyItem } from "../store/paging.js";
import type { Actor, Release, ReleaseOptions, Review } from "./review.js";

export type HeldFilter = Omit<HeldQuery, "cursor" | "limit">;

/** Newest first, in constant memory. Mail held after the call began is not among it. */
export function everyCopy(quarantine: HeldMail, filter: HeldFilter): AsyncGenerator<HeldCopy> {
  return everyItem((page) => quarantine.list({ ...filter, ...page }));
}

/** Stopping a campaign confirms its copies as phishing, and whoever asks for retracted mail wants that undone too. */
export async function* everyReleasable(quarantine: HeldMail, filter: HeldFilter): AsyncGenerator<HeldCopy> {
  yield* everyCopy(quarantine, filter);
  if (filter.reason === "retracted") yield* everyCopy(quarantine, { ...filter, state: "confirmed" });
}

/** Stops at a loop, as each further release would only be held again. */
export async function* releaseAll(
  review: Review,
  actor: Actor,
  copies: AsyncIterable<HeldCopy>,
  options?: ReleaseOptions,
): AsyncGenerator<{ copy: HeldCopy; release: Release }> {
  for await (const copy of copies) {
    const release = await review.release(actor, copy.id, options);
    yield { copy, release };
    if (release.status === "looped") return;
  }
}
