// Records what became of each message: one log line, the metrics, and an entry in the store's message log.
// The log line names addresses, codes and figures, and nothing that the message says, not even its subject.
import type { Logger } from "pino";
import type { MailError } from "../delivery/mail-error.js";
import type { Entry, Journal } from "../gateway/journal.js";
import type { Envelope } from "../mail/envelope.js";
import { ACTIONS } from "../policy/outcome.js";
import type { Store } from "../store/store.js";
import type { Metrics } from "./metrics.js";

const MAX_LOGGED_RECIPIENTS = 50;
const MAX_MESSAGE_ID_LENGTH = 255;

export class RecordingJournal implements Journal {
  constructor(
    private readonly logger: Logger,
    private readonly metrics: Metrics,
    private readonly log: Store["log"],
  ) {}

  message(entry: Entry): void {
    const { front, envelope, error, scan, outcomes = [], ms } = entry;
    const result = error ? resultOf(error) : "accepted";
    const reply = error?.reply ?? entry.reply;
    const action = ACTIONS.findLast((kind) => outcomes.some((outcome) => outcome.action === kind));
    const line = {
      logId: entry.id,
      front,
      result,
      client: envelope.client?.address,
      queueId: envelope.queueId,
      sender: envelope.sender,
      recipients: envelope.recipients.slice(0, MAX_LOGGED_RECIPIENTS),
      messageId: scan?.messageId.slice(0, MAX_MESSAGE_ID_LENGTH),
      size: entry.size,
      outgoing: entry.outgoing,
      account: envelope.saslUser,
      risk: scan && Number(scan.assessment.risk.toFixed(3)),
      verdict: outcomes.find((outcome) => outcome.action === action)?.verdict,
      action,
      reasons: scan?.assessment.reasons.map(({ code }) => code),
      held: entry.hold?.copies.slice(0, MAX_LOGGED_RECIPIENTS).map(({ id }) => id),
      ownCopies: entry.hold?.queued.length || undefined,
      reply,
      cause: causeOf(error),
      ms: ms && Number(ms.toFixed(1)),
    };
    this.logger[result === "deferred" ? "warn" : "info"](line, "message");

    this.metrics.messages.inc({ front, result });
    if (ms !== undefined) this.metrics.seconds.observe(ms / 1000);
    if (result !== "deferred") {
      for (const { verdict, action } of outcomes) this.metrics.outcomes.inc({ verdict, action });
      if (scan?.assessment.action === "not-scanned") this.metrics.notScanned.inc();
    }
    try {
      const { id, raw, size, authentication, hold, outgoing } = entry;
      this.log.add({ id, envelope, raw, size, result, reply, scan, authentication, outcomes, hold, outgoing });
    } catch (err) {
      this.logger.error({ err }, "A message is missing from the message log");
    }
  }

  /** These stay out of the store, which someone guessing addresses could otherwise fill. */
  recipientRefused(envelope: Envelope, error: MailError): void {
    const result = resultOf(error);
    const { client, queueId, sender, recipients } = envelope;
    const who = { client: client?.address, queueId, sender, recipients };
    const line = { front: "smtp", result, ...who, reply: error.reply, cause: causeOf(error) };
    this.logger[error.cause ? "warn" : "info"](line, "recipient");
    this.metrics.refusedRecipients.inc({ result });
  }
}

function resultOf(error: MailError): "deferred" | "refused" {
  return error.temporary ? "deferred" : "refused";
}

function causeOf(error: MailError | undefined): string | undefined {
  const cause = error?.cause;
  return cause instanceof Error ? cause.message || (cause as NodeJS.ErrnoException).code : undefined;
}
