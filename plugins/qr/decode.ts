// Finds QR codes in a picture. Its size is known before it is decoded, and a large one is shrunk on the way in.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import sharp from "sharp";
import { prepareZXingModule, type ReaderOptions, readBarcodes } from "zxing-wasm/reader";

/** The smallest code has 21 modules a side. */
const MIN_SIDE_PX = 21;
const MAX_PIXELS = 64_000_000;
const MAX_BITMAP_PIXELS = 16_000_000;
/** A code that can be scanned from a screen is still legible at this size. */
const SCAN_PIXELS = 2_000_000;
const SVG_SIDE_PX = 1200;
const MIN_SCAN_SIDE_PX = 200;
const DECODE_SECONDS = 3;
const OPTIONS: ReaderOptions = {
  formats: ["QRCode"],
  tryHarder: true,
  tryRotate: false,
  tryInvert: true,
  maxNumberOfSymbols: 8,
};

// The library's default is to fetch its WebAssembly from the internet.
const wasm = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer } });
sharp.concurrency(1);
sharp.cache(false);

/** The text of each code. Throws for a picture that is damaged or too large. */
export async function decodeQrCodes(picture: Buffer, isSvg: boolean): Promise<string[]> {
  const bitmap = isBitmap(picture) ? picture : await toPixels(picture, isSvg);
  return bitmap ? (await readBarcodes(bitmap, OPTIONS)).map(({ text }) => text) : [];
}

/** BMP and PGM, which ZXing reads and sharp does not. */
function isBitmap(picture: Buffer): boolean {
  const head = picture.toString("latin1", 0, 32);
  const [, width, height] = head.startsWith("BM")
    ? [head, picture.readInt32LE(18), picture.readInt32LE(22)]
    : (/^P5\n(\d+) (\d+)\n/.exec(head) ?? []);
  if (Math.abs(Number(width) * Number(height)) > MAX_BITMAP_PIXELS) throw new Error("the picture is too large");
  return width !== undefined;
}

/** In RGBA, which ZXing turns to grey at half the cost of sharp. */
async function toPixels(picture: Buffer, isSvg: boolean): Promise<ImageData | undefined> {
  const image = sharp(picture, { limitInputPixels: MAX_PIXELS, failOn: "none", ignoreIcc: true });
  const { width, height } = await image.metadata();
  const shortSide = Math.min(width, height);
  if (shortSide < MIN_SIDE_PX) return undefined;
  // A code with one pixel a module is blown up by the HTML that shows it, and must be here too.
  const enlarged = isSvg ? SVG_SIDE_PX / shortSide : Math.max(width, height) < MIN_SCAN_SIDE_PX / 2 ? 3 : 1;
  const scale = Math.min(enlarged, Math.sqrt(SCAN_PIXELS / (width * height)));
  if (scale !== 1) image.resize({ width: Math.ceil(width * scale), kernel: scale > 1 ? "nearest" : "linear" });
  const { data, info } = await image
    .flatten({ background: "white" })
    .ensureAlpha()
    .raw()
    .timeout({ seconds: DECODE_SECONDS })
    .toBuffer({ resolveWithObject: true });
  const rgba = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  return { data: rgba, width: info.width, height: info.height, colorSpace: "srgb" };
}
