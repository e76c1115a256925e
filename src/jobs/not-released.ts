// Tells those who wait for a held message that it will not come: their request was declined or has expired, or the
// mail server refused a release that it had first put off.
import type { HeldCopy } from "../store/held-mail.js";
import { readMark } from "../store/marks.js";
import { type OwnMail, queueOwnMail } from "../store/outbox.js";
import { everyItem } from "../store/paging.js";
import { SECOND_MS } from "../time.js";
import { heldCard } from "./letters/held-card.js";
import { LETTER_WORDS, type LetterWords } from "./letters/words.js";
import { orPostmaster } from "./post.js";
import { lettersTo, queueOnce, type Services } from "./services.js";

const REFUSALS_MARK = "refused releases";
const MAX_REFUSALS = 10_000;
/** A refusal's time is taken before it is committed. */
const COMMITTED_AFTER_MS = 10 * SECOND_MS;

function lettersOn(services: Services, copy: HeldCopy, cause: keyof LetterWords["notReleased"]): Promise<OwnMail[]> {
  const { ownership } = services.policy;
  const { reviewers } = ownership.holderOf(copy.mailbox);
  const releasedByStaff = cause === "refused" && !reviewers.includes(copy.changedBy ?? "");
  const readers = new Set([...reviewers, ...(releasedByStaff ? ownership.admins : [])]);
  return lettersTo(services, orPostmaster(services.config, [...readers]), (reader, links) => {
    const { subject, text } = LETTER_WORDS[reader.language].notReleased[cause];
    const url = cause === "refused" ? links?.review(copy.id) : undefined;
    return { language: reader.language, subject, paragraphs: [text], cards: [heldCard(copy, reader, url)] };
  });
}

/** Without `by`, its time has run out. False if no request is open. */
export async function declineRequest(services: Services, copy: HeldCopy, by?: string): Promise<boolean> {
  if (copy.requestedAt === null) return false;
  const mails = await lettersOn(services, copy, by === undefined ? "expired" : "declined");
  return services.store.quarantine.decline(copy.id, by, async (db) => {
    for (const mail of mails) await queueOwnMail(db, mail);
  });
}

/** For the copies that retention is about to delete. */
export async function expireRequests(services: Services, before: number): Promise<void> {
  const old = everyItem((page) => services.store.quarantine.list({ ...page, releaseRequested: true, until: before }));
  for await (const copy of old) if (copy.changedAt < before) await declineRequest(services, copy);
}

export async function reportRefusedReleases(services: Services, now: number): Promise<void> {
  const { db, outbox, quarantine } = services.store;
  const [told, until] = [(await readMark(db, REFUSALS_MARK)) ?? 0, now - COMMITTED_AFTER_MS];
  const failed = (await outbox.list("failed", told + 1, MAX_REFUSALS)).filter(({ due_at }) => due_at <= until);
  if (failed.length === 0) return;
  const mails: OwnMail[] = [];
  // Whoever released a copy saw the answer to its first attempt.
  for (const id of new Set(failed.flatMap(({ held_id, attempts }) => (attempts > 1 && held_id) || []))) {
    const copy = await quarantine.get(id);
    if (copy?.state === "held") mails.push(...(await lettersOn(services, copy, "refused")));
  }
  await queueOnce(services, { mark: REFUSALS_MARK, value: until, ifAtMost: told }, mails);
}
