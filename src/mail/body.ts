// Walks the MIME tree as a graphical client does, and gathers the text, links and files of the parts that it meets.
import { decodeHeaderText, parseSender } from "./address.js";
import { headerValue, splitHeaderBlock } from "./header-block.js";
import { readHtml } from "./html/read-html.js";
import { enforceLimit } from "./limits.js";
import { LinkList } from "./links/link-list.js";
import type { AttachedMessage, Attachment } from "./message.js";
import { partBytes, partHead, partText } from "./mime/content.js";
import { type Part, parsePart, type Tally } from "./mime/part.js";
import { signedContent } from "./mime/signed-data.js";
import { splitAtFiles, uuencodedFiles } from "./mime/uuencode.js";
import { tidyText } from "./tidy-text.js";

const ATTACHED_MESSAGE = /^message\/(?:rfc822|global|news)$/;
const SHOWN_AS_PLAIN = /^(?:text\/(?:plain|enriched|richtext)|message\/(?:global-)?delivery-status)$/;

export class Body {
  readonly tally: Tally = { parts: 0, headerBytes: 0 };
  readonly text: string[] = [];
  readonly hiddenText: string[] = [];
  readonly alternativeText: string[] = [];
  readonly markup: string[] = [];
  readonly links = new LinkList();
  readonly attachments: Attachment[] = [];
  readonly attachedMessages: AttachedMessage[] = [];
  imageCount = 0;
  isAllHidden = false;
  #attachedBytes = 0;
  /** The parts that have been read. */
  readonly #met: Buffer[] = [];
  /** Messages in this one that had to be decoded. */
  readonly #decoded: Buffer[] = [];

  /** After the tree of `raw` has been read, reads the parts that only another program's way of cutting it gives. */
  readTangled(raw: Buffer): void {
    for (const message of [raw, ...this.#decoded]) {
      let met: Set<number> | undefined;
      for (const section of this.tally.boundaries?.tangledSections(message) ?? []) {
        met ??= new Set(
          this.#met.filter(({ buffer }) => buffer === message.buffer).map(({ byteOffset }) => byteOffset),
        );
        if (!met.has(section.byteOffset)) this.read(parsePart(section, this.tally, 1), true);
      }
    }
  }

  /** `shown` is false within an alternative that a graphical client passes over. */
  read(part: Part, shown: boolean): void {
    this.#met.push(part.raw);
    this.#readOne(part, shown);
    for (const other of part.otherReadings) this.#readOne(other, shown);
  }

  #readOne(part: Part, shown: boolean): void {
    const { contentType, children, filename } = part;
    const signed = isOpaque(part) ? signedMail(part) : undefined;
    if (contentType === "multipart/alternative") this.#readAlternatives(children, shown);
    else if (children.length > 0) for (const child of children) this.read(child, shown);
    else if (signed) this.read(this.#parseInner(signed, part), shown);
    else if (isMessage(part)) this.#readAttachedMessage(part, shown);
    else {
      // A client shows the only part of a message even if it is called an attachment.
      const inline = !part.attached || (part.depth === 0 && filename === "");
      const isHtml = contentType === "text/html";
      // RFC 2046 4.1.4: text of an unknown kind is shown as plain. Among other parts, clients offer it as a file.
      const isLoneText = part.depth === 0 && contentType.startsWith("text/") && contentType !== "text/calendar";
      const isBody = inline && (isHtml || SHOWN_AS_PLAIN.test(contentType));
      if (isBody && isHtml) this.#readHtml(part, shown);
      else if (isBody || (inline && isLoneText)) this.#readPlain(part, shown);
      if (!isBody || filename !== "") this.#attach(part);
    }
  }

  /** RFC 2046 5.1.4: the last alternative that the client can show wins. */
  #readAlternatives(alternatives: readonly Part[], shown: boolean): void {
    const chosen =
      alternatives.findLast((part) => holds(part, "text/html")) ??
      alternatives.findLast((part) => holds(part, "text/plain"));
    const [blocks, pictures] = [this.text.length, this.imageCount];
    if (chosen) this.read(chosen, shown);
    const blank = this.imageCount === pictures && this.text.slice(blocks).every((block) => block === "");
    for (const part of alternatives) if (part !== chosen) this.read(part, shown && blank);
  }

  #parseInner(bytes: Buffer, outer: Part): Part {
    if (bytes !== outer.body) {
      this.#attachedBytes += bytes.length;
      this.#decoded.push(bytes);
    }
    enforceLimit("bytes of decoded attached messages", this.#attachedBytes);
    return parsePart(bytes, this.tally, outer.depth + 1);
  }

  #readAttachedMessage(part: Part, shown: boolean): void {
    const message = this.#parseInner(partBytes(part), part);
    // A saved web page has the form of a message, but opens in a browser.
    if (/\.mht(?:ml)?$/i.test(part.filename)) this.#attachPages(message, part.filename);
    const header = (name: string): string => headerValue(message.headers, name) ?? "";
    const subject = decodeHeaderText(header("subject"));
    this.#write(subject, shown);
    this.links.addFrom(subject, "subject");
    const first = this.text.length;
    this.read(message, shown);
    const text = this.text.slice(first).find(Boolean);
    if (text) this.attachedMessages.push({ author: parseSender(header("from")), date: header("date"), text });
  }

  #attachPages(part: Part, filename: string): void {
    if (part.contentType === "text/html") this.#attach({ ...part, filename });
    for (const child of part.children) this.#attachPages(child, filename);
  }

  #readHtml(part: Part, shown: boolean): void {
    const { text, hiddenText, links, imageCount, embedded } = readHtml(this.#source(part, shown));
    // Nobody sends a blank page: if all of it seems hidden, the sender counts on a client that ignores those styles.
    const blank = text === "" && imageCount === 0;
    this.#write(blank ? hiddenText : text, shown);
    if (!blank) this.hiddenText.push(hiddenText);
    else if (shown && hiddenText !== "") this.isAllHidden = true;
    for (const link of links) this.links.add(blank ? { ...link, hidden: false } : link, "html");
    for (const file of embedded) this.attachments.push(file);
    if (shown) this.imageCount += imageCount;
  }

  #readPlain(part: Part, shown: boolean): void {
    const source = this.#source(part, shown);
    const files = uuencodedFiles(source);
    for (const { filename, start, end } of files) {
      enforceLimit("MIME parts", this.tally.parts++);
      const body = Buffer.from(source.slice(start, end), "latin1");
      this.#attach({ ...part, contentType: "application/octet-stream", encoding: "uuencode", filename, body });
    }
    const text = tidyText(
      splitAtFiles(source, files)
        .filter((_, index) => index % 2 === 0)
        .join(""),
    );
    this.#write(text, shown);
    this.links.addFrom(text, "text");
  }

  #source(part: Part, shown: boolean): string {
    const source = partText(part);
    if (shown) this.markup.push(source);
    return source;
  }

  #write(text: string, shown: boolean): void {
    (shown ? this.text : this.alternativeText).push(text);
  }

  #attach(part: Part): void {
    const { filename, contentType, headers } = part;
    // A picture with a Content-ID is counted where the HTML shows it.
    if (contentType.startsWith("image/") && headerValue(headers, "content-id") === undefined) this.imageCount++;
    let bytes: Buffer | undefined;
    this.attachments.push({
      filename,
      contentType,
      head: () => partHead(part),
      content: () => (bytes ??= partBytes(part)),
    });
  }
}

/** RFC 8551 3.10: S/MIME goes by its type, or else by this name. */
function isOpaque({ contentType, filename }: Part): boolean {
  return contentType.endsWith("pkcs7-mime") || (filename.length === 9 && filename.toLowerCase() === "smime.p7m");
}

/** A signed file, as in `invoice.pdf.p7m`, is left to the plugins. */
function signedMail(part: Part): Buffer | undefined {
  const content = /\.\w+\.p7m$/i.test(part.filename.slice(-20)) ? undefined : signedContent(partBytes(part));
  return content && /^(?:[!-9;-~]+:|\r?\n)/.test(content.toString("latin1", 0, 100)) ? content : undefined;
}

function isMessage(part: Part): boolean {
  if (ATTACHED_MESSAGE.test(part.contentType)) return true;
  return (
    /\.(?:eml|mht|mhtml)$/i.test(part.filename) &&
    part.contentType !== "text/html" &&
    splitHeaderBlock(partHead(part)).fields.length > 0
  );
}

function holds(part: Part, contentType: string): boolean {
  if (part.contentType === contentType) return !part.attached && part.body.length > 0;
  return part.children.some((child) => holds(child, contentType));
}
