// The plugin API, published as `mailweir/plugin`. The bundled plugins use nothing else.
// A plugin can only report: it cannot change a message or decide what happens to it.
import type { Reason } from "../detect/reason.js";
import type { WrittenLink } from "../mail/links/link-list.js";
import type { Attachment, Message } from "../mail/message.js";
import type { FileKind } from "./file-kind.js";

export { type HtmlElement, type HtmlNode, parseHtml } from "../mail/html/document.js";
export { addressOf } from "../mail/html/link-elements.js";
export { readDocument } from "../mail/html/read-html.js";
export { findTextLinks } from "../mail/links/text-links.js";
export type { Link } from "../mail/message.js";
export { decodeText } from "../mail/mime/content.js";
export { resolveLink } from "../mail/resolve-link.js";
export { UserError } from "../user-error.js";
export type { Attachment, FileKind, Message, Reason, WrittenLink };

export interface InspectedFile extends Attachment {
  readonly kind: FileKind;
}

export interface Report {
  /** The message as it was read, without what plugins have added. */
  readonly message: Message;
  /** Adds a link, which is unwrapped and judged like any other. What is no web address is passed over. */
  link(link: WrittenLink, foundIn: string): void;
  /** Adds text, whose wording is judged if the message itself says next to nothing. */
  text(text: string): void;
  /** Adds a file found inside another, for all plugins to inspect. */
  file(filename: string, content: Buffer): void;
  /** Moves the risk by `weight`, in log-odds. Of several reasons with one code, the weightiest counts. */
  reason(reason: Reason): void;
  /** Throws once the message's time is spent. Call it between the steps of a long job. */
  checkTime(): void;
}

export interface Plugin {
  /** Called once for each message. If it throws, the message is held, or deferred if all mail fails alike. */
  inspectMessage?(report: Report): void | Promise<void>;
  /** The kinds of file that `inspectFile` is called for; all kinds if left out. */
  readonly kinds?: readonly FileKind[];
  /** Called for each attachment. If it throws, the file is reported as not read. */
  inspectFile?(file: InspectedFile, report: Report): void | Promise<void>;
  /** Called for the target of each link, and by `check-url`. */
  inspectUrl?(target: string): Reason | undefined;
}

/** A plugin module's default export. It is called once in each scanner process, with the options from the settings. */
export type CreatePlugin<Options = Record<string, unknown>> = (options: Options) => Plugin | Promise<Plugin>;
