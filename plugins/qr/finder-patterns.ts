// A cheap test for the square eyes in a QR code's corners, whose rings are 1, 1, 3, 1 and 1 modules wide in every
// direction (ISO/IEC 18004, 6.3.3). It errs toward yes, as it only decides whether the decoder is asked.
import type { Grey } from "../../src/plugins/api.js";

interface Eye {
  readonly x: number;
  readonly y: number;
  /** From edge to edge, in pixels. */
  readonly size: number;
}

/** An eye's pupil is three modules high, so every third row meets it. */
const STEP = 3;
/** The threshold of a pixel comes from the three segments of 8 pixels around it. */
const SEGMENT_BITS = 3;
const SEGMENT_PX = 1 << SEGMENT_BITS;
const MIN_CONTRAST = 20;
const MIN_SIDE_PX = 21;
/** A picture with more candidates is left to the decoder. */
const MAX_EYES = 60;

/** Large, blurred or dithered codes show in a smaller copy. */
export function hasFinderPatterns(picture: Grey): boolean {
  for (let level = picture; Math.min(level.width, level.height) >= MIN_SIDE_PX; level = shrunk(level)) {
    const eyes: Eye[] = [];
    const thresholds = new Uint8Array(Math.ceil(level.width / SEGMENT_PX));
    const edges = new Float64Array(level.width + 2);
    for (let y = 1; y < level.height; y += STEP) {
      const row = level.data.subarray(y * level.width, (y + 1) * level.width);
      findThresholds(row, thresholds);
      const count = findEdges(row, thresholds, edges);
      for (const eye of eyesInRow(level, y, edges.subarray(0, count), thresholds)) {
        if (eyes.some((other) => distance(eye, other) < eye.size / 2)) continue;
        const alike = eyes.filter((other) => areOfOneCode(eye, other));
        if (eyes.length >= MAX_EYES || alike.some((a) => alike.some((b) => a !== b && makeCorner(eye, a, b))))
          return true;
        eyes.push(eye);
      }
    }
  }
  return false;
}

function distance(a: Eye, b: Eye): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function areOfOneCode(a: Eye, b: Eye): boolean {
  const sizesApart = distance(a, b) / a.size;
  return a.size < 1.5 * b.size && b.size < 1.5 * a.size && sizesApart > 1.3 && sizesApart < 35;
}

/** Three corners of a square, which may be photographed at a slant. */
function makeCorner(a: Eye, b: Eye, c: Eye): boolean {
  const [short = 0, long = 0, across = 0] = [distance(a, b), distance(a, c), distance(b, c)].sort((x, y) => x - y);
  return long < 1.4 * short && Math.abs(across / Math.hypot(short, long) - 1) < 0.15;
}

function shrunk({ width: wide, height: high, data: from }: Grey): Grey {
  const [width, height] = [Math.floor(wide / 3), Math.floor(high / 3)];
  const data = new Uint8Array(width * height);
  const rows = new DataView(from.buffer, from.byteOffset, from.length);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, at = 3 * y * wide; x < width; x++, at += 3) {
      // Three pixels of a row are one read. That of the last row begins a pixel early, to end within the picture.
      const top = rows.getInt32(at, true);
      const middle = rows.getInt32(at + wide, true);
      const bottom = rows.getInt32(at + 2 * wide - 1, true) >> 8;
      const outer = (top & 0xff00ff) + (middle & 0xff00ff) + (bottom & 0xff00ff);
      const inner = (top & 0xff00) + (middle & 0xff00) + (bottom & 0xff00);
      data[to++] = (((outer & 0xffff) + (outer >> 16) + (inner >> 8)) * 455) >> 12;
    }
  }
  return { width, height, data };
}

function eyesInRow(picture: Grey, y: number, edges: Float64Array, thresholds: Uint8Array): Eye[] {
  const eyes: Eye[] = [];
  for (let first = 0; first + 5 < edges.length; first++) {
    const left = edges[first] as number;
    const pupil = edges[first + 2] as number;
    const right = edges[first + 5] as number;
    // Most runs of text and grain end here: no pupil that `hasRings` allows is less than 0.28 of its eye.
    if ((edges[first + 3] as number) - pupil < 0.28 * (right - left) || !hasRings(edges, first, 0.5)) continue;
    const threshold = thresholds[Math.ceil(pupil) >> SEGMENT_BITS] as number;
    const eye = confirmed(picture, { x: (left + right) / 2, y, size: right - left }, threshold);
    if (eye) eyes.push(eye);
  }
  return eyes;
}

/** Fills in where the row turns from light to dark or back, and gives how often. */
function findEdges(row: Uint8Array, thresholds: Uint8Array, edges: Float64Array): number {
  // A code without a margin begins at the picture's edge.
  edges[0] = -0.5;
  let count = 1;
  let side = -1;
  for (let segment = 0; segment < thresholds.length; segment++) {
    const threshold = thresholds[segment] as number;
    if (threshold === 0) continue;
    for (let x = segment * SEGMENT_PX, end = Math.min(row.length, x + SEGMENT_PX); x < end; x++) {
      const value = row[x] as number;
      const dark = (value - threshold) >>> 31;
      if (dark === side) continue;
      if (side >= 0) edges[count++] = x - 1 + crossing(row[x - 1] as number, value, threshold);
      side = dark;
    }
  }
  edges[count++] = row.length - 0.5;
  return count;
}

/** Fills in one for each segment of the row; 0 where it is flat. */
function findThresholds(row: Uint8Array, thresholds: Uint8Array): void {
  let lowBefore = 255;
  let highBefore = 0;
  let lowOfTwo = 255;
  let highOfTwo = 0;
  for (let segment = 0; segment <= thresholds.length; segment++) {
    let low = 255;
    let high = 0;
    for (let x = segment * SEGMENT_PX, end = Math.min(row.length, x + SEGMENT_PX); x < end; x++) {
      low = lower(low, row[x] as number);
      high = higher(high, row[x] as number);
    }
    const lowest = lower(low, lowOfTwo);
    const highest = higher(high, highOfTwo);
    if (segment > 0) thresholds[segment - 1] = highest - lowest >= MIN_CONTRAST ? (lowest + highest + 1) >> 1 : 0;
    lowOfTwo = lower(low, lowBefore);
    highOfTwo = higher(high, highBefore);
    lowBefore = low;
    highBefore = high;
  }
}

/** Math.min and Math.max branch, and on grain the processor guesses wrong half of the time. */
const lower = (a: number, b: number): number => a + ((b - a) & ((b - a) >> 31));
const higher = (a: number, b: number): number => b - ((b - a) & ((b - a) >> 31));

/** Where between two pixels the edge lies, from 0 to 1. It keeps modules of one or two pixels measurable. */
function crossing(before: number, after: number, threshold: number): number {
  return before === after ? 0.5 : Math.min(1, Math.max(0, (threshold - before) / (after - before)));
}

/** `slack` is in modules. */
function hasRings(edges: ArrayLike<number>, first: number, slack: number): boolean {
  const module = ((edges[first + 5] as number) - (edges[first] as number)) / 7;
  if (module < 0.9) return false;
  for (let ring = 0; ring < 5; ring++) {
    const width = (edges[first + ring + 1] as number) - (edges[first + ring] as number);
    if (Math.abs(width - (ring === 2 ? 3 : 1) * module) > (ring === 2 ? 1.5 : 1) * slack * module + 0.2) return false;
  }
  return true;
}

function confirmed(picture: Grey, { x: across, y: row, size }: Eye, threshold: number): Eye | undefined {
  const x = Math.round(across);
  const ringsAlong = (y: number, dx: number, dy: number, slack: number): number[] | undefined => {
    const back = edgesFrom(picture, x, y, -dx, -dy, threshold, size);
    const edges = [...back.reverse().map((edge) => -edge), ...edgesFrom(picture, x, y, dx, dy, threshold, size)];
    return edges.length === 6 && hasRings(edges, 0, slack) ? edges : undefined;
  };
  const [top, , , , , bottom] = ringsAlong(row, 0, 1, 0.5) ?? [];
  if (top === undefined || bottom === undefined) return undefined;
  const y = Math.round(row + (top + bottom) / 2);
  return ringsAlong(y, 1, 1, 0.8) && ringsAlong(y, 1, -1, 0.8) ? { x, y, size } : undefined;
}

/** The distances to the next three edges, or to as many as lie within reach. */
function edgesFrom(
  picture: Grey,
  x: number,
  y: number,
  dx: number,
  dy: number,
  threshold: number,
  size: number,
): number[] {
  const { width, height, data } = picture;
  const edges: number[] = [];
  let before = data[y * width + x] as number;
  for (let step = 1; step <= 1.5 * size && edges.length < 3; step++) {
    const column = x + step * dx;
    const row = y + step * dy;
    if (column < 0 || column >= width || row < 0 || row >= height) return [...edges, step - 0.5];
    const value = data[row * width + column] as number;
    if (value < threshold !== before < threshold) edges.push(step - 1 + crossing(before, value, threshold));
    before = value;
  }
  return edges;
}
