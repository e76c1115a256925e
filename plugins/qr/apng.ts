// Takes the later frames out of an animated PNG, of which sharp reads only the first. Each becomes a PNG of its own
// (PNG, third edition, 11.3.6).
import { crc32 } from "node:zlib";

const SIGNATURE_BYTES = 8;
/** Length and type before a chunk's data, and the checksum after it. */
const [HEAD_BYTES, CHECKSUM_BYTES] = [8, 4];
/** Both fcTL and fdAT begin with one. */
const SEQUENCE_BYTES = 4;
const SIZE_BYTES = 8;

export function laterFramesOf(png: Buffer): (() => Buffer)[] {
  const shared = new Map<string, Buffer>();
  const frames: { size: Buffer; data: Buffer[] }[] = [];
  for (let at = SIGNATURE_BYTES; at + HEAD_BYTES <= png.length; ) {
    const type = png.toString("latin1", at + 4, at + HEAD_BYTES);
    if (type === "IDAT" && !shared.has("acTL")) return [];
    const data = png.subarray(at + HEAD_BYTES, at + HEAD_BYTES + png.readUInt32BE(at));
    if (type === "fcTL") frames.push({ size: data.subarray(SEQUENCE_BYTES, SEQUENCE_BYTES + SIZE_BYTES), data: [] });
    else if (type === "fdAT") frames.at(-1)?.data.push(data.subarray(SEQUENCE_BYTES));
    else if (["IHDR", "PLTE", "tRNS", "acTL"].includes(type)) shared.set(type, data);
    at += HEAD_BYTES + data.length + CHECKSUM_BYTES;
  }
  const header = shared.get("IHDR");
  if (!header) return [];
  const fits = (size: Buffer): boolean =>
    size.length === SIZE_BYTES && [0, 4].every((at) => size.readUInt32BE(at) <= header.readUInt32BE(at));
  return frames
    .filter(({ size, data }) => data.length > 0 && fits(size))
    .map(({ size, data }) => () => {
      const colours = [...shared].flatMap(([type, content]) => (/PLTE|tRNS/.test(type) ? chunk(type, content) : []));
      const sized = chunk("IHDR", size, header.subarray(SIZE_BYTES));
      return Buffer.concat([
        png.subarray(0, SIGNATURE_BYTES),
        sized,
        ...colours,
        chunk("IDAT", Buffer.concat(data)),
        chunk("IEND"),
      ]);
    });
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), ...data, Buffer.alloc(CHECKSUM_BYTES)]);
  whole.writeUInt32BE(whole.length - HEAD_BYTES - CHECKSUM_BYTES);
  whole.writeUInt32BE(crc32(whole.subarray(4, -CHECKSUM_BYTES)), whole.length - CHECKSUM_BYTES);
  return whole;
}
