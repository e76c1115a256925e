// Restores the original links in a text, a message or an mbox. Whatever holds no click link keeps its bytes.
import { splitHeaderBlock } from "../mail/header-block.js";
import { decodeText } from "../mail/mime/content.js";
import { applyEdits } from "./apply-edits.js";
import { escapeHtml } from "./banner.js";
import { changeTexts, editableTree } from "./body-edits.js";
import { unwrapClickLinks } from "./click-link.js";

const MESSAGE_HEADER = /^(?:from|received|content-type|content-transfer-encoding)$/;

export function unwrapFile(bytes: Buffer): Buffer {
  if (bytes.toString("latin1", 0, 5) !== "From ") return unwrapOne(bytes);
  // The group keeps the empty line between two messages out of both.
  const pieces = bytes.toString("latin1").split(/(?<=\n)(\r?\n)(?=From )/);
  return Buffer.concat(pieces.map((piece) => unwrapOne(Buffer.from(piece, "latin1"))));
}

function unwrapOne(bytes: Buffer): Buffer {
  if (/^(?:fffe|feff)/.test(bytes.toString("hex", 0, 2))) return unwrapOne(Buffer.from(decodeText(bytes)));
  if (!splitHeaderBlock(bytes).fields.some(({ name }) => MESSAGE_HEADER.test(name))) {
    return Buffer.from(unwrapClickLinks(bytes.toString("latin1"), undefined, inAscii), "latin1");
  }
  const root = editableTree(bytes);
  if (!root) return bytes;
  const edits = changeTexts(bytes, root, ({ contentType }) => ({
    rewrite: (text) => unwrapClickLinks(text, undefined, contentType === "text/html" ? escapeHtml : inAscii),
  }));
  return Buffer.concat(applyEdits(bytes, edits));
}

function inAscii(url: string): string {
  return url.replace(/[^!-~]+/g, encodeURIComponent);
}
