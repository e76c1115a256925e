// What the proxy and the outbox need from the place that takes mail: a next hop or a Maildir.
import type { Client } from "../mail/envelope.js";

/** An envelope address with its ESMTP parameters, both as the client wrote them. */
export interface Path {
  readonly address: string;
  readonly parameters: readonly string[];
}

/** Whom the next hop should take for its client. */
export interface Origin {
  /** XCLIENT changes what the next hop permits; XFORWARD only what it logs. */
  readonly command: "XCLIENT" | "XFORWARD";
  readonly client: Client;
  /** The client's PTR name, confirmed or not. */
  readonly reverseName?: string;
  /** A name that is missing could not be looked up just now. */
  readonly dnsFailed?: boolean;
  readonly port?: number;
  readonly saslUser?: string;
  readonly queueId?: string;
}

/** One message on its way. Its calls reject with a MailError, and come one at a time. */
export interface Transaction {
  /** Resolves if the destination would take mail for this recipient. */
  offer(recipient: Path): Promise<void>;
  /**
   * Resolves, with the destination's words, once it has taken the message for all of `recipients`.
   * If `cancelled` holds at the last moment, nobody gets it.
   */
  send(recipients: readonly Path[], pieces: readonly Buffer[], cancelled: () => boolean): Promise<string>;
  /** Drops whatever was not sent. It may be called at any time, and more than once. */
  end(): void;
}

export interface Destination {
  /** The EHLO keywords that it had when last asked; undefined if it takes anything, or has never answered. */
  readonly extensions: ReadonlyMap<string, string> | undefined;
  begin(sender: Path, origin?: Origin): Transaction;
  /** Rejects if it could not take mail now. */
  check(): Promise<void>;
  close(): void;
}
