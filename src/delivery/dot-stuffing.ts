// Turns a message into the bytes of a DATA command, a block at a time.
// No server, however it reads a bare CR or LF, finds an end of data in them, and every dot reaches the reader.

const CR = 0x0d;
const LF = 0x0a;
const DOT = 0x2e;
/** Bytes of message in a block, which bounds the copies made of a large message. */
const BLOCK_SIZE = 256 * 1024;

/** The last block ends with the final dot. */
export function* dataBlocks(pieces: readonly Buffer[]): Generator<{ bytes: Buffer; last: boolean }> {
  let parts: Buffer[] = [];
  let size = 0;
  let before = Buffer.from("\r\n");
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += BLOCK_SIZE) {
      if (size >= BLOCK_SIZE) {
        yield { bytes: Buffer.concat(parts), last: false };
        parts = [];
        size = 0;
      }
      const slice = piece.subarray(start, start + BLOCK_SIZE);
      parts.push(stuffed(slice, before, piece[start + slice.length]));
      size += slice.length;
      before = Buffer.concat([before, slice.subarray(-2)]).subarray(-2);
    }
  }
  parts.push(Buffer.from(before[0] === CR && before[1] === LF ? ".\r\n" : "\r\n.\r\n"));
  yield { bytes: Buffer.concat(parts), last: true };
}

/** `before` holds the two bytes in front of the slice, and `after` the one behind it, where that is known. */
function stuffed(slice: Buffer, before: Buffer, after: number | undefined): Buffer {
  const byteAt = (index: number): number | undefined => (index < 0 ? before[2 + index] : (slice[index] ?? after));
  let output: Buffer | undefined;
  let written = 0;
  let copied = 0;
  for (let dot = slice.indexOf(DOT); dot >= 0; dot = slice.indexOf(DOT, dot + 1)) {
    const previous = byteAt(dot - 1);
    if (previous !== LF && previous !== CR) continue;
    const next = byteAt(dot + 1);
    // A bare CR may be binary data, so it stays unless the dot stands alone behind it.
    if (previous === CR && next !== CR && next !== LF && next !== undefined) continue;
    output ??= Buffer.allocUnsafe(slice.length * 3 + 3);
    // RFC 5321 4.5.2 doubles a dot that begins a line. Servers differ on whether a bare CR or LF ends one
    // (2.3.8), so in front of a dot it becomes CRLF.
    const bareLf = previous === LF && byteAt(dot - 2) !== CR;
    written += slice.copy(output, written, copied, bareLf && dot > 0 ? dot - 1 : dot);
    written += output.write(bareLf ? "\r\n." : previous === CR ? "\n." : ".", written, "latin1");
    copied = dot;
  }
  return output ? output.subarray(0, written + slice.copy(output, written, copied)) : slice;
}
