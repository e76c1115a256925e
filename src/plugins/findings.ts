// Gathers what the plugins find in one message, and joins it to the message.
import type { UnreadCause } from "../detect/evidence/files.js";
import type { Reason } from "../detect/reason.js";
import { LinkList, type WrittenLink } from "../mail/links/link-list.js";
import type { Link, Message } from "../mail/message.js";
import { tidyText } from "../mail/tidy-text.js";

export interface Unread {
  readonly filename: string;
  readonly cause: UnreadCause;
  /** Enough to tag the message. */
  readonly warns: boolean;
}

export interface Inspected {
  /** With the links and documents that plugins found. */
  readonly message: Message;
  /** At most one for each code and user's plugin. */
  readonly reasons: readonly Reason[];
  /** Of the files that were not read, the first that warns, or else the first. */
  readonly unread?: Unread | undefined;
}

const MAX_DOCUMENT_CHARS = 30_000;

export class Findings {
  readonly #reasons = new Map<string, Reason>();
  readonly #documents = new Map<string, { filename: string; text: string }>();
  readonly #harmless = new Set<number>();
  #links: LinkList | undefined;
  #unread: Unread | undefined;

  constructor(private readonly message: Message) {}

  link(link: WrittenLink, foundIn: string): void {
    this.#links ??= new LinkList(this.message.links);
    this.#links.add(link, foundIn);
  }

  links(links: readonly Link[]): void {
    if (links.length > 0) this.#links = new LinkList([...(this.#links ?? this.message).links, ...links]);
  }

  /** `source` keeps apart files of one name, so that a harmless one cannot pad the other. */
  text(source: number, filename: string, text: string): void {
    const key = `${source} ${filename}`;
    const document = this.#documents.get(key) ?? { filename, text: "" };
    const room = MAX_DOCUMENT_CHARS - document.text.length;
    // White space takes no room, so it cannot push the words out.
    const added = room > 0 ? tidyText(text).slice(0, room) : "";
    if (added === "") return;
    document.text += document.text === "" ? added : `\n${added}`;
    this.#documents.set(key, document);
  }

  harmless(source: number): void {
    this.#harmless.add(source);
  }

  reason(reason: Reason): void {
    if (!Number.isFinite(reason.weight)) throw new TypeError(`a plugin gave "${reason.code}" no numeric weight`);
    const key = reason.code === "plugin" ? `plugin ${reason.evidence.plugin}` : reason.code;
    const earlier = this.#reasons.get(key);
    if (!earlier || reason.weight > earlier.weight) this.#reasons.set(key, reason);
  }

  unread(unread: Unread): void {
    if (!this.#unread || (unread.warns && !this.#unread.warns)) this.#unread = unread;
  }

  enlargedMessage(): Message {
    const { message } = this;
    if (!this.#links && this.#documents.size + this.#harmless.size === 0) return message;
    const documents = Array.from(this.#documents.values(), (document) => ({ ...document }));
    return {
      ...message,
      links: (this.#links ?? message).links,
      documents,
      harmlessFiles: this.#harmless.size,
    };
  }

  inspected(message: Message): Inspected {
    return { message, reasons: [...this.#reasons.values()], unread: this.#unread };
  }
}
