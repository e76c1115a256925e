// Redraws a PDF page's shapes as SVG, so that a QR code made of rectangles or lines can be read like a picture.
import { OPS, Util } from "unpdf/pdfjs";

interface Operations {
  readonly fnArray: readonly number[];
  readonly argsArray: readonly unknown[];
}

interface Pen {
  matrix: readonly number[];
  fill: string;
  stroke: string;
  width: number;
}

/** Even with its modules joined into runs and outlines, a code takes more segments than this. */
const MIN_CODE_SEGMENTS = 300;
const MAX_SEGMENTS = 200_000;
/** By PDF.js's number for a segment: its SVG command, and how many coordinates follow. */
const SEGMENTS = [
  ["M", 2],
  ["L", 2],
  ["C", 6],
  ["Q", 4],
  ["Z", 0],
] as const;
const STROKES = new Set([OPS.stroke, OPS.closeStroke]);
const EVEN_ODD = new Set([OPS.eoFill, OPS.eoFillStroke, OPS.closeEOFillStroke]);

/** Undefined for a page with too few shapes to hold a code. */
export function drawShapes(
  { fnArray, argsArray }: Operations,
  page: { width: number; height: number; transform: number[] },
): Buffer | undefined {
  let pen: Pen = { matrix: page.transform, fill: "#000", stroke: "#000", width: 1 };
  const saved: Pen[] = [];
  const shapes: string[] = [];
  let segments = 0;
  for (const [index, operation] of fnArray.entries()) {
    const args = argsArray[index] as unknown[];
    if (operation === OPS.save || operation === OPS.paintFormXObjectBegin) saved.push({ ...pen });
    if (operation === OPS.restore || operation === OPS.paintFormXObjectEnd) pen = saved.pop() ?? pen;
    else if (operation === OPS.transform) pen.matrix = Util.transform(pen.matrix, args);
    else if (operation === OPS.paintFormXObjectBegin && args[0]) pen.matrix = Util.transform(pen.matrix, args[0]);
    else if (operation === OPS.setFillRGBColor) pen.fill = String(args[0]);
    else if (operation === OPS.setStrokeRGBColor) pen.stroke = String(args[0]);
    else if (operation === OPS.setLineWidth) pen.width = Number(args[0]);
    else if (operation === OPS.constructPath) {
      const [paint, [path]] = args as [number, [Float32Array | null]];
      if (!path || paint === OPS.endPath) continue;
      const commands = commandsOf(path);
      segments += commands.length;
      if (segments > MAX_SEGMENTS) break;
      const style = STROKES.has(paint)
        ? `fill="none" stroke="${pen.stroke}" stroke-width="${pen.width}"`
        : `fill="${pen.fill}" fill-rule="${EVEN_ODD.has(paint) ? "evenodd" : "nonzero"}"`;
      shapes.push(`<path transform="matrix(${pen.matrix.join(" ")})" ${style} d="${commands.join("")}"/>`);
    }
  }
  if (segments < MIN_CODE_SEGMENTS) return undefined;
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${page.width}" height="${page.height}" shape-rendering="crispEdges">${shapes.join("")}</svg>`,
  );
}

function commandsOf(path: Float32Array): string[] {
  const commands: string[] = [];
  for (let at = 0; at < path.length; ) {
    const [command, count] = SEGMENTS[path[at++] ?? 0] ?? ["Z", 0];
    commands.push(command + path.subarray(at, at + count).join(" "));
    at += count;
  }
  return commands;
}
