// Turns the bytes of a message into what its recipient meets. It reads any bytes, touches no network,
// and throws only UnreadableMessageError, for a message past one of the limits.
import { decodeHeaderText, parseMailboxes, parseSender } from "./address.js";
import { headerValue } from "./header-block.js";
import { readHtml } from "./html/read-html.js";
import { enforceLimit } from "./limits.js";
import { LinkList } from "./links/link-list.js";
import { findTextLinks } from "./links/text-links.js";
import type { Attachment, Message } from "./message.js";
import { partBytes, partHead, partText } from "./mime/content.js";
import { type Part, parsePart, type Tally } from "./mime/part.js";
import { tidyText } from "./tidy-text.js";

const ATTACHED_MESSAGE = /^message\/(?:rfc822|global|news)$/;
const SHOWN_AS_PLAIN = /^(?:text\/(?:plain|enriched|richtext)|message\/(?:global-)?delivery-status)$/;

export function readMessage(raw: Buffer): Message {
  const body = new Body();
  const root = parsePart(raw, body.tally);
  body.read(root, true);
  const { headers } = root;
  const values = (name: string): string[] => headers.filter((field) => field.name === name).map(({ value }) => value);
  // Of several From headers, most clients show the first.
  const senders = values("from").map(parseSender);
  return {
    from: senders.find(({ address }) => address !== "") ?? senders[0] ?? { name: "", address: "" },
    replyTo: values("reply-to")
      .flatMap(parseMailboxes)
      .filter(({ address }) => address !== ""),
    subject: decodeHeaderText(values("subject").find(Boolean) ?? ""),
    headers: headers.map(({ name, value }) => ({ name, value })),
    text: joinBlocks(body.text),
    hiddenText: joinBlocks(body.hiddenText),
    alternativeText: joinBlocks(body.alternativeText),
    links: body.links.links,
    mailtoLinks: body.links.mailtoLinks,
    imageCount: body.imageCount,
    attachments: body.attachments,
  };
}

class Body {
  readonly tally: Tally = { parts: 0, headerBytes: 0 };
  readonly text: string[] = [];
  readonly hiddenText: string[] = [];
  readonly alternativeText: string[] = [];
  readonly links = new LinkList();
  readonly attachments: Attachment[] = [];
  imageCount = 0;
  #attachedBytes = 0;

  /** `shown` is false within an alternative that a graphical client passes over. */
  read(part: Part, shown: boolean): void {
    const { contentType, children, filename } = part;
    if (contentType === "multipart/alternative") this.#readAlternatives(children, shown);
    else if (children.length > 0) for (const child of children) this.read(child, shown);
    else if (ATTACHED_MESSAGE.test(contentType) || /\.eml$/i.test(filename)) this.#readAttachedMessage(part, shown);
    else {
      // A client shows the only part of a message even if it is called an attachment.
      const inline = !part.attached || (part.depth === 0 && filename === "");
      const isHtml = contentType === "text/html";
      const isBody = inline && (isHtml || SHOWN_AS_PLAIN.test(contentType));
      if (isBody && isHtml) this.#readHtml(part, shown);
      else if (isBody) this.#readPlain(part, shown);
      if (!isBody || filename !== "") this.#attach(part);
    }
  }

  /** RFC 2046 5.1.4: the last alternative that the client can show wins. */
  #readAlternatives(alternatives: readonly Part[], shown: boolean): void {
    const chosen =
      alternatives.findLast((part) => holds(part, "text/html")) ??
      alternatives.findLast((part) => holds(part, "text/plain"));
    if (chosen) this.read(chosen, shown);
    for (const part of alternatives) if (part !== chosen) this.read(part, shown && !chosen);
  }

  #readAttachedMessage(part: Part, shown: boolean): void {
    const bytes = partBytes(part);
    if (bytes !== part.body) this.#attachedBytes += bytes.length;
    enforceLimit("bytes of decoded attached messages", this.#attachedBytes);
    const message = parsePart(bytes, this.tally, part.depth + 1);
    this.#write(decodeHeaderText(headerValue(message.headers, "subject") ?? ""), shown);
    this.read(message, shown);
  }

  #readHtml(part: Part, shown: boolean): void {
    const { text, hiddenText, links, imageCount, embedded } = readHtml(partText(part));
    this.#write(text, shown);
    this.hiddenText.push(hiddenText);
    for (const link of links) this.links.add(link, "html");
    for (const file of embedded) this.attachments.push(file);
    if (shown) this.imageCount += imageCount;
  }

  #readPlain(part: Part, shown: boolean): void {
    const text = tidyText(partText(part));
    this.#write(text, shown);
    for (const url of findTextLinks(text)) this.links.add({ url }, "text");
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

function holds(part: Part, contentType: string): boolean {
  if (part.contentType === contentType) return !part.attached && part.body.length > 0;
  return part.children.some((child) => holds(child, contentType));
}

function joinBlocks(blocks: readonly string[]): string {
  return blocks.filter(Boolean).join("\n");
}
