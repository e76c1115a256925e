// Searches a picture for QR codes at the least cost: first for a sign of one in a small copy, and only then with
// the decoder, at a size at which a code that can be scanned from a screen is still legible.
import { type Grey, openPicture, type Picture, type Report } from "../../src/plugins/api.js";
import { laterFramesOf } from "./apng.js";
import { decodeQrCodes } from "./decode.js";
import { hasFinderPatterns } from "./finder-patterns.js";
import { hasSpeckledPatch } from "./speckles.js";

export interface Search {
  /** In milliseconds of CPU. */
  readonly cost: number;
  /** Some frames are left out. */
  readonly partial: boolean;
  run(report: Report): Promise<string[]>;
}

/** The smallest code has 21 modules a side. */
const MIN_SIDE_PX = 21;
const SCAN_PIXELS = 2_200_000;
const TEST_PIXELS_PER_MS = 400_000;
const MAX_ALL_FRAMES_PIXELS = 30_000_000;
const MAX_FRAMES = 100;
const SVG_SIDE_PX = 1200;
const TINY_SIDE_PX = 100;
/** The least that a JPEG's preview may have. */
const PREVIEW_PIXELS = 300_000;
/** sharp has the JPEG decoder scale by 8, 4 or 2 only when it is asked for a whole step more. */
const JPEG_SHRINKS = [9, 5, 3];

/** Undefined for a picture that cannot hold a code. */
export async function planSearch(content: Buffer, report: Report): Promise<Search | undefined> {
  const picture = await openPicture(content, report);
  const { width, height, format } = picture;
  if (format !== "svg" && Math.min(width, height) < MIN_SIDE_PX) return undefined;
  const apng = format === "png" ? laterFramesOf(content) : [];
  const all = picture.frames + apng.length;
  const frames = Math.max(1, Math.min(all, MAX_FRAMES, Math.floor(MAX_ALL_FRAMES_PIXELS / (width * height))));
  return {
    cost: frames * (picture.cost + Math.min(width * height, SCAN_PIXELS) / TEST_PIXELS_PER_MS),
    partial: frames < all,
    async run(report) {
      const texts = await codesIn(picture, Math.min(frames, picture.frames), report);
      for (const frame of apng.slice(0, frames - 1))
        texts.push(...(await codesIn(await openPicture(frame(), report), 1, report)));
      return [...new Set(texts)];
    },
  };
}

async function codesIn(picture: Picture, frames: number, report: Report): Promise<string[]> {
  const shrink = JPEG_SHRINKS.find((factor) => (picture.width * picture.height) / factor ** 2 >= PREVIEW_PIXELS);
  if (picture.format === "jpeg" && shrink) {
    if (!mayHoldCode(await picture.decode(1 / shrink))) return [];
    return decodeQrCodes(await picture.decode(scanScale(picture)), report);
  }
  const texts: string[] = [];
  for await (const frame of picture.decodeFrames(scanScale(picture), frames)) {
    report.checkTime();
    if (hasFinderPatterns(frame)) texts.push(...(await decodeQrCodes(frame, report)));
  }
  return texts;
}

function mayHoldCode(preview: Grey): boolean {
  return hasFinderPatterns(preview) || hasSpeckledPatch(preview);
}

function scanScale({ format, width, height }: Picture): number {
  // A code with one pixel a module is blown up by the HTML that shows it, and must be here too.
  const enlarged =
    format === "svg" ? SVG_SIDE_PX / Math.min(width, height) : Math.max(width, height) < TINY_SIDE_PX ? 3 : 1;
  return Math.min(enlarged, Math.sqrt(SCAN_PIXELS / (width * height)));
}
