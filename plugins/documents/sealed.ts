// Takes a file out of its signature (.p7m). What is encrypted for its recipient cannot be read, and is reported so.
import { type InspectedFile, type Report, signedContent } from "../../src/plugins/api.js";
import { costOf } from "./words.js";

export function readSealed({ filename, content }: InspectedFile, report: Report): void {
  report.later(costOf(content()), (later) => {
    const bytes = content();
    // Some programs save a signed file in base64, with or without the lines of PEM around it.
    const isBase64 = /^(?:-----BEGIN (?:PKCS7|CMS)|MI)/.test(bytes.toString("latin1", 0, 20));
    const inner = signedContent(isBase64 ? Buffer.from(String(bytes).replace(/^-----.*/gm, ""), "base64") : bytes);
    const name = filename.slice(filename.lastIndexOf("/") + 1).replace(/\.p7m$/i, "");
    if (!inner) later.unread("format");
    else if (inner.length > 0) later.file(`${filename}/${name}`, inner);
  });
}
