// Turns the bytes of a message into what its recipient meets. It reads any bytes, touches no network,
// and throws only UnreadableMessageError, for a message past one of the limits.
import { decodeHeaderText, parseMailboxes, parseSender } from "./address.js";
import { Body } from "./body.js";
import type { Message } from "./message.js";
import { parsePart } from "./mime/part.js";

export function readMessage(raw: Buffer): Message {
  const body = new Body();
  // Old Mac programs saved mail with CR alone.
  const lines = raw.includes(0x0a) ? raw : Buffer.from(raw.toString("latin1").replaceAll("\r", "\n"), "latin1");
  const root = parsePart(lines, body.tally);
  body.read(root, true);
  body.readTangled(lines);
  const { headers } = root;
  // Mail programs pass over a stray line among the headers. Postfix begins the body there, so both are read.
  const beforeStray = headers.find(({ end }, index) => end < (headers[index + 1]?.start ?? 0));
  if (beforeStray) body.read(parsePart(withEmptyLineAt(lines, beforeStray.end), body.tally), true);
  const values = (name: string): string[] => headers.filter((field) => field.name === name).map(({ value }) => value);
  // Of several From headers, most clients show the first.
  const senders = values("from").map(parseSender);
  const from = senders.find(({ address }) => address !== "") ?? senders[0] ?? { name: "", address: "" };
  const subject = decodeHeaderText(values("subject").find(Boolean) ?? "");
  body.links.addFrom(subject, "subject");
  body.links.addFrom(from.name, "sender-name");
  return {
    from,
    replyTo: values("reply-to")
      .flatMap(parseMailboxes)
      .filter(({ address }) => address !== ""),
    subject,
    headers: headers.map(({ name, value }) => ({ name, value })),
    text: joinBlocks(body.text),
    hiddenText: joinBlocks(body.hiddenText),
    isAllHidden: body.isAllHidden,
    markup: body.markup,
    alternativeText: joinBlocks(body.alternativeText),
    links: body.links.links,
    mailtoLinks: body.links.mailtoLinks,
    imageCount: body.imageCount,
    attachments: body.attachments,
    attachedMessages: body.attachedMessages,
    documents: [],
  };
}

function withEmptyLineAt(raw: Buffer, at: number): Buffer {
  return Buffer.concat([raw.subarray(0, at), Buffer.from("\n"), raw.subarray(at)]);
}

function joinBlocks(blocks: readonly string[]): string {
  return blocks.filter(Boolean).join("\n");
}
