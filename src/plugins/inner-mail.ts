// Reads a message that a plugin found inside a file, with the reader that the message around it got.
import type { Message } from "../mail/message.js";
import { readMessage } from "../mail/read-message.js";
import type { MailParts } from "./api.js";

export function readInnerMail(mail: Buffer | MailParts): Message {
  if (Buffer.isBuffer(mail)) return readMessage(mail);
  const part = (type: string, content = ""): string =>
    `--=\nContent-Type: text/${type}; charset=utf-8\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString("base64")}\n`;
  const mime = `Content-Type: multipart/alternative; boundary="="\n\n${part("plain", mail.text)}${part("html", mail.html)}--=--\n`;
  return { ...readMessage(Buffer.from(mime)), subject: mail.subject ?? "" };
}
