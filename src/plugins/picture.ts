// Decodes pictures to grey, at no more than the size that is asked for. A picture's size is known before it is
// decoded, and a JPEG is scaled while it is decoded, at a fraction of the cost.
import type { Metadata, Sharp, SharpOptions } from "sharp";
import type { Report } from "./api.js";
import { type Bitmap, openBmp } from "./bmp.js";
import { NotReadError, PluginFault } from "./errors.js";

/** One byte a pixel, row by row, on white paper. */
export interface Grey {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export interface Picture {
  /** As sharp names it, or "bitmap". */
  readonly format: string;
  /** Of one frame, upright. */
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  /** About how many milliseconds of CPU it takes to decode one frame. */
  readonly cost: number;
  /** The first frame. */
  decode(scale: number): Promise<Grey>;
  decodeFrames(scale: number, count: number): AsyncIterable<Grey>;
}

type OpenSharp = (content: Buffer, options?: SharpOptions) => Sharp;

/** A phone's largest photograph, or an A0 plan at 300 dpi. They pass through in strips. */
const MAX_PIXELS = 210_000_000;
/** An interlaced picture, a GIF or an AVIF is in memory as a whole. */
const MAX_INTERLACED_PIXELS = 50_000_000;
/** An SVG's cost cannot be told beforehand. The scan goes on long before this, but a command could not exit. */
const SVG_SECONDS = 60;
const MAX_BMP_PIXELS = 16_000_000;
/** By format, beside the time that its bytes take. "heif" is AVIF. */
const PIXELS_PER_MS: Readonly<Record<string, number>> = { jpeg: 2_000_000, heif: 30_000 };
const USUAL_PIXELS_PER_MS = 200_000;
const PGM_HEADER = /^P5\n(\d+) (\d+)\n255\n/;

let loading: Promise<OpenSharp> | undefined;

function loadSharp(): Promise<OpenSharp> {
  loading ??= import("sharp").then(
    ({ default: sharp }): OpenSharp => {
      sharp.concurrency(1);
      sharp.cache(false);
      return (content, options) =>
        sharp(content, { limitInputPixels: false, failOn: "none", ignoreIcc: true, ...options });
    },
    (cause: unknown) => Promise.reject(new PluginFault("Pictures cannot be read, as sharp does not load", cause)),
  );
  return loading;
}

export function toPgm({ width, height, data }: Grey): Buffer {
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** Reads only the header. It throws for a picture that is damaged or too large. */
export async function openPicture(content: Buffer, report: Report): Promise<Picture> {
  const start = content.toString("latin1", 0, 32);
  const [header, width, height] = PGM_HEADER.exec(start) ?? [];
  if (header) {
    const data = content.subarray(header.length);
    if (data.length !== Number(width) * Number(height)) throw new NotReadError("damaged");
    return bitmap({ width: Number(width), height: Number(height), pixels: () => data }, 0, report);
  }
  if (start.startsWith("BM")) {
    const bmp = openBmp(content);
    if (bmp.width * bmp.height > MAX_BMP_PIXELS) throw new NotReadError("limit");
    return bitmap(bmp, (bmp.width * bmp.height) / USUAL_PIXELS_PER_MS, report);
  }
  const open = await report.setUp(loadSharp());
  return encoded(open, content, await open(content).metadata());
}

function bitmap({ width, height, pixels }: Bitmap, cost: number, report: Report): Picture {
  async function decode(scale: number): Promise<Grey> {
    if (scale === 1) return { width, height, data: pixels() };
    const open = await report.setUp(loadSharp());
    return toGrey(resized(open(Buffer.from(pixels()), { raw: { width, height, channels: 1 } }), width, scale));
  }
  async function* decodeFrames(scale: number): AsyncIterable<Grey> {
    yield decode(scale);
  }
  return { format: "bitmap", width, height, frames: 1, cost, decode, decodeFrames };
}

function encoded(open: OpenSharp, content: Buffer, metadata: Metadata): Picture {
  const { format, autoOrient, pages = 1, isProgressive } = metadata;
  const { width, height } = autoOrient;
  const pixels = width * height;
  if (format !== "svg" && pixels > (isProgressive || /gif|heif/.test(format) ? MAX_INTERLACED_PIXELS : MAX_PIXELS)) {
    throw new NotReadError("limit");
  }
  const decode = (scale: number, options?: SharpOptions): Promise<Grey> =>
    toGrey(
      resized(open(content, { autoOrient: true, ...options }), width, scale).timeout({
        seconds: format === "svg" ? SVG_SECONDS : 0,
      }),
    );

  async function* decodeFrames(scale: number, count: number): AsyncIterable<Grey> {
    // The pages of a TIFF may differ in size. In an animation, each frame is drawn over the ones before.
    if (format === "tiff" || count === 1) {
      for (let page = 0; page < count; page++) yield decode(scale, { page });
      return;
    }
    const roll = await decode(scale, { pages: count, autoOrient: false });
    const size = roll.data.length / count;
    for (let at = 0; at < roll.data.length; at += size) {
      yield { width: roll.width, height: roll.height / count, data: roll.data.subarray(at, at + size) };
    }
  }
  const cost =
    format === "svg" ? 20 : content.length / 60_000 + pixels / (PIXELS_PER_MS[format] ?? USUAL_PIXELS_PER_MS);
  return { format, width, height, frames: pages, cost, decode, decodeFrames };
}

function resized(image: Sharp, width: number, scale: number): Sharp {
  if (scale === 1) return image;
  const kernel = scale > 1 && Number.isInteger(scale) ? "nearest" : "linear";
  return image.resize({ width: Math.max(1, Math.floor(width * scale)), kernel });
}

/** sharp's own way to grey is through linear light, at several times the cost. */
async function toGrey(image: Sharp): Promise<Grey> {
  const { data: pixels, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: greyOf(pixels, info.channels) };
}

/** Writes over `pixels`, as each grey one lies before those that it is made from. */
function greyOf(pixels: Buffer, channels: number): Uint8Array {
  const data = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length / channels);
  if (channels === 1) return data;
  const green = channels >= 3 ? 1 : 0;
  for (let to = channels === 3 ? greyInFours(pixels) : 0, at = to * channels; to < data.length; to++, at += channels) {
    const grey = mixed(pixels[at] as number, pixels[at + green] as number, pixels[at + 2 * green] as number);
    data[to] = channels === 3 ? grey : 255 - (((255 - grey) * ((pixels[at + channels - 1] as number) + 1)) >> 8);
  }
  return data;
}

/** Four RGB pixels are three words, which are read in a third of the time of twelve bytes. Gives how many it did. */
function greyInFours(pixels: Buffer): number {
  const words = new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
  const end = 4 * Math.floor(pixels.length / 12);
  for (let to = 0, at = 0; to < end; to += 4, at += 12) {
    const a = words.getInt32(at, true);
    const b = words.getInt32(at + 4, true);
    const c = words.getInt32(at + 8, true);
    const low = mixed(a, a >> 8, a >> 16) | (mixed(a >> 24, b, b >> 8) << 8);
    words.setInt32(to, low | (mixed(b >> 16, b >> 24, c) << 16) | (mixed(c >> 8, c >> 16, c >> 24) << 24), true);
  }
  return end;
}

/** Of the lowest byte of each. */
function mixed(red: number, green: number, blue: number): number {
  return ((red & 255) + 2 * (green & 255) + (blue & 255)) >> 2;
}
