// Turns the pipeline's result into the packets that end a message, so that the mail server makes the same changes
// that `applyEdits` makes to bytes.
import { MailError } from "../../delivery/mail-error.js";
import type { Edit } from "../../edit/edit.js";
import { MAX_CHUNK_BYTES, type Reply } from "./packet.js";

/** Postfix reads the header anew for each change. Only forged headers by the thousand come near this. */
const MAX_HEADER_CHANGES = 1000;

const tooManyForged = (): MailError => new MailError(552, "5.3.4", "The message has too many forged headers");

export const DISCARD: readonly Reply[] = [["d"]];

/** `dropped` are recipients exactly as the mail server named them. */
export function acceptance(edits: readonly Edit[], dropped: readonly string[], leadingSpace: boolean): Reply[] {
  // The protocol folds with a bare LF.
  const wire = (value: string): string => (leadingSpace ? " " : "") + value.replaceAll("\r\n", "\n");
  const changes: { occurrence: number; reply: Reply }[] = [];
  const additions: Reply[] = [];
  const body: Reply[] = [];
  for (const edit of edits) {
    if (edit.kind === "add-header") additions.unshift(["i", 0, edit.name, wire(edit.value)]);
    else if (edit.kind === "remove-late-forgeries") throw tooManyForged();
    else if (edit.kind === "replace-body") {
      for (let at = 0; at === 0 || at < edit.body.length; at += MAX_CHUNK_BYTES) {
        body.push(["b", edit.body.subarray(at, at + MAX_CHUNK_BYTES)]);
      }
    } else {
      const value = edit.kind === "change-header" ? wire(edit.value) : "";
      changes.push({ occurrence: edit.occurrence, reply: ["m", edit.occurrence, edit.name, value] });
    }
  }
  if (changes.length > MAX_HEADER_CHANGES) throw tooManyForged();
  // Postfix counts a name's headers anew for each command. From the last one up, and before any is added, no count moves.
  changes.sort((a, b) => b.occurrence - a.occurrence);
  const deletions = dropped.map((recipient): Reply => ["-", recipient]);
  return [...deletions, ...changes.map(({ reply }) => reply), ...additions, ...body, ["a"]];
}

export function refusal(error: MailError): Reply[] {
  // The mail server reads the text as a printf format.
  return [["y", error.reply.replace(/[^ -~]/g, "?").replaceAll("%", "%%")]];
}
