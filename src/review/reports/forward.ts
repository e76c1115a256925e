// Takes a forward apart: the messages attached to it, and what its sender wrote. Only the outer parts are read here,
// which the user's own mail program made; what a stranger wrote is left to a scanner.
import { UnreadableMessageError } from "../../mail/message.js";
import { partBytes, partText } from "../../mail/mime/content.js";
import { type Part, parsePart } from "../../mail/mime/part.js";

/** A forward quotes the original's headers near its top. */
const READ_BYTES = 16_384;

export interface Forward {
  readonly attached: readonly Buffer[];
  /** Its beginning: plain text, or else HTML as it is written. */
  readonly text: string;
  readonly isPlain: boolean;
}

const leavesOf = (part: Part): Part[] => (part.children.length > 0 ? part.children.flatMap(leavesOf) : [part]);
const isMessage = ({ contentType, filename }: Part): boolean =>
  /^message\/(?:rfc822|global)$/.test(contentType) || /\.eml$/i.test(filename);

export function readForward(raw: Buffer): Forward {
  let parts: Part[] = [];
  try {
    parts = leavesOf(parsePart(raw, { parts: 0, headerBytes: 0 }));
  } catch (error) {
    if (!(error instanceof UnreadableMessageError)) throw error;
  }
  const [plain, html] = ["text/plain", "text/html"].map((type) =>
    parts.find((part) => part.contentType === type && !part.attached),
  );
  const shown = plain ?? html;
  return {
    attached: parts.filter(isMessage).map(partBytes),
    text: shown ? partText({ ...shown, body: shown.body.subarray(0, READ_BYTES) }) : "",
    isPlain: plain !== undefined,
  };
}
