// Applies edits to the bytes of a message or a MIME part. Whatever no edit names keeps every byte, and is not copied.
import { type HeaderField, splitHeaderBlock } from "../mail/header-block.js";
import type { Edit } from "./edit.js";
import { withoutLateForgeries } from "./late-forgeries.js";

/** The edited message in pieces, most of them views of `raw`. Added headers stand in the order of their edits. */
export function applyEdits(raw: Buffer, edits: readonly Edit[], lineEnd = lineEndOf(raw)): Buffer[] {
  if (edits.length === 0) return [raw];
  const { fields, start, end, bodyStart } = splitHeaderBlock(raw);
  const bytesOf = (text: string): Buffer => Buffer.from(text.replaceAll("\r\n", lineEnd), "latin1");

  let added = "";
  let body: Uint8Array | undefined;
  let hasLateForgeries = false;
  const replacements = new Map<string, string>();
  for (const edit of edits) {
    if (edit.kind === "add-header") added += `${edit.name}: ${edit.value}\r\n`;
    else if (edit.kind === "replace-body") body = edit.body;
    else if (edit.kind === "remove-late-forgeries") hasLateForgeries = true;
    else {
      const line = edit.kind === "change-header" ? `${edit.name}: ${edit.value}\r\n` : "";
      replacements.set(`${edit.name.toLowerCase()}:${edit.occurrence}`, line);
    }
  }
  const lacksEmptyLine = bodyStart === end;
  if (fields.length === 0 && lacksEmptyLine && !body) added += "\r\n";
  // A first line that begins with a space would continue our last header, in the sender's words.
  else if (fields.length > 0 && (raw[start] === 0x20 || raw[start] === 0x09)) added += "X-Stray-Line:";

  const pieces = [raw.subarray(0, start), bytesOf(added)];
  let at = start;
  for (const field of replacements.size > 0 ? numbered(fields) : []) {
    const line = replacements.get(`${field.name}:${field.occurrence}`);
    if (line === undefined) continue;
    pieces.push(raw.subarray(at, field.start), bytesOf(line));
    at = field.end;
  }
  if (body) {
    const lacksLineEnd = at < end && raw[end - 1] !== 0x0a;
    const gap = bytesOf("\r\n".repeat(Number(lacksLineEnd) + Number(lacksEmptyLine)));
    pieces.push(raw.subarray(at, bodyStart), gap, Buffer.from(body.buffer, body.byteOffset, body.length));
  } else if (hasLateForgeries) pieces.push(raw.subarray(at, end), ...withoutLateForgeries(raw.subarray(end)));
  else pieces.push(raw.subarray(at));
  return pieces.filter((piece) => piece.length > 0);
}

/** How many bytes the edits add, at most. Postfix does not get back the room of a header that is removed or changed. */
export function growthBy(raw: Buffer, edits: readonly Edit[]): number {
  let growth = 0;
  for (const edit of edits) {
    if (edit.kind === "replace-body") growth += edit.body.length - (raw.length - splitHeaderBlock(raw).bodyStart);
    else if ("value" in edit) growth += `${edit.name}: \r\n`.length + edit.value.length;
  }
  return growth;
}

export interface NumberedField extends HeaderField {
  readonly occurrence: number;
}

/** Each field with its place among those of its name, from 1. */
export function numbered(fields: readonly HeaderField[]): NumberedField[] {
  const counts = new Map<string, number>();
  return fields.map((field) => {
    const occurrence = (counts.get(field.name) ?? 0) + 1;
    counts.set(field.name, occurrence);
    return { ...field, occurrence };
  });
}

/** CRLF, unless the first line says that this is a file with Unix line ends. */
export function lineEndOf(raw: Buffer): string {
  const at = raw.indexOf(0x0a);
  return at < 0 || raw[at - 1] === 0x0d ? "\r\n" : "\n";
}
