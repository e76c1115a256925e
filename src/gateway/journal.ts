// What the pipeline and the fronts tell of each message. The service turns it into log lines, metrics and log entries.
import type { MailError } from "../delivery/mail-error.js";
import type { Envelope } from "../mail/envelope.js";
import type { LogInput } from "../store/log-rows.js";

export type Front = "smtp" | "milter";

export interface Entry extends Omit<LogInput, "result"> {
  readonly front: Front;
  /** Why the message was not accepted. */
  readonly error?: MailError | undefined;
  readonly ms?: number | undefined;
}

export interface Journal {
  /** Never throws: the message's fate is settled by now. */
  message(entry: Entry): void;
  recipientRefused(envelope: Envelope, error: MailError): void;
}
