// What people do with held mail, written once for the CLI, the pages and the API. Each operation checks its actor:
// to a user, someone else's copy does not exist.

import { heldCard } from "../jobs/letters/held-card.js";
import { LETTER_WORDS } from "../jobs/letters/words.js";
import { declineRequest } from "../jobs/not-released.js";
import { orPostmaster } from "../jobs/post.js";
import { lettersTo, type Services } from "../jobs/services.js";
import { type ListedLink, withListedLinks } from "../policy/blocks.js";
import { isDoubtful } from "../policy/decide.js";
import { isInexcusable } from "../policy/inexcusable.js";
import { SITE } from "../policy/settings.js";
import type { HeldCopy, HeldMessage } from "../store/held-mail.js";
import { queueOwnMail } from "../store/outbox.js";
import { type Author, type Listing, listSender, rememberSender } from "./senders.js";

export interface Actor {
  /** A user's address as `userOf` gives it; for an administrator, any name that says who. */
  readonly name: string;
  readonly administrator: boolean;
  /** Sees everyone's mail without being an administrator. The caller checks which decisions are theirs to take. */
  readonly staff?: boolean;
}

interface Reach {
  /** An administrator's feedback or list entry holds for everyone unless this is set. A user's is always their own. */
  readonly recipientOnly?: boolean | undefined;
}

export interface ReleaseOptions extends Reach {
  /** Labels the message as legitimate, and lets similar mail of its sender through if that is authenticated. */
  readonly notPhishing?: boolean | undefined;
}

export interface Release {
  /**
   * "queued": the next hop deferred it, and it will be retried. "refused": it is back in the quarantine.
   * "looped": it was sent, passed the filter again and was held anew.
   */
  readonly status:
    | "delivered"
    | "queued"
    | "refused"
    | "looped"
    | "already-released"
    | "needs-administrator"
    | "not-found";
  readonly reply?: string;
  /** Whether similar mail will now be let through. */
  readonly remembered?: boolean;
}

/** A catch-all gets mail for any number of made-up addresses, and a query can name only so many. */
const MAX_CAUGHT_MAILBOXES = 20_000;

/** Names a copy in the audit log, which outlives it. */
export const described = ({ id, recipient, from, subject }: HeldCopy): string =>
  `${id} to ${recipient} from ${from.address}: ${subject}`;

const seesAll = ({ administrator, staff = false }: Actor): boolean => administrator || staff;

export class Review {
  /** The command line gives no `listedAmong`: it has no scanners, and its user may release anything. */
  constructor(
    private readonly services: Services,
    private readonly listedAmong?: (urls: readonly string[]) => Promise<ListedLink[]>,
  ) {}

  /** The mailboxes that a user may see, for `quarantine.list`; undefined, which is all, for an administrator. */
  async mailboxesOf(actor: Actor): Promise<string[] | undefined> {
    if (seesAll(actor)) return undefined;
    const { ownership } = this.services.policy;
    const spelledOut = ownership.addressesOf(actor.name).filter((mailbox) => ownership.reviews(actor.name, mailbox));
    if (!ownership.hasPatterns) return spelledOut;
    const held = (await this.services.store.quarantine.mailboxes()).filter(({ mailbox }) =>
      ownership.reviews(actor.name, mailbox),
    );
    const newest = held.sort((a, b) => b.newestAt - a.newestAt).slice(0, MAX_CAUGHT_MAILBOXES);
    return [...new Set([...spelledOut, ...newest.map(({ mailbox }) => mailbox)])];
  }

  /** With the links marked that are blocked by now. */
  async find(actor: Actor, id: string): Promise<HeldMessage | undefined> {
    const { store, policy } = this.services;
    const copy = await store.quarantine.get(id);
    if (!copy || !(seesAll(actor) || policy.ownership.reviews(actor.name, copy.mailbox))) return undefined;
    const listed = await this.listedAmong?.([...new Set(copy.assessment.links.map(({ target }) => target))]);
    const assessment = policy.withBlockedLinks(withListedLinks(copy.assessment, listed ?? []), copy.recipient);
    return { ...copy, assessment, reasons: assessment.reasons };
  }

  /** Otherwise the actor can only ask. A row of a list has only its three reasons, so the whole message may say no. */
  mayRelease(actor: Actor, copy: HeldCopy | HeldMessage): boolean {
    if (actor.administrator) return true;
    const { policy } = this.services;
    const judged = "assessment" in copy ? copy.assessment : { ...copy, contributions: copy.reasons, links: [] };
    const isTheirs = actor.staff
      ? !judged.contributions.some(isInexcusable)
      : isDoubtful(judged, policy.settingsFor(copy.recipient));
    if (copy.state === "confirmed" || !isTheirs) return false;
    const arrival = { envelope: { sender: copy.sender, recipients: [copy.recipient] }, ...copy };
    return !policy.isBlockedByAdministrator(arrival, judged.links, copy.recipient);
  }

  /** Waits for the next hop's answer. For a copy that was deferred, it tries again at once. */
  async release(actor: Actor, id: string, options: ReleaseOptions = {}): Promise<Release> {
    const { store, post, policy } = this.services;
    const copy = await this.find(actor, id);
    if (!copy) return { status: "not-found" };
    if (copy.state === "released") return { status: "already-released" };
    if (!this.mayRelease(actor, copy)) return { status: "needs-administrator" };

    const started = await store.quarantine.startRelease(copy.id, actor.name, options.notPhishing ? "legitimate" : null);
    const remembered =
      Boolean(started && options.notPhishing) &&
      (await rememberSender(policy, copy, this.#author(actor, copy, options)));
    const item = started ?? (await store.outbox.ofRelease(copy.id));
    const ending = item === undefined ? undefined : await post.attempt(item);
    if (!ending) {
      if (started) return { status: "queued", remembered };
      return { status: (await store.quarantine.get(copy.id)) ? "already-released" : "not-found" };
    }
    const looped = ending.state === "sent" && (await store.quarantine.cameBack([copy.id])).length > 0;
    const status = ({ sent: "delivered", queued: "queued", failed: "refused" } as const)[ending.state];
    return { status: looped ? "looped" : status, reply: ending.reply, remembered };
  }

  /** Mails the administrators at once, and only the first time. */
  async requestRelease(actor: Actor, id: string): Promise<"requested" | "already-requested" | "not-found"> {
    const { store, post, config, policy } = this.services;
    const copy = await this.find(actor, id);
    if (copy?.state !== "held") return "not-found";
    if (copy.requestedAt !== null || copy.declined) return "already-requested";

    const mails = await lettersTo(this.services, orPostmaster(config, policy.ownership.admins), (reader, links) => {
      const words = LETTER_WORDS[reader.language];
      return {
        language: reader.language,
        subject: words.requestSubject(actor.name),
        paragraphs: [words.requestIntro],
        cards: [heldCard(copy, reader, undefined)],
        button: links && { label: words.review, url: links.review(copy.id) },
        footer: words.requestCommand(copy.id),
      };
    });
    const queued: string[] = [];
    const first = await store.quarantine.requestRelease(copy.id, async (db) => {
      for (const mail of mails) queued.push(await queueOwnMail(db, mail));
    });
    for (const item of queued) post.hasten(item);
    return first ? "requested" : "already-requested";
  }

  /** False if there is no such copy, or it is on its way out. */
  async delete(actor: Actor, id: string): Promise<boolean> {
    const copy = await this.find(actor, id);
    await this.#decline(actor, copy);
    const { store } = this.services;
    const isDeleted = copy !== undefined && (await store.quarantine.delete(copy.id));
    if (isDeleted) await store.dropRemains();
    return isDeleted;
  }

  /** Labels a held copy as phishing and takes it off the list. It is kept for `export` until it expires. */
  async confirm(actor: Actor, id: string): Promise<boolean> {
    const copy = await this.find(actor, id);
    await this.#decline(actor, copy);
    return copy !== undefined && this.services.store.quarantine.confirm(copy.id, actor.name);
  }

  /** A user can take back only their own word. */
  mayUnconfirm(actor: Actor, { state, changedBy }: HeldCopy): boolean {
    return state === "confirmed" && (actor.administrator || changedBy === actor.name);
  }

  async unconfirm(actor: Actor, id: string): Promise<boolean> {
    const copy = await this.find(actor, id);
    if (!copy || !this.mayUnconfirm(actor, copy)) return false;
    return this.services.store.quarantine.unconfirm(copy.id, actor.name);
  }

  /** Mails those who review the copy, which stays held. False if no request is open. */
  async decline(actor: Actor, id: string): Promise<boolean> {
    return this.#decline(actor, await this.find(actor, id));
  }

  async #decline(actor: Actor, copy: HeldCopy | undefined): Promise<boolean> {
    return copy !== undefined && seesAll(actor) && declineRequest(this.services, copy, actor.name);
  }

  /** Lists the copy's sender, in place of what the same authority has stored to the contrary for its recipient. */
  async listSender(actor: Actor, id: string, list: "allow" | "block", reach: Reach = {}): Promise<Listing> {
    const copy = await this.find(actor, id);
    if (!copy) return { status: "not-found" };
    if (list === "allow" && !this.mayRelease(actor, copy)) return { status: "needs-administrator" };
    return listSender(this.services.policy, copy, list, this.#author(actor, copy, reach));
  }

  #author(actor: Actor, { mailbox }: HeldCopy, { recipientOnly }: Reach): Author {
    const own = this.services.policy.ownership.holderOf(mailbox).owner ?? mailbox;
    const scope = actor.administrator && !recipientOnly ? SITE : own;
    return { name: actor.name, scope, authority: actor.administrator ? "administrator" : "user" };
  }
}
