// What the log keeps of a message's files, so that other mail with the same file can be found.
import { hash } from "node:crypto";
import { type Attachment, isPicture } from "../mail/message.js";

const MAX_ATTACHMENTS = 20;
const MAX_NAME_CHARS = 150;

export interface AttachmentNote {
  /** "" for a file without one. */
  readonly name: string;
  /** As declared. */
  readonly type: string;
  /** Of the decoded file, as is its hash. */
  readonly size: number;
  readonly sha256: string;
}

/** The end of a name says what kind of file it is, so a long one loses its middle. */
export const shortened = (name: string): string =>
  name.length > MAX_NAME_CHARS ? `${name.slice(0, MAX_NAME_CHARS - 31)}…${name.slice(-30)}` : name;

/** Pictures come last, so that a row of logos does not push a document out. */
export function notesOn(attachments: readonly Attachment[], most: number = MAX_ATTACHMENTS): AttachmentNote[] {
  return attachments
    .toSorted((a, b) => Number(isPicture(a)) - Number(isPicture(b)))
    .slice(0, most)
    .map(({ filename, contentType, content }) => ({
      name: shortened(filename),
      type: shortened(contentType),
      size: content().length,
      sha256: hash("sha256", content()),
    }));
}
