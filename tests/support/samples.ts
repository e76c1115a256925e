// The sample messages, as they travel over SMTP.
import { readFileSync } from "node:fs";
import { installedPath } from "../../src/installation.js";

/** With CRLF line ends. `subject` replaces the sample's own, to tell messages apart. */
export function sample(name: "clean" | "phishing", subject?: string): Buffer {
  const text = readFileSync(installedPath("test-fixtures/samples", `${name}.eml`), "latin1").replace(/\r?\n/g, "\r\n");
  return Buffer.from(subject ? text.replace(/^Subject: .*/m, `Subject: ${subject}`) : text, "latin1");
}

/** The clean sample with an attachment that brings it to about `size` bytes. */
export function largeMessage(size: number): Buffer {
  const [head = "", ...body] = sample("clean").toString("latin1").split("\r\n\r\n");
  return Buffer.concat([
    Buffer.from(head.replace(/^Content-Type: .*/m, 'Content-Type: multipart/mixed; boundary="b"')),
    Buffer.from(`\r\n\r\n--b\r\n\r\n${body.join("\r\n\r\n")}\r\n--b\r\n`),
    Buffer.from('Content-Type: video/mp4; name="floor.mp4"\r\nContent-Transfer-Encoding: base64\r\n\r\n'),
    Buffer.alloc(size - (size % 78), `${"QUJD".repeat(19)}\r\n`),
    Buffer.from("--b--\r\n"),
  ]);
}
