// The plugin API, published as `mailweir/plugin`. The bundled plugins use nothing else.
// A plugin can only report: it cannot change a message or decide what happens to it.
import type { UnreadCause } from "../detect/evidence/files.js";
import type { Reason } from "../detect/reason.js";
import type { WrittenLink } from "../mail/links/link-list.js";
import type { Attachment, Message } from "../mail/message.js";
import type { FileKind } from "./file-kind.js";

export { parseColour } from "../mail/html/colour.js";
export { type HtmlElement, type HtmlNode, parseHtml } from "../mail/html/document.js";
export { addressOf } from "../mail/html/link-elements.js";
export { readDocument } from "../mail/html/read-html.js";
export { findTextLinks } from "../mail/links/text-links.js";
export type { Link } from "../mail/message.js";
export { decodeText } from "../mail/mime/content.js";
export { signedContent } from "../mail/mime/signed-data.js";
export { resolveLink } from "../mail/resolve-link.js";
export { UserError } from "../user-error.js";
export { NotReadError, PluginFault } from "./errors.js";
export { passwordsIn } from "./passwords.js";
export { type Grey, openPicture, type Picture, toPgm } from "./picture.js";
export { type SetUpThread, Thread } from "./thread.js";
export type { Attachment, FileKind, Message, Reason, UnreadCause, WrittenLink };

/** Its bytes are written over after the scan, so a plugin that keeps them must copy them. */
export interface InspectedFile extends Attachment {
  readonly kind: FileKind;
}

/** A message that is not kept as MIME. Its attachments go to `Report.file`. */
export interface MailParts {
  readonly subject?: string | undefined;
  readonly text?: string | undefined;
  readonly html?: string | undefined;
}

/** Where `filename` may be left out, it is that of the file in hand. */
export interface Report {
  /** The message as it was read, without what plugins have added. */
  readonly message: Message;
  /** The site has dealt with this authenticated sender before. */
  readonly senderHasHistory: boolean;
  /** SPF or DKIM vouches for the From domain. */
  readonly senderIsAuthenticated: boolean;
  /** Aborts when the work in hand has passed its limit. Whatever runs in another thread must end then. */
  readonly signal: AbortSignal;
  /** Adds a link, which is unwrapped and judged like any other. What is no web address is passed over. */
  link(link: WrittenLink, foundIn: string): void;
  /** Adds to the text of a file, whose wording is judged on its own. */
  text(text: string, filename?: string): void;
  /** Adds a file found inside another, for all plugins to inspect. */
  file(filename: string, content: Buffer): void;
  /** Names a file inside another, handed on or not, so that the site's own rules know of it. */
  listed(filename: string): void;
  /** Adds a message found inside a file: its subject and text as the text of `filename`, its links and its files. */
  mail(filename: string, mail: Buffer | MailParts): void;
  /** Says that the recipient can open something that was not read. Throwing a NotReadError does the same. */
  unread(cause: UnreadCause, filename?: string): void;
  /** Says that opening the attachment in hand can do no harm, so a request to open it is no lure. */
  harmless(): void;
  /** Moves the risk by `weight`, in log-odds. Of several reasons with one code, the weightiest counts. */
  reason(reason: Reason): void;
  /**
   * Puts off work that will take about `cost` milliseconds of CPU. It runs when every file has had a first look,
   * cheapest first, and if it is costly, where it keeps no other mail waiting. It fails as `inspectFile` does.
   */
  later(cost: number, work: (report: Report) => void | Promise<void>, options?: LaterOptions): void;
  /** Waits for a library to load, which does not count as the cost of this message. */
  setUp<T>(loading: Promise<T>): Promise<T>;
  /** Throws once the work in hand has passed its limit. Call it between the steps of a long job. */
  checkTime(): void;
}

export interface LaterOptions {
  /** The work cannot find a program, so it may be left out of a message that is phishing beyond doubt. */
  readonly unlessSettled?: boolean;
}

export interface Plugin {
  /** Called once for each message. If it throws, the message is held, or deferred if all mail fails alike. */
  inspectMessage?(report: Report): void | Promise<void>;
  /** The kinds of file that `inspectFile` is called for; all kinds if left out. */
  readonly kinds?: readonly FileKind[];
  /** Called for each attachment. If it throws, the file is reported as not read: as damaged, unless the error says. */
  inspectFile?(file: InspectedFile, report: Report): void | Promise<void>;
  /** Called for the target of each link, and by `check-url`. */
  inspectUrl?(target: string): Reason | undefined;
  /** What is wrong with the plugin now, for the log, the alerts and `doctor`. Called after every message. */
  faults?(): readonly string[];
}

/** A plugin module's default export. It is called once in each scanner process, with the options from the settings. */
export type CreatePlugin<Options = Record<string, unknown>> = (options: Options) => Plugin | Promise<Plugin>;
