// Uuencoding (POSIX uuencode), as a transfer encoding and in the middle of plain text, where Outlook and
// Thunderbird show such a block as an attachment.

export interface UuencodedFile {
  readonly filename: string;
  /** Where the block stands in the text, from `begin` to past `end`. */
  readonly start: number;
  readonly end: number;
}

const BEGIN = /^begin [0-7]{3,4} +(\S[^\r\n]*)\r?\n(?=[!-_][ -`]{2})/gm;
const DATA_LINE = /[ -`]{0,100}(?:\r?\n|$)/y;
const END = /end[ \t]*(?:\r?\n|$)/y;
/** Capitals and spaces are valid data too, and a client that knows no uuencoding shows them. */
const LEGIBLE = /HTTPS?:\/\/|(?: [A-Z]{2,20}){5}/;
const MAX_LINE_BYTES = 63;
const MAX_GROWTH = 2;

export function uuencodedFiles(text: string): UuencodedFile[] {
  if (!text.includes("begin ")) return [];
  const files: UuencodedFile[] = [];
  for (const { 0: line, 1: filename = "", index: start } of text.matchAll(BEGIN)) {
    let end = start + line.length;
    for (DATA_LINE.lastIndex = end; end < text.length && DATA_LINE.test(text); ) end = DATA_LINE.lastIndex;
    END.lastIndex = end;
    if (end > start + line.length) files.push({ filename, start, end: END.test(text) ? END.lastIndex : end });
  }
  return files;
}

/** The stretches of a text that are for the reader and those that are only data, in turn, beginning with the former. */
export function splitAtFiles(text: string, files = uuencodedFiles(text)): string[] {
  const pieces: string[] = [];
  let at = 0;
  for (const { start, end } of files) {
    const block = text.slice(start, end);
    if (LEGIBLE.test(block) || !/\nend\s*$/.test(block.slice(-20))) continue;
    pieces.push(text.slice(at, start), block);
    at = end;
  }
  return [...pieces, text.slice(at)];
}

export function decodeUuencoded(encoded: string): Buffer {
  const begin = /^begin [0-7]{3,4}\b.*\r?\n/m.exec(encoded);
  // Spaces at the end of a line get lost on the way, so a line may be shorter than its count says.
  const decoded = Buffer.alloc(MAX_GROWTH * encoded.length + MAX_LINE_BYTES);
  let out = 0;
  for (let at = begin ? begin.index + begin[0].length : 0; at < encoded.length && out < MAX_GROWTH * encoded.length; ) {
    const next = encoded.indexOf("\n", at) + 1 || encoded.length + 1;
    const line = encoded.slice(at, next - 1).trimEnd();
    if (line === "end") break;
    const sixBits = (index: number): number => (index < line.length ? (line.charCodeAt(index) - 0x20) & 0x3f : 0);
    const count = sixBits(0);
    for (let [read, written] = [1, 0]; written < count; read += 4, written += 3) {
      const three = (sixBits(read) << 18) | (sixBits(read + 1) << 12) | (sixBits(read + 2) << 6) | sixBits(read + 3);
      decoded.writeUIntBE(three, out + written, 3);
    }
    out += count;
    at = next;
  }
  return decoded.subarray(0, out);
}
