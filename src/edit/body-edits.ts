// Walks the MIME tree and splices changed text parts back into the body. Every byte outside those parts is kept:
// attachments, attached messages, boundaries, preambles.
import { headerValue } from "../mail/header-block.js";
import { UnreadableMessageError } from "../mail/message.js";
import { partBytes } from "../mail/mime/content.js";
import { type Part, parsePart } from "../mail/mime/part.js";
import { applyEdits, lineEndOf } from "./apply-edits.js";
import type { Edit } from "./edit.js";
import { changeText, type TextChange } from "./text-part.js";

const SEALED_TYPE = /^(?:multipart\/(?:signed|encrypted)|application\/(?:x-)?(?:pkcs7-mime|pgp(?:-encrypted)?))$/;
const PGP_ARMOUR = /^-----BEGIN PGP (?:SIGNED )?MESSAGE-----\s*$/m;

/** The tree of a message whose body may be changed: not signed or encrypted, no invitation, within the limits. */
export function editableTree(raw: Buffer): Part | undefined {
  try {
    const root = parsePart(raw, { parts: 0, headerBytes: 0 });
    return mustStay(root) ? undefined : root;
  } catch (error) {
    if (error instanceof UnreadableMessageError) return undefined;
    throw error;
  }
}

function mustStay(part: Part): boolean {
  const { contentType, parameters, attached, children } = part;
  if (SEALED_TYPE.test(contentType)) return true;
  // RFC 6047 2.4: an invitation names its method. A calendar file that is merely attached is like any other file.
  if (contentType === "text/calendar") return parameters.method !== undefined || !attached;
  if (contentType === "text/plain" && isShownText(part)) return PGP_ARMOUR.test(partBytes(part).toString("latin1"));
  return children.some(mustStay);
}

/** A text with a file name is a file, unless it is all that the message has and is meant to be shown. */
function isShownText({ headers, contentType, attached, filename, depth }: Part): boolean {
  // The reader takes a part of a broken type for text. Another program may find a file in it.
  const isText =
    /^text\/(?:plain|html)$/.test(contentType) && /^(?:$|text|;)/i.test(headerValue(headers, "content-type") ?? "");
  const isNamed = filename !== "";
  return isText && (depth === 0 ? !(attached && isNamed) : !attached && !isNamed);
}

/** The parts with which the message may open: its first text, in each of its alternatives. */
export function openingParts(part: Part): Part[] {
  if (isShownText(part)) return [part];
  const ofChildren = part.children.map(openingParts).filter((parts) => parts.length > 0);
  // With a banner in it, an empty text would be shown in place of the real one.
  const filled = ofChildren.filter((parts) => parts.some(({ body }) => body.some((byte) => byte > 0x20)));
  const candidates = filled.length > 0 ? filled : ofChildren;
  return part.contentType === "multipart/alternative" ? candidates.flat() : (candidates[0] ?? []);
}

/** `changeFor` is asked about each text part that clients show, and may pass over it. */
export function changeTexts(raw: Buffer, root: Part, changeFor: (part: Part) => TextChange | undefined): Edit[] {
  const lineEnd = lineEndOf(raw);
  const editsOf = (part: Part): Edit[] => {
    const change = isShownText(part) && changeFor(part);
    if (change) return changeText(part, change, lineEnd);
    const pieces: Buffer[] = [];
    let at = 0;
    for (const child of part.children) {
      const edits = editsOf(child);
      if (edits.length === 0) continue;
      const start = child.raw.byteOffset - part.body.byteOffset;
      pieces.push(part.body.subarray(at, start), ...applyEdits(child.raw, edits, lineEnd));
      at = start + child.raw.length;
      // An empty part may share its line end with the boundary before it.
      if (part.body[at] === 0x2d) pieces.push(Buffer.from(lineEnd));
    }
    if (pieces.length === 0) return [];
    return [{ kind: "replace-body", body: Buffer.concat([...pieces, part.body.subarray(at)]) }];
  };
  const edits = editsOf(root);
  const needsVersion = edits.length > 1 && headerValue(root.headers, "mime-version") === undefined;
  return needsVersion ? [{ kind: "add-header", name: "MIME-Version", value: "1.0" }, ...edits] : edits;
}

/** For a message of attachments alone: a new first part, where its type allows for one. */
export function prependText(raw: Buffer, root: Part, text: string): Edit[] {
  const first = root.children[0];
  if (root.contentType !== "multipart/mixed" || !first) return [];
  const lineEnd = lineEndOf(raw);
  const blank = Buffer.from(`Content-Type: text/plain; charset=utf-8${lineEnd}${lineEnd}`);
  const change: TextChange = { prefix: text, rewrite: (rest) => rest };
  const part = applyEdits(blank, changeText(parsePart(blank, { parts: 0, headerBytes: 0 }, 1), change, lineEnd));
  const delimiter = Buffer.from(`${lineEnd}--${root.parameters.boundary}${lineEnd}`);
  const at = first.raw.byteOffset - root.body.byteOffset;
  if (root.body[at - 1] !== 0x0a) return [];
  const body = Buffer.concat([root.body.subarray(0, at), ...part, delimiter, root.body.subarray(at)]);
  return [{ kind: "replace-body", body }];
}
