// Undoes ASCII85Decode (ISO 32000-1, 7.4.3), in which ReportLab wraps its JPEGs. PDFium does it twice
// for each picture, to tell the size and then to give the bytes, which is a fifth of the cost of a scanned page.
const [FIRST_DIGIT, LAST_DIGIT, ZEROS, END, SPACE] = [0x21, 0x75, 0x7a, 0x7e, 0x20];

/** Undefined for anything irregular, on which PDFium must have the last word. */
export function decodeAscii85(encoded: Uint8Array): Buffer | undefined {
  const decoded = Buffer.allocUnsafeSlow(encoded.length + 4);
  const from = new DataView(encoded.buffer, encoded.byteOffset, encoded.length);
  const to = new DataView(decoded.buffer);
  const size = encoded.length;
  let filled = 0;
  let group = 0;
  let digits = 0;
  for (let at = 0; at < size && filled < size; at++) {
    if (digits === 0 && at + 5 < size && areDigits(from.getInt32(at))) {
      group = groupOf(from.getInt32(at));
      digits = 4;
      at += 4;
    }
    const char = from.getUint8(at);
    if (char >= FIRST_DIGIT && char <= LAST_DIGIT) {
      group = (Math.imul(group, 85) + char - FIRST_DIGIT) | 0;
      if (++digits < 5) continue;
    } else if (char === END) {
      for (let missing = digits; missing < 5; missing++) group = (Math.imul(group, 85) + 84) | 0;
      to.setInt32(filled, group);
      return decoded.subarray(0, filled + Math.max(0, digits - 1));
    } else if (char === 0x0a || char === 0x0d || char === SPACE) continue;
    else if (char !== ZEROS || digits > 0) return undefined;
    to.setInt32(filled, group);
    filled += 4;
    group = 0;
    digits = 0;
  }
  return undefined;
}

/** Whether all four bytes are: one below the first digit borrows, and one above the last carries, into its top bit. */
function areDigits(word: number): boolean {
  return (((word - 0x21212121) | (word + 0x0a0a0a0a) | word) & 0x80808080) === 0;
}

function groupOf(word: number): number {
  const four = (word - 0x21212121) | 0;
  return (((four >> 24) * 85 + ((four >> 16) & 255)) * 85 + ((four >> 8) & 255)) * 85 + (four & 255);
}
