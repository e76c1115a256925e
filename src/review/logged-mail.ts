// An administrator's decisions on a message in the log, whatever became of it. They hold for the whole site.
import type { Services } from "../jobs/services.js";
import { replayed } from "../live-policy/preview.js";
import type { JudgedMail } from "../policy/obstacles.js";
import { SITE } from "../policy/settings.js";
import { isLike } from "../policy/similar-mail.js";
import type { LogEntry } from "../store/log.js";
import type { Label } from "../store/tables.js";
import { Review } from "./review.js";
import { type Author, type Listing, listSender, rememberSender } from "./senders.js";

const authorOf = (name: string): Author => ({ name, authority: "administrator", scope: SITE });

async function judgedMailOf({ store }: Services, entry: LogEntry): Promise<JudgedMail> {
  const assessment = (await store.trial.assessmentOf(entry.id)) ?? replayed(entry, entry.risk ?? 0).scan.assessment;
  return { ...entry, assessment };
}

export async function blockSender(services: Services, by: string, entry: LogEntry): Promise<Listing> {
  return listSender(services.policy, await judgedMailOf(services, entry), "block", authorOf(by));
}

/**
 * "phishing" also confirms the copies that are held. "legitimate" teaches what a release as not phishing does, and
 * `remembered` says if it could. Taking a label back undoes either. Undefined if the entry had that label.
 */
export async function labelEntry(
  services: Services,
  by: string,
  entry: LogEntry,
  label: Label | null,
): Promise<{ remembered?: boolean } | undefined> {
  const { store, policy } = services;
  if (!(await store.log.label(entry.id, label))) return undefined;
  const [review, actor] = [new Review(services), { name: by, administrator: true }];
  for (const { heldId, now } of entry.outcomes) {
    if (!heldId || !now) continue;
    if (label === "phishing") await review.confirm(actor, heldId);
    else if (entry.label === "phishing") await review.unconfirm(actor, heldId);
  }

  const mail = await judgedMailOf(services, entry);
  if (label === "legitimate") {
    const { enforced, rule = "threshold" } = entry.outcomes.find(({ verdict }) => verdict !== "clean") ?? {};
    return { remembered: await rememberSender(policy, { ...mail, rule: enforced?.rule ?? rule }, authorOf(by)) };
  }
  if (label === "phishing" || entry.label === "legitimate") {
    const taught = policy.releasedSenders.filter(
      (each) => each.sender === mail.from.address && isLike(mail.assessment, each),
    );
    await store.settings.remove(
      "released_senders",
      taught.map(({ id }) => id),
    );
    await policy.refreshStored();
  }
  return {};
}
