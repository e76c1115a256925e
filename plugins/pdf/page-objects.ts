// Lists the pictures and shapes of a PDF page with their places, as the reader sees the page: upright, in points from its top left.
import { numbersFrom, pdfium } from "./pdfium.js";

/** As in PDF: x' = ax + cy + e, and y' = bx + dy + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface PlacedImage {
  readonly object: number;
  readonly box: Box;
  /** From the unit square, whose top is at y = 1. */
  readonly matrix: Matrix;
  readonly width: number;
  readonly height: number;
}

export interface PageObjects {
  readonly images: PlacedImage[];
  /** Stamps, and the area of the fine shapes if they are enough for a QR code or for words in outline. */
  readonly drawings: Box[];
}

/** From fpdf_edit.h and fpdf_annot.h. */
const [PATH, IMAGE, FORM, STAMP] = [2, 3, 5, 13];
/** Even with its modules joined into runs and outlines, a code takes more segments than this. */
const MIN_CODE_SEGMENTS = 300;
const RECTANGLE_SEGMENTS = 5;
/** A longer line or rectangle is a rule or a ground. */
const MAX_FINE_SIDE_PT = 80;
/** Past this many shapes the page is a plan or a map, and its lines would take seconds to draw. */
const MAX_DRAWN_LINES = 5000;
const DEVICE_UNITS_PER_PT = 100;

export function objectsOf(page: number): PageObjects {
  const found: PageObjects = { images: [], drawings: [] };
  let fine: Box | undefined;
  let [segments, paths] = [0, 0];

  function visit(object: number, outer: Matrix): void {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type === FORM) {
      const matrix = times(matrixOf(object), outer);
      const count = pdfium.FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visit(pdfium.FPDFFormObj_GetObject(object, index), matrix);
    } else if (type === IMAGE) {
      const [width = 0, height = 0] = numbersFrom("HEAPU32", 2, (at) =>
        pdfium.FPDFImageObj_GetImagePixelSize(object, at(0), at(1)),
      );
      const matrix = times(matrixOf(object), outer);
      found.images.push({ object, matrix, box: placed([0, 0, 1, 1], matrix), width, height });
    } else if (type === PATH) {
      if (++paths > MAX_DRAWN_LINES && !isFilled(object)) return void pdfium.FPDFPageObj_SetIsActive(object, false);
      const count = pdfium.FPDFPath_CountSegments(object);
      const bounds = numbersFrom("HEAPF32", 4, (at) =>
        pdfium.FPDFPageObj_GetBounds(object, at(0), at(1), at(2), at(3)),
      );
      const box = placed(bounds, outer);
      if (count <= RECTANGLE_SEGMENTS && Math.max(box.right - box.left, box.bottom - box.top) > MAX_FINE_SIDE_PT)
        return;
      segments += count;
      fine = union(fine ?? box, box);
    }
  }

  const upright = uprightOf(page);
  const count = pdfium.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(pdfium.FPDFPage_GetObject(page, index), upright);
  if (fine && segments >= MIN_CODE_SEGMENTS) found.drawings.push(fine);
  for (let index = 0; index < pdfium.FPDFPage_GetAnnotCount(page); index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    if (pdfium.FPDFAnnot_GetSubtype(annotation) === STAMP) {
      found.drawings.push(
        placed(
          numbersFrom("HEAPF32", 4, (at) => pdfium.FPDFAnnot_GetRect(annotation, at(0))),
          upright,
        ),
      );
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}

export function union(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

function isFilled(path: number): boolean {
  return numbersFrom("HEAPU32", 2, (at) => pdfium.FPDFPath_GetDrawMode(path, at(0), at(1)))[0] !== 0;
}

function matrixOf(object: number): Matrix {
  return numbersFrom("HEAPF32", 6, (at) => pdfium.FPDFPageObj_GetMatrix(object, at(0))) as unknown as Matrix;
}

/** PDFium tells only where a point lands, which takes in the page's rotation and crop box. */
function uprightOf(page: number): Matrix {
  const width = Math.round(pdfium.FPDF_GetPageWidthF(page) * DEVICE_UNITS_PER_PT);
  const height = Math.round(pdfium.FPDF_GetPageHeightF(page) * DEVICE_UNITS_PER_PT);
  const landing = (x: number, y: number): number[] =>
    numbersFrom("HEAPU32", 2, (at) => pdfium.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, at(0), at(1))).map(
      (unsigned) => (unsigned | 0) / DEVICE_UNITS_PER_PT,
    );
  const [[e = 0, f = 0], [a = 0, b = 0], [c = 0, d = 0]] = [landing(0, 0), landing(1, 0), landing(0, 1)];
  return [Math.round(a - e), Math.round(b - f), Math.round(c - e), Math.round(d - f), e, f];
}

function times([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

/** Takes two opposite corners. */
function placed([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: readonly number[], [a, b, c, d, e, f]: Matrix): Box {
  const [across, down] = [Math.abs(x1 - x0) / 2, Math.abs(y1 - y0) / 2];
  const [x, y] = [(a * (x0 + x1) + c * (y0 + y1)) / 2 + e, (b * (x0 + x1) + d * (y0 + y1)) / 2 + f];
  const [dx, dy] = [Math.abs(a) * across + Math.abs(c) * down, Math.abs(b) * across + Math.abs(d) * down];
  return { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy };
}
