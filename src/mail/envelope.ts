// What SMTP says about a message, apart from its bytes.

export interface Client {
  readonly address: string;
  /** The forward-confirmed host name, if there is one. */
  readonly name?: string;
  readonly helo?: string;
}

export interface Envelope {
  /** As the client sent it; "" is the null sender. */
  readonly sender: string;
  /** As the client sent them. */
  readonly recipients: readonly string[];
  /** Absent when a relay did not say who its client was. */
  readonly client?: Client;
  /** Set when the client signed in with SASL. */
  readonly saslUser?: string;
  /** Postfix's queue ID, where it is known. */
  readonly queueId?: string;
}
