// The one error that says whether mail may be tried again. Only the fronts turn it into a reply on the wire.

/** Its message is the text of the reply, for the other side to read. Details for our log belong in `cause`. */
export class MailError extends Error {
  override readonly name = "MailError";

  constructor(
    /** An SMTP reply code, 4xx or 5xx. */
    readonly code: number,
    /** An enhanced status code (RFC 3463), such as "4.3.0". */
    readonly status: string,
    text: string,
    options?: ErrorOptions,
  ) {
    super(text, options);
  }

  get temporary(): boolean {
    return this.code < 500;
  }

  /** The whole reply, on one line. */
  get reply(): string {
    return `${this.code} ${this.status} ${this.message}`;
  }
}

/** Anything unforeseen is a fault of ours, so the sender keeps the message and tries again. */
export function asMailError(error: unknown): MailError {
  if (error instanceof MailError) return error;
  return new MailError(451, "4.3.0", "The mail filter has a fault, try again later", { cause: error });
}

export function clientGone(): MailError {
  return new MailError(451, "4.4.2", "The client left before the message was accepted");
}
