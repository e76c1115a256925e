// Tells the administrators when the share of held mail jumps, and when mail that we sent comes back to the filter.
import { readMark } from "../store/marks.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.js";
import { LETTER_WORDS } from "./letters/words.js";
import { type LetterWriter, lettersTo, queueOnce, type Services } from "./services.js";
import { heldShare } from "./summary.js";

const USUAL_OVER_MS = 7 * DAY_MS;
/** A jump is at least this many messages, this many times the usual share, and this much above it. */
const JUMP = { messages: 10, factor: 3, margin: 0.05 };
/** With fewer messages in the week before, `ASSUMED_SHARE` is taken as usual. */
const MIN_USUAL_MESSAGES = 100;
const ASSUMED_SHARE = 0.1;
const JUMP_QUIET_MS = 6 * HOUR_MS;
const LOOP_QUIET_MS = DAY_MS;
const LOOP_WITHIN_MS = 15 * MINUTE_MS;
const LOOP_ITEMS_CHECKED = 100;

export async function alert(
  services: Services,
  mark: string,
  quietMs: number,
  now: number,
  write: LetterWriter,
): Promise<boolean> {
  const ifAtMost = now - quietMs;
  if (((await readMark(services.store.db, mark)) ?? 0) > ifAtMost) return false;
  return queueOnce(
    services,
    { mark, value: now, ifAtMost },
    await lettersTo(services, services.policy.ownership.admins, write),
  );
}

export async function alertOnJump(services: Services, now: number): Promise<void> {
  const { store, config, logger } = services;
  if (!config.reports.alerts) return;
  const since = now - (now % HOUR_MS) - HOUR_MS;
  const { all, held } = await heldShare(store.counts, { since, until: now + 1 });
  if (held < JUMP.messages) return;
  const before = await heldShare(store.counts, { since: since - USUAL_OVER_MS, until: since });
  const usual = before.all >= MIN_USUAL_MESSAGES ? before.held / before.all : undefined;
  const expected = usual ?? ASSUMED_SHARE;
  // Three times a usual share of 40% could never be reached.
  const limit = Math.min(Math.max(expected * JUMP.factor, expected + JUMP.margin), (1 + expected) / 2);
  if (held / all <= limit) return;

  const sent = await alert(services, "alert jump", JUMP_QUIET_MS, now, ({ language }, links) => {
    const words = LETTER_WORDS[language];
    const percent = (share: number): string =>
      share.toLocaleString(language, { style: "percent", maximumFractionDigits: 1 });
    const intro = words.alertIntro(held.toLocaleString(language), all.toLocaleString(language), percent(held / all));
    return {
      language,
      subject: words.alertSubject,
      paragraphs: [usual === undefined ? intro : `${intro} ${words.alertUsual(percent(usual))}`, words.alertAdvice],
      button: links && { label: words.openReview, url: links.review() },
    };
  });
  if (sent) logger.warn({ held, all, usual }, "the share of held mail has jumped");
}

export async function alertOnLoop(services: Services, now: number): Promise<void> {
  const { store, logger } = services;
  const sent = await store.outbox.list("sent", now - LOOP_WITHIN_MS, LOOP_ITEMS_CHECKED);
  const looped = await store.quarantine.cameBack(sent.flatMap(({ held_id }) => held_id ?? []));
  for (const { id, message_id, recipient } of sent) {
    if (message_id && (await store.log.has(message_id, recipient, now - DAY_MS))) looped.push(id);
  }
  if (looped.length === 0) return;
  const told = await alert(services, "alert loop", LOOP_QUIET_MS, now, ({ language }) => {
    const { loopSubject, loopIntro, loopAdvice } = LETTER_WORDS[language];
    return { language, subject: loopSubject, paragraphs: [loopIntro, loopAdvice] };
  });
  if (told) logger.error({ looped }, `${LETTER_WORDS.en.loopIntro} ${LETTER_WORDS.en.loopAdvice}`);
}
