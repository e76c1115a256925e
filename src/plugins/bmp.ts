// Reads Windows bitmaps, which mail programs show and sharp does not know: a header, a palette, and plain rows.
import { NotReadError } from "./errors.js";

export interface Bitmap {
  readonly width: number;
  readonly height: number;
  /** One grey byte a pixel, from the top. */
  pixels(): Uint8Array;
}

const FILE_HEADER_BYTES = 14;
const INFO_HEADER_BYTES = 40;
const [PLAIN, BIT_FIELDS] = [0, 3];
const DEPTHS = [1, 4, 8, 16, 24, 32];

export function openBmp(file: Buffer): Bitmap {
  const [start, headerBytes] = [file.readUInt32LE(10), file.readUInt32LE(14)];
  // A negative height says that the top row comes first.
  const [width, rows, depth] = [file.readInt32LE(18), file.readInt32LE(22), file.readUInt16LE(28)];
  const isKnown = DEPTHS.includes(depth) && [PLAIN, BIT_FIELDS].includes(file.readUInt32LE(30));
  if (headerBytes < INFO_HEADER_BYTES || !isKnown) throw new NotReadError("format");
  if (width <= 0 || rows === 0) throw new NotReadError("damaged");
  const [height, stride] = [Math.abs(rows), Math.ceil((width * depth) / 32) * 4];

  // What a short file lacks is black, as browsers show the rows that are there.
  const byte = (at: number): number => file[at] ?? 0;
  const colour = (at: number): number => (byte(at) + 2 * byte(at + 1) + byte(at + 2)) >> 2;
  function grey(row: number, x: number): number {
    const at = row + ((x * depth) >> 3);
    if (depth > 16) return colour(at);
    // The upper byte holds red and some of green, in five bits a colour or with six for green.
    if (depth === 16) return Math.min(255, 2 * byte(at + 1));
    const index = (byte(at) >> (8 - depth - ((x * depth) & 7))) & ((1 << depth) - 1);
    return colour(FILE_HEADER_BYTES + headerBytes + 4 * index);
  }
  function pixels(): Uint8Array {
    const data = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = start + stride * (rows > 0 ? height - 1 - y : y);
      for (let x = 0; x < width; x++) data[y * width + x] = grey(row, x);
    }
    return data;
  }
  return { width, height, pixels };
}
