// One connection from the mail server. Each message gets exactly one answer, in one write: acceptance or discard
// only from within the pipeline, after held copies are synced, and a temporary refusal for any fault of ours.
import type { Socket } from "node:net";
import { asMailError, clientGone, MailError } from "../../delivery/mail-error.js";
import type { Client } from "../../mail/envelope.js";
import { acceptance, DISCARD, refusal } from "./answer.js";
import { negotiate, type Options } from "./options.js";
import { encodePackets, MilterProtocolError, type Packet, PacketReader, type Reply, stringsOf } from "./packet.js";
import { type MilterParts, submit } from "./submit.js";
import { addressIn, clientIn, Transaction } from "./transaction.js";

/** The sender is waiting too, and Postfix's own client gives up after 600 s. */
export const ANSWER_DEADLINE_MS = 120_000;
/** A mail server that times out may let the message pass unscanned. Each progress packet restarts its timer. */
const PROGRESS_AFTER_MS = 2000;
/** As in libmilter. We hear nothing while a slow client is sending its message to the mail server. */
const IDLE_MS = 2 * 3_600_000;
/** From then on the system probes whether the peer is still there. Most connections end sooner. */
const KEEP_ALIVE_MS = 60_000;

export class Connection {
  readonly #reader = new PacketReader();
  #options: Options | undefined;
  #client: Client | undefined;
  /** Macros come before the command that they belong to. */
  #mailMacros: ReadonlyMap<string, string> | undefined;
  #resolvedRecipient: string | undefined;
  #receiving: Transaction | undefined;
  /** The message whose answer the mail server is waiting for. */
  #awaited: Transaction | undefined;
  #draining = false;
  #hasQuit = false;
  /** Since the last command or answer, as far as `age` has told. */
  #quietMs = 0;

  constructor(
    private readonly socket: Socket,
    private readonly parts: MilterParts,
  ) {
    socket.on("data", (chunk: Buffer) => this.#read(chunk));
    socket.on("drain", () => socket.resume());
    socket.on("error", () => socket.destroy());
    socket.on("close", () => this.#abandon());
  }

  /** Keeps the deadlines. One clock for all connections saves two timers a message. */
  age(ms: number): void {
    this.#quietMs += ms;
    if (this.#awaited && this.#quietMs >= ANSWER_DEADLINE_MS) {
      this.#reply(
        this.#awaited,
        refusal(new MailError(451, "4.3.0", "The mail filter took too long, try again later")),
      );
    } else if (this.#awaited && this.#quietMs >= PROGRESS_AFTER_MS) this.#send([["p"]]);
    else if (this.#quietMs >= IDLE_MS) this.socket.destroy();
    else if (this.#quietMs >= KEEP_ALIVE_MS) this.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  }

  /** Closes once no message is under way. */
  drain(): void {
    this.#draining = true;
    if (!this.#receiving && !this.#awaited) this.socket.destroySoon();
  }

  #read(chunk: Buffer): void {
    if (!this.socket.writable) return;
    try {
      for (const packet of this.#reader.read(chunk)) if (!this.#hasQuit) this.#handle(packet);
      this.#reader.release();
      if (this.#draining) this.drain();
    } catch (err) {
      const { logger } = this.parts;
      if (err instanceof MilterProtocolError)
        logger.warn({ cause: err.message }, "A milter connection broke the protocol");
      else logger.error({ err }, "A milter connection failed");
      this.socket.destroy();
    }
  }

  #handle(packet: Packet): void {
    const { code } = packet;
    this.#quietMs = 0;
    if (code === "O") {
      this.#options = negotiate(packet.data);
      this.#send([this.#options.reply]);
      return;
    }
    const options = this.#options;
    if (!options) throw new MilterProtocolError("a command before the options");
    if (this.#awaited && !"AKQ".includes(code)) throw new MilterProtocolError("a command before our answer");
    switch (code) {
      case "D":
        this.#takeMacros(packet.data);
        break;
      case "C":
      case "K":
        this.#abandon();
        this.#client = code === "C" ? clientIn(packet.data) : undefined;
        break;
      case "H":
        this.#client &&= { address: this.#client.address, name: this.#client.name, helo: stringsOf(packet.data)[0] };
        break;
      case "M":
        this.#begin(stringsOf(packet.data));
        break;
      case "R":
        this.#current().addRecipient(packet.data, this.#resolvedRecipient);
        this.#resolvedRecipient = undefined;
        break;
      case "L":
        this.#current().addHeader(packet.text, options.leadingSpace);
        break;
      case "B":
        this.#current().addBody(packet.data);
        break;
      case "E":
        this.#current().addBody(packet.data);
        void this.#answer(this.#current(), options);
        break;
      case "A":
        this.#abandon();
        break;
      case "Q":
        this.#hasQuit = true;
        this.#abandon();
        // With nothing left to write, a shutdown before the close would only cost time.
        if (this.socket.writableLength === 0) this.socket.destroy();
        else this.socket.destroySoon();
        break;
      default:
        if (!"TNU".includes(code)) throw new MilterProtocolError(`the unknown command ${code.charCodeAt(0)}`);
    }
    if (options.waitsAfter(code)) this.#send([["c"]]);
  }

  #takeMacros(data: Buffer): void {
    const words = stringsOf(data, 1);
    const macros = new Map<string, string>();
    for (let at = 0; at < words.length; at += 2) macros.set(words[at]?.replace(/[{}]/g, "") ?? "", words[at + 1] ?? "");
    const command = data.toString("latin1", 0, 1);
    this.#resolvedRecipient = command === "R" ? macros.get("rcpt_addr") : undefined;
    if (command === "M") this.#mailMacros = macros;
    else if (this.#receiving) this.#receiving.queueId ||= macros.get("i");
  }

  #begin([sender = "", ...parameters]: readonly string[]): void {
    const macros = this.#mailMacros;
    this.#abandon();
    const origin = {
      sender: addressIn(sender),
      client: this.#client,
      saslUser: macros?.get("auth_authen") || undefined,
    };
    this.#receiving = new Transaction(origin, parameters, this.parts.spool.open());
    this.#receiving.queueId = macros?.get("i");
  }

  #current(): Transaction {
    if (!this.#receiving) throw new MilterProtocolError("part of a message before MAIL");
    return this.#receiving;
  }

  #abandon(): void {
    this.#receiving?.intake.discard();
    this.#receiving = undefined;
    this.#awaited = undefined;
    this.#mailMacros = undefined;
    this.#resolvedRecipient = undefined;
  }

  async #answer(message: Transaction, { leadingSpace }: Options): Promise<void> {
    this.#receiving = undefined;
    this.#awaited = message;
    try {
      await submit(message, this.parts, async ({ recipients, edits }) => {
        const isHeld = recipients.length === 0;
        const packets = isHeld ? DISCARD : acceptance(edits, message.recipientsOtherThan(recipients), leadingSpace);
        if (!this.#reply(message, packets)) throw clientGone();
        return isHeld ? "held" : "accepted";
      });
    } catch (error) {
      this.#reply(message, refusal(asMailError(error)));
    }
  }

  /** False if the mail server no longer waits for the answer to this message. */
  #reply(message: Transaction, packets: readonly Reply[]): boolean {
    if (this.#awaited !== message || !this.socket.writable) return false;
    this.#awaited = undefined;
    this.#quietMs = 0;
    this.#send(packets);
    if (this.#draining) this.drain();
    return true;
  }

  /** A peer that does not read is not read from either, so answers cannot pile up. */
  #send(packets: readonly Reply[]): void {
    if (!this.socket.write(encodePackets(packets))) this.socket.pause();
  }
}
