// One message's pass through the plugins, within limits of time, files and bytes.
// A file that is left unread for any cause is reported as such, never passed over in silence.
import type { Reason } from "../detect/reason.js";
import { LinkList } from "../mail/links/link-list.js";
import { type Attachment, type Message, UnreadableMessageError } from "../mail/message.js";
import { tidyText } from "../mail/tidy-text.js";
import type { InspectedFile, Plugin, Report, WrittenLink } from "./api.js";
import { kindOf } from "./file-kind.js";

export interface Inspected {
  /** With the links that plugins found, and with their text if its own is next to nothing. */
  readonly message: Message;
  /** At most one for each code and user's plugin. */
  readonly reasons: readonly Reason[];
}

/** A fault of the installation, which must not pass for a damaged file. */
export class PluginLoadError extends Error {
  override readonly name = "PluginLoadError";

  constructor(cause: unknown) {
    super(`a bundled plugin cannot be loaded (${String(cause).split("\n", 1)[0]}); install Mailweir again`, { cause });
  }
}

const MAX_INNER_FILES = 200;
const MAX_INNER_BYTES = 100 * 1024 * 1024;
const MAX_FILE_DEPTH = 4;
const MAX_ADDED_TEXT_CHARS = 20_000;
/** A body shorter than this says little more than "see the attachment". */
const NEXT_TO_EMPTY_CHARS = 200;
/** Damaged and password-protected files are common in honest mail, so this only tips a close case. */
const NOT_READ_WEIGHT = 1.5;

export class Inspection implements Report {
  readonly message: Message;
  readonly #deadline: number;
  readonly #reasons = new Map<string, Reason>();
  #files: Attachment[];
  #links: LinkList | undefined;
  #text = "";
  #innerFiles = 0;
  #innerBytes = 0;

  constructor(message: Message, timeLimitMs: number) {
    this.message = message;
    this.#files = [...message.attachments];
    this.#deadline = performance.now() + timeLimitMs;
  }

  async run(plugins: readonly Plugin[]): Promise<Inspected> {
    for (const plugin of plugins) if (plugin.inspectMessage) await this.#inTime(plugin.inspectMessage(this));
    for (let depth = 0; this.#files.length > 0; depth++) {
      const files = this.#files;
      this.#files = [];
      for (const file of files) {
        if (depth > MAX_FILE_DEPTH) this.#notRead(file);
        else await this.#inspectFile({ ...file, kind: kindOf(file) }, plugins);
      }
    }
    const message = this.#enlargedMessage();
    for (const plugin of plugins) {
      if (!plugin.inspectUrl) continue;
      for (const { target } of message.links) {
        const reason = plugin.inspectUrl(target);
        if (reason) this.reason(reason);
      }
    }
    return { message, reasons: [...this.#reasons.values()] };
  }

  link(link: WrittenLink, foundIn: string): void {
    this.#links ??= new LinkList(this.message.links);
    this.#links.add(link, foundIn);
  }

  text(text: string): void {
    this.#text += `\n${text.slice(0, Math.max(0, MAX_ADDED_TEXT_CHARS - this.#text.length))}`;
  }

  file(filename: string, content: Buffer): void {
    this.#innerBytes += content.length;
    if (++this.#innerFiles > MAX_INNER_FILES || this.#innerBytes > MAX_INNER_BYTES) {
      throw new Error("too many files inside attachments");
    }
    this.#files.push({ filename, contentType: "", head: () => content, content: () => content });
  }

  reason(reason: Reason): void {
    if (!Number.isFinite(reason.weight)) throw new TypeError(`a plugin gave "${reason.code}" no numeric weight`);
    const key = reason.code === "plugin" ? `plugin ${reason.evidence.plugin}` : reason.code;
    const earlier = this.#reasons.get(key);
    if (!earlier || reason.weight > earlier.weight) this.#reasons.set(key, reason);
  }

  checkTime(): void {
    if (performance.now() > this.#deadline) throw new Error("the plugins' time for this message is spent");
  }

  async #inspectFile(file: InspectedFile, plugins: readonly Plugin[]): Promise<void> {
    for (const plugin of plugins) {
      if (!plugin.inspectFile || plugin.kinds?.includes(file.kind) === false) continue;
      try {
        // Past the deadline each file is still begun, so that slow decoys cannot shield one that is quickly judged.
        await this.#inTime(plugin.inspectFile(file, this));
      } catch (error) {
        if (error instanceof UnreadableMessageError || error instanceof PluginLoadError) throw error;
        this.#notRead(file);
      }
    }
  }

  async #inTime(work: void | Promise<void>): Promise<void> {
    if (!work) return;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const wait = Math.max(0, this.#deadline - performance.now());
      timer = setTimeout(() => reject(new Error("a plugin did not finish in time")), wait);
    });
    await Promise.race([work, late]).finally(() => clearTimeout(timer));
  }

  #notRead({ filename, contentType }: Attachment): void {
    this.reason({
      code: "attachment-not-read",
      evidence: { filename: filename || contentType },
      weight: NOT_READ_WEIGHT,
    });
  }

  #enlargedMessage(): Message {
    const { message } = this;
    if (!this.#links && this.#text === "") return message;
    return {
      ...message,
      text: message.text.length < NEXT_TO_EMPTY_CHARS ? tidyText(message.text + this.#text) : message.text,
      links: this.#links?.links ?? message.links,
    };
  }
}
