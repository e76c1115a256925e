// A file written into HTML as a data: address (RFC 2397) is an attachment in all but name.
import { unescape as unescapePercent } from "node:querystring";
import type { Attachment } from "../message.js";

export function embeddedFile(address: string | undefined, filename = ""): Attachment | undefined {
  const match = address === undefined ? null : /^\s*data:([^,;]*)([^,]{0,200}),/i.exec(address);
  if (!match) return undefined;
  const [prefix, contentType = "", parameters = ""] = match;
  let bytes: Buffer | undefined;
  const content = (): Buffer => {
    if (bytes) return bytes;
    const data = unescapePercent(match.input.slice(prefix.length));
    bytes = Buffer.from(data, /base64/i.test(parameters) ? "base64" : "utf8");
    return bytes;
  };
  return { filename, contentType: contentType.trim().toLowerCase(), head: content, content };
}
