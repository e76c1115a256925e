// The pictures of a PDF page. A scan or a photograph is a JPEG, and is taken as it is, for a decoder that can scale it.
// Of the rest, only the areas with pictures or fine shapes are drawn, as a viewer would: pieces, masks and all.
import type { Grey } from "../../src/plugins/api.js";
import { decodeAscii85 } from "./ascii85.js";
import { type Box, objectsOf, type PlacedImage, union } from "./page-objects.js";
import { bytesFrom, heap, pdfium, stringFrom, withBytesFrom, withRoom } from "./pdfium.js";

/** A JPEG file, or pixels. */
export type PagePicture = Uint8Array | Grey;

interface Area {
  readonly box: Box;
  /** The pixels to a point that show all of its detail. */
  readonly density: number;
}

const MAX_JPEGS = 8;
const MIN_JPEG_SIDE_PX = 400;
/** A smaller file is one flat colour, and what shows is its mask. */
const MIN_JPEG_BYTES = 20_000;
const MAX_AREAS = 8;
const MAX_PIECES = 300;
const MAX_AREA_PIXELS = 2_000_000;
const DRAWING_DENSITY = 4;
/** A picture with one pixel for each module of a code is enlarged. */
const SMALL_IMAGE_SIDE_PX = 100;
const MIN_AREA_SIDE_PT = 12;
const MARGIN_PT = 3;
const BLOCK_LETTERS = /(?:[█▀▄■]\s{0,9}){20}/;
/** From fpdfview.h: a grey bitmap; with annotations, and without the seams that smoothing leaves between shapes. */
const [GREY, FLAGS] = [1, 0x01 | 0x4000];
/** A picture that is not made smaller loses nothing without smoothing. */
const NO_SMOOTH_IMAGES = 0x2000;

export function* picturesOf(page: number, text: string): Generator<PagePicture> {
  const { images, drawings } = objectsOf(page);
  const whole = { left: 0, top: 0, right: pdfium.FPDF_GetPageWidthF(page), bottom: pdfium.FPDF_GetPageHeightF(page) };
  const areas = (BLOCK_LETTERS.test(text) ? [whole] : drawings).map((box): Area => ({ box, density: DRAWING_DENSITY }));
  let jpegs = 0;
  for (const image of images) {
    const jpeg = jpegs < MAX_JPEGS && largeJpegOf(image);
    if (jpeg) {
      jpegs++;
      pdfium.FPDFPageObj_SetIsActive(image.object, false);
      yield jpeg;
    } else areas.push({ box: image.box, density: densityOf(image) });
  }
  for (const area of joined(areas)) {
    const grey = drawn(page, area, whole);
    if (grey) yield grey;
  }
}

function largeJpegOf({ object, width, height, matrix }: PlacedImage): Buffer | undefined {
  if (Math.min(width, height) < MIN_JPEG_SIDE_PX) return undefined;
  const filters = Array.from({ length: pdfium.FPDFImageObj_GetImageFilterCount(object) }, (_, index) =>
    stringFrom((address, size) => pdfium.FPDFImageObj_GetImageFilter(object, index, address, size), "latin1"),
  );
  if (filters.pop() !== "DCTDecode") return undefined;
  const raw = (address: number, size: number): number => pdfium.FPDFImageObj_GetImageDataRaw(object, address, size);
  const jpeg =
    (filters.join() === "ASCII85Decode" && withBytesFrom(raw, decodeAscii85)) ||
    // This undoes the filters before the last.
    bytesFrom((address, size) => pdfium.FPDFImageObj_GetImageDataDecoded(object, address, size));
  if (jpeg.length < MIN_JPEG_BYTES || jpeg.readUInt16BE(0) !== 0xffd8) return undefined;
  const [a, b, c, d] = matrix;
  const isLying = Math.abs(b) > Math.abs(a);
  // TIFF 6.0, tag 274: on which side the first row and the first column are.
  const orientation = isLying ? (c < 0 ? (b > 0 ? 5 : 8) : b > 0 ? 6 : 7) : d < 0 ? (a > 0 ? 1 : 2) : a > 0 ? 4 : 3;
  return withOrientation(jpeg, orientation);
}

/** Scanners store pages on their side, and turn them in the PDF. An Exif segment in front says the same to a decoder. */
function withOrientation(jpeg: Buffer, orientation: number): Buffer {
  if (orientation === 1) return jpeg;
  const exif = `ffd8 ffe1 0022 457869660000 4d4d002a 00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`;
  return Buffer.concat([Buffer.from(exif.replaceAll(" ", ""), "hex"), jpeg.subarray(2)]);
}

function densityOf({ box, width, height }: PlacedImage): number {
  const own = Math.sqrt((width * height) / Math.max(1, (box.right - box.left) * (box.bottom - box.top)));
  return Math.max(width, height) < SMALL_IMAGE_SIDE_PX ? Math.max(4 * own, 1) : own;
}

/** A code may be cut into pictures that lie side by side. */
function joined(pieces: readonly Area[]): Area[] {
  const both = (a: Area, b: Area): Area => ({ box: union(a.box, b.box), density: Math.max(a.density, b.density) });
  if (pieces.length > MAX_PIECES) return [pieces.reduce(both)];
  let areas: Area[] = [];
  for (const piece of pieces) {
    const touching = areas.filter(({ box }) => touches(box, piece.box));
    areas = [...areas.filter((area) => !touching.includes(area)), touching.reduce(both, piece)];
  }
  areas = areas.filter(({ box }) => Math.min(box.right - box.left, box.bottom - box.top) >= MIN_AREA_SIDE_PT);
  return areas.length > MAX_AREAS ? [areas.reduce(both)] : areas;
}

function touches(a: Box, b: Box): boolean {
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= MARGIN_PT;
}

function drawn(page: number, { box, density }: Area, whole: Box): Grey | undefined {
  const [left, top] = [Math.max(box.left, 0) - MARGIN_PT, Math.max(box.top, 0) - MARGIN_PT];
  const across = Math.min(box.right, whole.right) + MARGIN_PT - left;
  const down = Math.min(box.bottom, whole.bottom) + MARGIN_PT - top;
  const scale = Math.min(density, Math.sqrt(MAX_AREA_PIXELS / (across * down)));
  const [width, height] = [Math.floor(across * scale), Math.floor(down * scale)];
  if (!(width > 0 && height > 0)) return undefined;
  const data = withRoom(width * height, (address) => {
    heap.HEAPU8.fill(255, address, address + width * height);
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, GREY, address, width);
    pdfium.FPDF_RenderPageBitmap(
      bitmap,
      page,
      -left * scale,
      -top * scale,
      whole.right * scale,
      whole.bottom * scale,
      0,
      scale < density ? FLAGS : FLAGS | NO_SMOOTH_IMAGES,
    );
    pdfium.FPDFBitmap_Destroy(bitmap);
    return heap.HEAPU8.slice(address, address + width * height);
  });
  return { width, height, data };
}
