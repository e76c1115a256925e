// A message as its recipient meets it. Everything in here was written by the sender and is untrusted text.

export interface Mailbox {
  /** The decoded display name, or "". */
  readonly name: string;
  /** In lower case, with the domain in ASCII (punycode); "" if the header holds none. */
  readonly address: string;
}

export interface Header {
  /** In lower case. */
  readonly name: string;
  /** Unfolded, but not decoded. */
  readonly value: string;
}

export interface Link {
  /** As written in the message. */
  readonly url: string;
  /** Where a browser would end up: absolute, normalised, with redirectors unwrapped. Always http or https. */
  readonly target: string;
  /** What the reader sees in its place: the anchor text or an image's alt text; "" for a bare address. */
  readonly text: string;
  /** "html" or "text" in a body, "subject" or "sender-name"; a plugin names its own kind, such as "qr", "pdf" or "calendar". */
  readonly foundIn: string;
  /** The reader cannot see or click it. */
  readonly hidden: boolean;
  /**
   * Set when the target only rides in another link, as in `https://HOST/?url=TARGET`, and HOST is no known redirector.
   * That link is listed too. The browser may never get here, so a good target says nothing in the message's favour.
   */
  readonly carriedBy?: string;
  /**
   * Set for `file://HOST/` and `\\HOST\`, which open no browser but a file share, to which Windows signs in unasked.
   * The target is the http address that Windows tries for it (WebDAV).
   */
  readonly isFileShare?: true;
}

export interface Attachment {
  readonly filename: string;
  /** As declared, in lower case and without parameters. */
  readonly contentType: string;
  /** Its first kilobyte or so, enough to tell its kind, without decoding the rest. */
  readonly head: () => Buffer;
  /** Decodes the part when first called. */
  readonly content: () => Buffer;
}

export const isPicture = ({ contentType, filename }: Attachment): boolean =>
  contentType.startsWith("image/") && /(?:^|\.(?:png|jpe?g|gif|webp))$/i.test(filename);

/** The text that a plugin read in a file or picture. */
export interface Document {
  readonly filename: string;
  readonly text: string;
}

/** Its text is part of the outer message's too. */
export interface AttachedMessage {
  readonly author: Mailbox;
  /** The Date header, as written. */
  readonly date: string;
  readonly text: string;
}

export interface Message {
  readonly from: Mailbox;
  readonly replyTo: readonly Mailbox[];
  readonly subject: string;
  readonly headers: readonly Header[];
  /** What a graphical client shows, attached messages included: one line per block, single spaces within it. */
  readonly text: string;
  /** Text in the HTML that styles keep from the reader. */
  readonly hiddenText: string;
  /** Styles hide all of a page. Its words then count as `text` and its links as seen, as some client will show them. */
  readonly isAllHidden: boolean;
  /** The decoded source of each text that is shown, HTML or plain, for what is drawn with cells or letters. */
  readonly markup: readonly string[];
  /** The plain-text alternative, when there is HTML that a graphical client shows instead. */
  readonly alternativeText: string;
  /** In reading order, without repeats of the same target and text. */
  readonly links: readonly Link[];
  /** The addresses of mailto: links. */
  readonly mailtoLinks: readonly string[];
  /** How many pictures the reader sees, tracking pixels aside. */
  readonly imageCount: number;
  readonly attachments: readonly Attachment[];
  readonly attachedMessages: readonly AttachedMessage[];
  /** Empty until the plugins have run. */
  readonly documents: readonly Document[];
  /** How many attachments a plugin has found safe to open. */
  readonly harmlessFiles?: number;
}

/** The message itself exceeds a limit, so it cannot be judged. Its message says which. */
export class UnreadableMessageError extends Error {
  override readonly name = "UnreadableMessageError";
}
