// Gathers one message from milter commands: its envelope, and its bytes as the sender signed them.
// It is made anew at each MAIL, so nothing of one message can reach the next.
import { envelopeBytes, envelopeText } from "../../delivery/envelope-text.js";
import { type DsnOf, dsnAmong } from "../../mail/dsn.js";
import type { Client, Envelope } from "../../mail/envelope.js";
import type { Intake } from "../spool.js";
import { MilterProtocolError, stringsOf } from "./packet.js";

/** Room for a hundred times the recipients that Postfix takes by default. */
const MAX_RECIPIENT_BYTES = 4 * 1024 * 1024;
/** Headers are gathered up to this size, so that the spool gets one write for all of them. */
const HEADER_BATCH_BYTES = 64 * 1024;
const PLAIN_PATH = /^<[^\s"(),:;<>@\\]+@[^\s"(),:;<>@\\]+>$/;
const BRACKETS = /^<(.*)>$/s;

export class Transaction {
  queueId: string | undefined;
  /** Each argument of RCPT, by which alone the mail server deletes that recipient, with its address. */
  readonly #recipients = new Map<string, string>();
  /** The ESMTP parameters of RCPT, by address. */
  readonly #parameters = new Map<string, readonly string[]>();
  #recipientBytes = 0;
  #head = "";
  #inBody = false;

  constructor(
    private readonly origin: Omit<Envelope, "recipients">,
    private readonly mailParameters: readonly string[],
    readonly intake: Intake,
  ) {}

  get envelope(): Envelope {
    const { sender, client, saslUser } = this.origin;
    return { sender, client, saslUser, recipients: [...new Set(this.#recipients.values())], queueId: this.queueId };
  }

  readonly dsnOf: DsnOf = (recipient) =>
    dsnAmong(this.mailParameters.map(envelopeText), this.#parameters.get(recipient)?.map(envelopeText) ?? []);

  /** `resolved` is the mail server's own reading, which settles an address with comments, a name or a route. */
  addRecipient(data: Buffer, resolved = ""): void {
    this.#recipientBytes += data.length + resolved.length;
    if (this.#recipientBytes > MAX_RECIPIENT_BYTES) throw new MilterProtocolError("too many recipients");
    const [written = "", ...parameters] = stringsOf(data);
    const address = addressIn(PLAIN_PATH.test(written) ? written : resolved || written);
    this.#recipients.set(written, address);
    if (parameters.length > 0) this.#parameters.set(address, parameters);
  }

  recipientsOtherThan(kept: readonly string[]): string[] {
    const addresses = new Set(kept);
    const others: string[] = [];
    // Postfix reads RCPT without its brackets and a deletion with them. For an odd address the two differ, and the
    // held recipient would get the message all the same.
    this.#recipients.forEach((address, written) => {
      if (addresses.has(address)) return;
      const spellings = [written, written.replace(BRACKETS, "$1"), envelopeBytes(`<${address}>`)];
      others.push(...(PLAIN_PATH.test(written) ? [written] : new Set(spellings)));
    });
    return others;
  }

  /** `text` is a name and a value, each ended with NUL. */
  addHeader(text: string, hasLeadingSpace: boolean): void {
    const nameEnd = text.indexOf("\0");
    const valueEnd = text.indexOf("\0", nameEnd + 1);
    if (valueEnd < 0 || this.#inBody) throw new MilterProtocolError("a header without a value, or after the body");
    const value = text.slice(nameEnd + 1, valueEnd);
    const lines = value.includes("\n") ? value.replace(/\r?\n/g, "\r\n") : value;
    this.#head += `${text.slice(0, nameEnd)}${hasLeadingSpace ? ":" : ": "}${lines}\r\n`;
    if (this.#head.length > HEADER_BATCH_BYTES) this.#flushHead();
  }

  addBody(chunk: Buffer): void {
    if (!this.#inBody) {
      this.#inBody = true;
      this.#head += "\r\n";
      this.#flushHead();
    }
    this.intake.write(chunk);
  }

  #flushHead(): void {
    this.intake.write(Buffer.from(this.#head, "latin1"));
    this.#head = "";
  }
}

/** From the argument of MAIL or RCPT, without its brackets and source route. */
export function addressIn(written: string): string {
  return envelopeText(written)
    .replace(BRACKETS, "$1")
    .replace(/^@[^:]*:/, "")
    .trim();
}

/** From a connect command: a name, a family letter, and for TCP a port and an address. */
export function clientIn(data: Buffer): Client | undefined {
  const nameEnd = data.indexOf(0);
  if (nameEnd < 0 || !/[46]/.test(data.toString("latin1", nameEnd + 1, nameEnd + 2))) return undefined;
  const address = stringsOf(data, nameEnd + 4)[0]?.replace(/^IPv6:/i, "");
  const name = data.toString("latin1", 0, nameEnd);
  // A client without a confirmed name is called by its address in brackets.
  const isConfirmed = /^[\w.-]+$/.test(name) && name !== "unknown";
  return address ? { address, name: isConfirmed ? name : undefined, helo: undefined } : undefined;
}
