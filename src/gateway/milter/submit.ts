// Puts a whole message to the pipeline, within the memory budget. One that never gets there is still logged.
// Outgoing mail that cannot be taken in goes to the pipeline without its bytes, to pass untouched.
import type { Logger } from "pino";
import type { Config } from "../../config/schema.js";
import { asMailError, MailError } from "../../delivery/mail-error.js";
import type { Journal } from "../journal.js";
import type { HandOver, Pipeline } from "../pipeline.js";
import { receivedLine } from "../received.js";
import type { Spool } from "../spool.js";
import type { Transaction } from "./transaction.js";

export interface MilterParts {
  readonly config: Pick<Config, "hostname" | "limits">;
  readonly pipeline: Pick<Pipeline, "process" | "isOutgoing">;
  readonly spool: Spool;
  readonly journal: Pick<Journal, "message">;
  readonly logger: Logger;
}

export async function submit(message: Transaction, parts: MilterParts, handOver: HandOver): Promise<void> {
  const { envelope, intake, dsnOf } = message;
  const { client, queueId, recipients } = envelope;
  // Postfix hides its own Received line from milters, so a held copy would not say where it came from.
  const trace = (): string =>
    receivedLine({ client, by: parts.config.hostname, protocol: "ESMTP", id: queueId, recipients });
  let isLogged = false;
  const process = (raw: Buffer): Promise<string> => {
    // With nobody to hold it for or to deliver it to, the message would be discarded.
    if (recipients.length === 0) throw new MailError(451, "4.3.5", "The mail server named no recipient");
    isLogged = true;
    return parts.pipeline.process({ front: "milter", envelope, raw, trace, dsnOf }, handOver);
  };
  try {
    await intake.use(process).catch((error: unknown) => {
      if (isLogged || !parts.pipeline.isOutgoing(envelope)) throw error;
      return process(Buffer.alloc(0));
    });
  } catch (error) {
    if (!isLogged) parts.journal.message({ front: "milter", envelope, size: intake.size, error: asMailError(error) });
    throw error;
  }
}
