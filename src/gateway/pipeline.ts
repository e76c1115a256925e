// The way of a message, for both fronts: look up, scan, decide, and see that each recipient gets what was decided.
// What is stored of it is withdrawn if the front does not accept it, and the outbox sends its copies if it does.

import type { Logger } from "pino";
import type { Authenticated, Authenticator } from "../auth/authenticator.js";
import { asMailError, MailError } from "../delivery/mail-error.js";
import type { ScanContext } from "../detect/context.js";
import type { History, JudgedScan } from "../history/history.js";
import type { Services } from "../jobs/services.js";
import type { DsnOf } from "../mail/dsn.js";
import type { Envelope } from "../mail/envelope.js";
import type { Outcome } from "../policy/outcome.js";
import type { Scanner } from "../scan/scanner.js";
import { newId } from "../store/ids.js";
import type { Entry, Front, Journal } from "./journal.js";
import { sendOutgoing } from "./outgoing.js";
import type { Provenance } from "./provenance.js";
import { takeReport } from "./reports.js";
import { type Copying, type HandOver, type Judged, sendOn } from "./send-on.js";

export type { HandOver, Passage } from "./send-on.js";

export interface Arrival {
  readonly front: Front;
  readonly envelope: Envelope;
  readonly raw: Buffer;
  /** Our Received line, for stored copies. */
  readonly trace: () => string;
  readonly dsnOf?: DsnOf;
  /**
   * One of the site's servers has accepted the message already, so a refusal would become a bounce.
   * If the envelope has no client, that server's Received line is believed.
   */
  readonly queued?: boolean;
}

export interface PipelineParts extends Copying {
  readonly scanner: Pick<Scanner, "scan">;
  readonly authenticator: Authenticator | undefined;
  readonly provenance: Provenance;
  readonly services: Services;
  readonly history: History;
  readonly journal: Journal;
  readonly logger: Logger;
  /** What is the same for every message. */
  readonly context: Pick<ScanContext, "ownDomains" | "clickPageUrl">;
}

type Progress = { -readonly [K in keyof Entry]: Entry[K] } & { id: string; scan?: JudgedScan | undefined };

export class Pipeline {
  readonly #underWay = new Map<Arrival, Promise<string>>();

  constructor(private readonly parts: PipelineParts) {}

  isOutgoing(envelope: Omit<Envelope, "recipients">): boolean {
    return this.parts.provenance.isOutgoing(envelope);
  }

  /** Gives what `handOver` gave, and rejects only with a MailError. Either way the message is logged and counted. */
  process(arrival: Arrival, handOver: HandOver): Promise<string> {
    const result = this.#process(arrival, handOver);
    this.#underWay.set(arrival, result);
    return result;
  }

  /** Resolves when the messages now under way are through, including those whose client has left. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay.values());
  }

  async #process(arrival: Arrival, handOver: HandOver): Promise<string> {
    const started = performance.now();
    const { front, envelope, raw } = arrival;
    const progress: Progress = { id: newId(), front, envelope, raw, size: raw.length };
    try {
      if (this.parts.config.reportAddress && (await this.#isOnlyReport(arrival, progress)))
        return await handOver({ recipients: [], edits: [] });
      if (this.isOutgoing(envelope)) progress.outgoing = true;
      progress.reply = progress.outgoing
        ? await sendOutgoing(arrival, handOver, progress, { ...this.parts, scan: this.#scan.bind(this) })
        : await sendOn(await this.#judge(arrival, progress), handOver, progress, this.parts);
      if (progress.hold?.queued.length) this.parts.services.post.sendAccepted(progress.hold.queued);
      this.#learn(progress);
      return progress.reply;
    } catch (cause) {
      progress.error = asMailError(cause);
      await this.#withdraw(progress);
      throw progress.error;
    } finally {
      this.#underWay.delete(arrival);
      progress.ms = performance.now() - started;
      this.parts.journal.message(progress);
    }
  }

  async #isOnlyReport({ envelope, raw, queued }: Arrival, progress: Progress): Promise<boolean> {
    const { provenance, policy } = this.parts;
    const origin = queued && !envelope.client ? provenance.behindRelays(envelope, raw) : envelope;
    if (!(await takeReport(origin, raw, this.parts))) return false;
    progress.reply = "Taken as a report of phishing";
    progress.outcomes = envelope.recipients.map((recipient) => {
      return {
        recipient,
        mailbox: policy.ownership.mailboxOf(recipient),
        verdict: "clean",
        action: "deliver",
        rule: "report",
      };
    });
    return true;
  }

  async #judge(arrival: Arrival, progress: Progress): Promise<Judged> {
    const { authenticator, provenance, policy } = this.parts;
    const { raw, queued = false } = arrival;
    const relayed = provenance.isRelayed(arrival.envelope) || (queued && !arrival.envelope.client);
    const envelope = relayed ? provenance.behindRelays(arrival.envelope, raw) : arrival.envelope;
    progress.envelope = envelope;

    const authenticated: Authenticated | undefined = authenticator && (await authenticator.authenticate(raw, envelope));
    const authentication = authenticated?.authentication;
    const rules = policy.ruleBook.inForce;
    const scanned = await this.#scan(raw, { authentication, ...rules?.context });
    const reached = rules && policy.ownership.reachedBy(envelope.recipients);
    const scan = (await rules?.apply(scanned, { envelope, reached, authentication, size: raw.length })) ?? scanned;
    const decided = sparing(
      provenance.relayedOutward(arrival.envelope),
      policy.decide({ envelope, scan, authentication }),
    );
    const outcomes = withOneReply(decided, queued || relayed);
    progress.authentication = authentication;
    progress.scan = scan;
    progress.outcomes = outcomes;
    if (outcomes.some(({ action }) => action === "reject")) {
      throw new MailError(550, "5.7.1", `The message was refused as unsafe (reference ${progress.id})`);
    }
    return { ...arrival, logId: progress.id, envelope, queued: queued || relayed, scan, authenticated, outcomes };
  }

  #scan(raw: Buffer, context: ScanContext): Promise<JudgedScan> {
    const { history, scanner, policy } = this.parts;
    return history.scan(scanner, raw, { ...this.parts.context, protectedNames: policy.protectedNames, ...context });
  }

  #learn({ scan, outcomes = [] }: Progress): void {
    const isBlocked = outcomes.some(({ rule }) => rule === "blocked" || rule === "blocked-link");
    if (scan?.lesson) this.parts.history.teach(scan.lesson(isBlocked ? "flagged" : undefined));
  }

  /** A copy that cannot be withdrawn does no harm: the client's next attempt finds it there. */
  async #withdraw(progress: Progress): Promise<void> {
    if (!progress.hold) return;
    try {
      await this.parts.store.quarantine.withdraw(progress.hold);
      progress.hold = undefined;
    } catch (err) {
      this.parts.logger.error({ err }, "Copies of a message that was not accepted stay in the store");
    }
  }
}

/** For recipients elsewhere the message is outgoing. As clean mail it goes on through the front, which may relay it. */
function sparing(outward: readonly string[], outcomes: readonly Outcome[]): readonly Outcome[] {
  const spared = new Set(outward);
  return outcomes.map((outcome) =>
    spared.has(outcome.recipient) ? { ...outcome, verdict: "clean", action: "deliver", rule: "exempt" } : outcome,
  );
}

/** SMTP has one reply for all recipients. Where it cannot be a refusal, those who would reject get a held copy. */
function withOneReply(outcomes: readonly Outcome[], queued: boolean): readonly Outcome[] {
  if (!queued && outcomes.every(({ action }) => action === "reject")) return outcomes;
  return outcomes.map((outcome) => (outcome.action === "reject" ? { ...outcome, action: "quarantine" } : outcome));
}
