// Sends what is in the outbox, and puts Mailweir's own letters there. An item goes to one envelope recipient,
// whatever its headers say, and is retried for five days.
import MailComposer from "nodemailer/lib/mail-composer";
import type { Config } from "../config/schema.js";
import type { Deliver } from "../delivery/deliver.js";
import { asMailError } from "../delivery/mail-error.js";
import type { Policy } from "../live-policy/live-policy.js";
import { domainOf } from "../mail/address.js";
import { newId, timeOf } from "../store/ids.js";
import { type Ending, type OutboxItem, type OwnMail, queueOwnMail } from "../store/outbox.js";
import type { Store } from "../store/store.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.js";
import { type Letter, letterHtml, letterText } from "./letters/letter.js";
import { releasedCopy } from "./released-copy.js";

/** As long as Postfix keeps trying. */
const GIVE_UP_AFTER_MS = 5 * DAY_MS;
const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = HOUR_MS;

/** The part of pino that is used here. */
export type Logger = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

export interface PostParts {
  readonly config: Config;
  readonly store: Store;
  readonly policy: Policy;
  readonly deliver: Deliver;
  readonly logger: Logger;
}

const postmasterOf = ({ domains, hostname }: Config): string => `postmaster@${domains[0] ?? hostname}`;

/** What waits for a person must reach one even where nobody is named, and every site has this address (RFC 5321 4.5.1). */
export const orPostmaster = (config: Config, people: readonly string[]): readonly string[] =>
  people.length > 0 ? people : [postmasterOf(config)];

export class Post {
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(private readonly parts: PostParts) {}

  /** Queues a letter and returns; it is sent at once in the background, so the caller's timing tells nothing of that. */
  async send(to: string, letter: Letter): Promise<void> {
    this.hasten(await queueOwnMail(this.parts.store.db, await this.compose(to, letter)));
  }

  async compose(to: string, letter: Letter): Promise<OwnMail> {
    const { config } = this.parts;
    const from = config.reports.from ?? postmasterOf(config);
    const messageId = `<mailweir.${newId()}@${domainOf(from)}>`;
    const composer = new MailComposer({
      from: { name: "Mailweir", address: from },
      to: { name: "", address: to },
      subject: letter.subject,
      messageId,
      text: letterText(letter),
      html: letterHtml(letter),
      newline: "windows",
      // RFC 3834: an out-of-office reply would quote the sign-in link.
      headers: {
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "Content-Language": letter.language,
      },
    });
    // The null sender, as a bounce too would carry the link to someone else.
    return { sender: "", recipient: to, messageId, raw: await composer.compile().build() };
  }

  /** Makes an attempt in the background. */
  hasten(id: string): void {
    const attempt = this.attempt(id)
      .catch((err: unknown) => this.parts.logger.error({ err, id }, "the outbox could not be worked on"))
      .finally(() => this.#underWay.delete(attempt));
    this.#underWay.add(attempt);
  }

  /** Resolves once the attempts in the background have ended. */
  async idle(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  /** Undefined if the item has gone out, or another attempt has it. */
  async attempt(id: string, now: number = Date.now()): Promise<Ending | undefined> {
    const { store, logger } = this.parts;
    const item = await store.outbox.lease(id, now);
    if (!item) return undefined;
    const ending = await this.#transmit(item, now);
    await store.outbox.settle(item, ending, Math.max(now, Date.now()));
    const fields = { id, held: item.held_id ?? undefined, recipient: item.recipient, reply: ending.reply };
    const what = item.held_id === null ? "letter" : "release";
    if (ending.state === "sent") logger.info(fields, `${what} sent`);
    else logger.warn(fields, ending.state === "failed" ? `${what} failed` : `${what} deferred`);
    return ending;
  }

  async #transmit(item: OutboxItem, now: number): Promise<Ending> {
    const { deliver, logger } = this.parts;
    try {
      const raw = item.held_id === null ? item.raw : await releasedCopy(item.held_id, this.parts);
      if (!raw) return { state: "failed", reply: "The message is no longer in the store" };
      return { state: "sent", reply: await deliver({ sender: item.sender, recipients: [item.recipient] }, raw) };
    } catch (error) {
      const { temporary, reply, cause } = asMailError(error);
      if (cause) logger.warn({ err: cause, id: item.id }, "sending failed");
      if (!temporary || now - timeOf(item.id) > GIVE_UP_AFTER_MS) return { state: "failed", reply };
      const wait = Math.min(FIRST_RETRY_MS * 2 ** (item.attempts - 1), LONGEST_RETRY_MS);
      return { state: "queued", reply, retryAt: now + wait };
    }
  }
}
