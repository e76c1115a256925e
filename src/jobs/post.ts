// Sends what is in the outbox, and puts Mailweir's own letters there. An item goes to its envelope recipient only,
// whatever its headers say, and is retried for five days.
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import MailComposer from "nodemailer/lib/mail-composer";
import type { Config } from "../config/schema.js";
import type { Deliver } from "../delivery/deliver.js";
import { asMailError, type MailError } from "../delivery/mail-error.js";
import type { Rewriter } from "../edit/editor.js";
import type { Policy } from "../live-policy/live-policy.js";
import { domainOf } from "../mail/address.js";
import type { DsnOf } from "../mail/dsn.js";
import type { Envelope } from "../mail/envelope.js";
import { newId, timeOf } from "../store/ids.js";
import { type Ending, LEASE_MS, type OutboxItem, type OwnMail, queueOwnMail } from "../store/outbox.js";
import type { Store } from "../store/store.js";
import { fromJson } from "../store/tables.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../time.js";
import { type Letter, letterHtml, letterText } from "./letters/letter.js";
import { portOfLetter, routeHeaders } from "./letters/route.js";
import { sendStored } from "./stored-copy.js";

/** As long as Postfix keeps trying. */
const GIVE_UP_AFTER_MS = 5 * DAY_MS;
const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = HOUR_MS;
const ITEMS_AT_A_TIME = 100;
/** So many deferrals in a row mean that the next hop is down; the rest waits for the next run. */
const MAX_DEFERRALS = 5;
/** Own copies that the gateway sends at once. Each has its message in memory. */
const MAX_SENDERS = 3;
/** Sees out a restart of PostgreSQL, or a moment with a full disk. */
const KEEP_NOTING_MS = 30 * SECOND_MS;
/** Several renewals in a row may fail before another attempt can take the items. */
const RENEW_EVERY_MS = LEASE_MS / 6;
const SEND_AT_CLOSE_MS = 5 * SECOND_MS;

/** The part of pino that is used here. */
export type Logger = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

export interface PostParts {
  readonly config: Config;
  readonly store: Store;
  readonly policy: Policy;
  readonly deliver: Deliver;
  readonly rewriter: Rewriter;
  readonly logger: Logger;
}

const postmasterOf = ({ domains, hostname }: Config): string => `postmaster@${domains[0] ?? hostname}`;

/** What waits for a person must reach one even where nobody is named, and every site has this address (RFC 5321 4.5.1). */
export const orPostmaster = (config: Config, people: readonly string[]): readonly string[] =>
  people.length > 0 ? people : [postmasterOf(config)];

export class Post {
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #senders = 0;
  #moreIsDue = false;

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
        ...routeHeaders(letter),
      },
    });
    // The null sender, as a bounce too would carry the link to someone else.
    return { sender: "", recipient: to, messageId, raw: await composer.compile().build() };
  }

  /** Makes an attempt in the background. */
  hasten(batch: string): void {
    this.#inBackground(this.attempt(batch));
  }

  /** Sends own copies in the background, once their client has its answer. What this leaves, the outbox job finds. */
  sendAccepted(items: readonly string[]): void {
    // The answer is written first: if we die before it, the client's retry must still find these.
    const noted = breathe().then(() => this.parts.store.outbox.accepted(items, Date.now()));
    this.#inBackground(noted.then(() => this.#keepSending()));
  }

  /** Resolves once the attempts in the background have ended. */
  async idle(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  /** As `idle`, but a long queue is left to the next start, or to another node. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#closing.abort(), SEND_AT_CLOSE_MS);
    await this.idle();
    clearTimeout(timer);
  }

  /** Stops between two attempts once `signal` is aborted. */
  async sendDue(now: number, signal?: AbortSignal): Promise<void> {
    let deferrals = 0;
    for (;;) {
      const due = await this.parts.store.outbox.due(now, ITEMS_AT_A_TIME);
      if (due.length === 0) return;
      for (const batch of due) {
        if (signal?.aborted || deferrals >= MAX_DEFERRALS) return;
        const ending = await this.attempt(batch, Math.max(now, Date.now()), now);
        if (ending) deferrals = ending.state === "queued" ? deferrals + 1 : 0;
      }
    }
  }

  /** Gives how it ended for one of the batch; undefined if all have gone out, or another attempt has them. */
  async attempt(batch: string, now: number = Date.now(), dueBy?: number): Promise<Ending | undefined> {
    const items = await this.parts.store.outbox.lease(batch, now, dueBy);
    const [first] = items;
    if (!first) return undefined;
    const endings = await this.#keepingLease(items, now, async () => {
      const ended = await this.#transmit(first, items, now);
      await this.#note(ended, now);
      return ended;
    });
    const what = first.copy ? "copy" : first.held_id ? "release" : "letter";
    for (const [{ id, held_id, log_id, recipient }, { state, reply }] of endings) {
      const fields = { id, held: held_id ?? undefined, logId: log_id ?? undefined, recipient, reply };
      if (state === "sent") this.parts.logger.info(fields, `${what} sent`);
      else this.parts.logger.warn(fields, state === "failed" ? `${what} failed` : `${what} deferred`);
    }
    return endings.get(first);
  }

  async #keepingLease<T>(items: readonly OutboxItem[], since: number, work: () => Promise<T>): Promise<T> {
    const { outbox } = this.parts.store;
    const renew = (): void => this.#inBackground(outbox.renew(items, Math.max(since, Date.now())));
    const timer = setInterval(renew, RENEW_EVERY_MS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  #inBackground(work: Promise<unknown>): void {
    const watched = work
      .catch((err: unknown) => this.parts.logger.error({ err }, "the outbox could not be worked on"))
      .finally(() => this.#underWay.delete(watched));
    this.#underWay.add(watched);
  }

  async #keepSending(): Promise<void> {
    this.#moreIsDue = true;
    if (this.#senders >= MAX_SENDERS) return;
    this.#senders++;
    try {
      while (this.#moreIsDue) {
        this.#moreIsDue = false;
        await this.sendDue(Date.now(), this.#closing.signal);
      }
    } finally {
      this.#senders--;
    }
  }

  async #transmit(first: OutboxItem, items: readonly OutboxItem[], now: number): Promise<Map<OutboxItem, Ending>> {
    const { deliver, logger } = this.parts;
    const refusals = new Map<string, MailError>();
    const dsn = new Map(items.map(({ recipient, copy }) => [recipient, copy ? fromJson(copy).dsn : undefined]));
    const dsnOf: DsnOf = (recipient) => dsn.get(recipient);
    const send = (raw: Buffer, original?: Envelope): Promise<string> => {
      refusals.clear();
      const recipients = items.map(({ recipient }) => recipient);
      const envelope = { ...(original ?? { sender: first.sender, port: portOfLetter(raw) }), recipients, dsnOf };
      return deliver(envelope, raw, (recipient, error) => refusals.set(recipient, error));
    };
    const result = await (first.raw ? send(first.raw) : sendStored(first, this.parts, send)).catch(asMailError);
    if (typeof result !== "string" && result.cause) logger.warn({ err: result.cause, id: first.id }, "sending failed");
    return new Map(items.map((item) => [item, endingOf(item, refusals.get(item.recipient) ?? result, now)]));
  }

  /** A delivery that is not noted is made again, so a store that is away is waited for. */
  async #note(endings: ReadonlyMap<OutboxItem, Ending>, now: number): Promise<void> {
    for (const deadline = performance.now() + KEEP_NOTING_MS; ; await sleep(SECOND_MS)) {
      try {
        return await this.parts.store.outbox.settle(endings, Math.max(now, Date.now()));
      } catch (error) {
        if (performance.now() > deadline) throw error;
      }
    }
  }
}

function endingOf({ id, attempts }: OutboxItem, result: string | MailError, now: number): Ending {
  if (typeof result === "string") return { state: "sent", reply: result };
  const { temporary, reply } = result;
  if (!temporary || now - timeOf(id) > GIVE_UP_AFTER_MS) return { state: "failed", reply };
  return { state: "queued", reply, retryAt: now + Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), LONGEST_RETRY_MS) };
}
