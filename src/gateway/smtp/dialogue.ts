// What the proxy does at each step of one client's dialogue. `data` resolves, and so the client gets its 250,
// only when every recipient's copy is synced in the quarantine or has been accepted by the next hop.
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import type { ClientNames } from "../../auth/confirm-name.js";
import type { Config } from "../../config/schema.js";
import type { Destination, Origin, Path, Transaction } from "../../delivery/destination.js";
import { asMailError, clientGone, MailError } from "../../delivery/mail-error.js";
import { applyEdits } from "../../edit/apply-edits.js";
import type { Edit } from "../../edit/edit.js";
import { dsnAmong } from "../../mail/dsn.js";
import type { Client, Envelope } from "../../mail/envelope.js";
import type { Journal } from "../journal.js";
import type { Passage, Pipeline } from "../pipeline.js";
import { receivedLine, signedInUser } from "../received.js";
import type { Spool } from "../spool.js";
import type { ClientLimits } from "./client-limits.js";
import type { Forwarded, ProxyConnection } from "./connection.js";
import { checkParameters } from "./path.js";
import type { Peers } from "./peers.js";

export interface ProxyParts {
  readonly config: Config & { readonly smtp: NonNullable<Config["smtp"]> };
  readonly pipeline: Pipeline;
  readonly journal: Journal;
  readonly spool: Spool;
  readonly destination: Destination;
  readonly peers: Peers;
  readonly clientLimits: ClientLimits;
  readonly checkRecipient: (address: string) => void;
  readonly confirmedName: ((address: string) => Promise<ClientNames>) | undefined;
}

/** With DNS off. Told that a client has no reverse name, Postfix's common restriction on that would refuse all mail. */
const NOT_LOOKED_UP: ClientNames = { reverseName: "not-looked-up.invalid" };

interface Mail {
  readonly envelope: Omit<Envelope, "recipients">;
  readonly sender: Path;
  readonly recipients: Map<string, Path>;
  /** Who is at the other end, which for mail from a relay is not the envelope's client. */
  readonly peer: Client;
  /** A server has accepted the message already. */
  readonly queued: boolean;
  readonly transaction: Transaction;
}

export class Dialogue {
  #mail: Mail | undefined;
  #lookup: { readonly address: string; readonly names: Promise<ClientNames> | undefined } | undefined;
  readonly #inFront: boolean;

  constructor(
    readonly connection: ProxyConnection,
    private readonly parts: ProxyParts,
  ) {
    this.#inFront = parts.config.smtp.mode === "front";
  }

  get idle(): boolean {
    return this.#mail === undefined;
  }

  reset(): void {
    this.#mail?.transaction.end();
    this.#mail = undefined;
  }

  async mail(sender: Path): Promise<void> {
    const { peers, clientLimits, destination } = this.parts;
    const { client, saslUser } = this.connection;
    const forwarded = this.connection.takeForwarded();
    checkParameters("MAIL", sender);
    if (peers.isOutside(client.address)) clientLimits.beginMessage(client.address);
    const names = await this.#namesOf(client);
    const peer = { ...client, name: names.name };
    const queued = !this.#inFront || forwarded !== undefined;
    const envelope = { sender: sender.address, client: queued ? forwarded?.client : peer, saslUser };
    this.#mail = {
      envelope: { ...envelope, queueId: forwarded?.queueId },
      sender,
      recipients: new Map(),
      peer,
      queued,
      transaction: destination.begin(sender, this.#origin(peer, names, forwarded)),
    };
  }

  async recipient(path: Path): Promise<void> {
    const { recipients, transaction, envelope, peer } = this.#mail as Mail;
    const { peers, clientLimits, journal } = this.parts;
    if (recipients.has(path.address)) return;
    const outside = peers.isOutside(peer.address);
    if (outside) clientLimits.beginRecipient(peer.address);
    try {
      checkParameters("RCPT", path);
      // RFC 5321 4.5.3.1.10: the client sends the rest in another transaction.
      if (recipients.size >= this.parts.config.limits.recipients) {
        throw new MailError(452, "4.5.3", "Too many recipients");
      }
      if (this.#inFront && !peers.mayRelay(peer.address)) this.parts.checkRecipient(path.address);
      await transaction.offer(path);
      recipients.set(path.address, path);
    } catch (cause) {
      const error = asMailError(cause);
      if (outside && !error.temporary) clientLimits.recipientRefused(peer.address);
      journal.recipientRefused({ ...envelope, recipients: [path.address] }, error);
      throw error;
    }
  }

  async data(stream: Readable): Promise<string> {
    const { spool, pipeline, journal, config } = this.parts;
    const mail = this.#mail as Mail;
    const envelope = { ...mail.envelope, recipients: [...mail.recipients.keys()] };
    const intake = spool.open();
    let processed = false;
    try {
      await finished(stream.on("data", (chunk: Buffer) => intake.write(chunk))).catch(() => {
        throw clientGone();
      });
      this.connection.listenForClose();
      return await intake.use((raw) => {
        processed = true;
        const trace = this.#inFront ? this.#receivedLine(mail.peer, envelope.recipients) : "";
        const saslUser = this.#inFront ? envelope.saslUser : signedInUser(raw);
        const arrival = {
          envelope: { ...envelope, saslUser },
          raw,
          trace: () => trace,
          dsnOf: (to: string) => dsnAmong(mail.sender.parameters, mail.recipients.get(to)?.parameters ?? []),
          front: "smtp",
          queued: mail.queued,
        } as const;
        return pipeline.process(arrival, (passage) => this.#handOver(mail, passage, raw, trace));
      });
    } catch (cause) {
      if (processed) throw cause;
      let error = asMailError(cause);
      // Postfix would bounce a message that it has queued. Deferred, it waits for the limit to be raised.
      if (!this.#inFront && !error.temporary) {
        error = new MailError(452, "4.3.4", `${error.message}, the limits.messageSize of ${config.hostname}`);
      }
      journal.message({ front: "smtp", envelope, size: intake.size, error });
      throw error;
    } finally {
      intake.discard();
    }
  }

  async #handOver(mail: Mail, { recipients, edits }: Passage, raw: Buffer, trace: string): Promise<string> {
    if (recipients.length === 0) return "Accepted";
    const paths = recipients.map((address) => mail.recipients.get(address) as Path);
    // As an edit, it lands below a first line that is no header, which would otherwise end the headers early.
    const received: Edit = { kind: "add-header", name: "Received", value: trace.slice("Received: ".length).trimEnd() };
    const pieces = applyEdits(raw, trace ? [received, ...edits] : edits);
    return mail.transaction.send(paths, pieces, () => this.connection.gone);
  }

  #receivedLine(client: Client, recipients: readonly string[]): string {
    const { session, id } = this.connection;
    return receivedLine({ client, by: this.parts.config.hostname, protocol: session.transmissionType, id, recipients });
  }

  /** A name from XCLIENT has been confirmed by the peer that sent it. */
  async #namesOf({ address, name }: Client): Promise<ClientNames> {
    if (name || !this.#inFront || this.parts.peers.isLocal(address)) return { name, reverseName: name };
    if (this.#lookup?.address !== address) this.#lookup = { address, names: this.parts.confirmedName?.(address) };
    return (await this.#lookup.names) ?? NOT_LOOKED_UP;
  }

  #origin(peer: Client, { reverseName, dnsFailed }: ClientNames, forwarded: Forwarded | undefined): Origin | undefined {
    if (!this.#inFront) return forwarded?.client && { ...forwarded, command: "XFORWARD", client: forwarded.client };
    if (!this.parts.config.relay?.xclient || this.parts.peers.isLocal(peer.address)) return undefined;
    const { remotePort: port, saslUser } = this.connection;
    return { command: "XCLIENT", client: peer, reverseName, dnsFailed, port: port || undefined, saslUser };
  }
}
