// Tells each user of the mail newly held for them, once a period. A user's mark is the end of the last period
// reported, so a period that was missed while Mailweir was down is covered by the next report.
import { setImmediate as breathe } from "node:timers/promises";
import type { Config } from "../config/schema.js";
import { isLoopback } from "../net/networks.js";
import { isRoleAddress } from "../policy/ownership.js";
import { batchesOf } from "../store/batches.js";
import type { HeldCopy } from "../store/held-mail.js";
import { raiseMark, readMark } from "../store/marks.js";
import type { OwnMail } from "../store/outbox.js";
import { DAY_MS } from "../time.js";
import { heldCard } from "./letters/held-card.js";
import { signInRoute } from "./letters/route.js";
import { LETTER_WORDS } from "./letters/words.js";
import { lastPeriod, scheduleOf } from "./periods.js";
import { orPostmaster } from "./post.js";
import { type LetterWriter, letterTo, queueOnce, type Services } from "./services.js";

/** Gmail cuts off HTML past 102 KB. */
const MAX_CARDS = 50;
const MAILBOXES_AT_A_TIME = 500;

/** The mailboxes with held mail, by who reviews them. */
async function usersWithMail({
  store,
  policy,
  config,
}: Services): Promise<Map<string, { mailbox: string; newestAt: number }[]>> {
  const users = new Map<string, { mailbox: string; newestAt: number }[]>();
  for (const [index, held] of (await store.quarantine.mailboxes()).entries()) {
    for (const user of orPostmaster(config, policy.ownership.holderOf(held.mailbox).reviewers)) {
      if (!users.get(user)?.push(held)) users.set(user, [held]);
    }
    if (index % MAILBOXES_AT_A_TIME === 0) await breathe();
  }
  return users;
}

function report(copies: readonly HeldCopy[], count: number, keptMs: number): LetterWriter {
  return (reader, links) => {
    const words = LETTER_WORDS[reader.language];
    return {
      language: reader.language,
      subject: words.reportSubject(count),
      paragraphs: [words.reportIntro, ...(count > copies.length ? [words.reportMore] : [])],
      cards: copies.map((copy) => heldCard(copy, reader, links?.review(copy.id))),
      closing: links ? undefined : words.reportAsk,
      button: links && { label: words.openReview, url: links.review() },
      footer: words.reportFooter(Math.floor(keptMs / DAY_MS)),
      footerLink: links && { label: words.reportPreferences, url: links.preferences },
    };
  };
}

/** Without `web.publicUrl`, a link to a loopback or wildcard listener would lead to the reader's own computer. */
export function pagesAreOutOfReach({ web, relay }: Config): boolean {
  if (!web || web.publicUrl || !relay) return false;
  return isLoopback(web.listen.host) || ["0.0.0.0", "::"].includes(web.listen.host);
}

async function reportTo(services: Services, user: string, write: LetterWriter): Promise<OwnMail> {
  const { config, policy, links } = services;
  if (!links || pagesAreOutOfReach(config)) return letterTo(services, user, write, undefined);
  const route = await signInRoute(config, policy.ownership, user);
  if (route) {
    const routed: LetterWriter = (...given) => ({ ...write(...given), direct: route.direct });
    return { ...(await letterTo(services, user, routed, await links(user))), recipient: route.to };
  }
  // Plain links serve only those who have another way to sign in. Without `admins`, that is the postmaster.
  const getsIn = config.web?.oidc !== undefined || isRoleAddress(user);
  return letterTo(services, user, write, getsIn ? await links() : undefined);
}

export async function queueUserReports(services: Services, now: number, signal?: AbortSignal): Promise<void> {
  const { store, policy, config } = services;
  const ends = new Map<string, number | undefined>();
  for (const [user, held] of await usersWithMail(services)) {
    await breathe();
    if (signal?.aborted) return;
    const schedule = scheduleOf(policy.settingsFor(user));
    const key = JSON.stringify(schedule);
    if (!ends.has(key)) ends.set(key, lastPeriod(schedule, now)?.until);
    const until = ends.get(key);
    if (until === undefined) continue;

    const mark = `report ${user}`;
    const since = (await readMark(store.db, mark)) ?? 0;
    const mailboxes = held.filter(({ newestAt }) => newestAt >= since).map(({ mailbox }) => mailbox);
    if (until <= since || mailboxes.length === 0) continue;

    let count = 0;
    let copies: HeldCopy[] = [];
    for (const some of batchesOf(mailboxes, MAILBOXES_AT_A_TIME)) {
      // Whoever blocks a sender wants to hear no more of them.
      const news = { mailboxes: some, since, until, withoutBlocked: true };
      count += await store.quarantine.count(news);
      const { items } = await store.quarantine.list({ ...news, limit: MAX_CARDS });
      copies = [...copies, ...items].sort((a, b) => b.at - a.at).slice(0, MAX_CARDS);
    }
    if (copies.length === 0) {
      await raiseMark(store.db, mark, until, since);
      continue;
    }
    const mail = await reportTo(services, user, report(copies, count, config.retention.held));
    await queueOnce(services, { mark, value: until, ifAtMost: since }, [mail]);
  }
}
