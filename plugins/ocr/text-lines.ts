// Tells cheaply whether a picture shows lines of text, how high they are and where. A line is a band of rows that
// are busy with sharp edges, between rows that are quiet. Narrow strips keep columns and slanted scans apart.
import type { Grey } from "../../src/plugins/api.js";

export interface TextLines {
  /** Roughly. */
  readonly letters: number;
  /** The usual height of a line's ink, in pixels. */
  readonly lineHeight: number;
  /** How many rows from the top hold this many letters. */
  rowsFor(letters: number): number;
}

const STRIP_PX = 200;
/** Of 255, over two pixels. */
const MIN_EDGE = 48;
/** In a strip: three letters' worth. */
const BUSY_EDGES = 7;
const [MIN_LINE_PX, MAX_LINE_PX] = [5, 70];
/** Of 255: how much paper may vary. Grass and gravel have edges too, but no plain ground. */
const MAX_GRAIN = 8;
/** A row through the middle of a letter meets about two strokes. */
const EDGES_PER_LETTER = 3.2;

export function findTextLines({ width, height, data }: Grey): TextLines {
  const lines: { top: number; bottom: number; letters: number }[] = [];
  const strips = Math.max(1, Math.round(width / STRIP_PX));
  for (let strip = 0; strip < strips; strip++) {
    const [from, to] = [Math.floor((strip * width) / strips), Math.floor(((strip + 1) * width) / strips) - 2];
    let [top, most] = [0, 0];
    for (let y = 0; y <= height; y++) {
      const edges = y < height ? edgesIn(data, y * width + from, y * width + to) : 0;
      if (edges >= Math.max(2, most / 6)) {
        most = Math.max(most, edges);
        continue;
      }
      const isLine = most >= BUSY_EDGES && y - top >= MIN_LINE_PX && y - top <= MAX_LINE_PX;
      const below = Math.min(y + 1, height - 1) * width;
      if (isLine && isPlain(data, below + from, below + to))
        lines.push({ top, bottom: y, letters: most / EDGES_PER_LETTER });
      [top, most] = [y + 1, 0];
    }
  }
  lines.sort((a, b) => a.top - b.top);
  const heights = lines.map(({ top, bottom }) => bottom - top).sort((a, b) => a - b);
  const lineHeight = heights[heights.length >> 1] ?? 0;
  return {
    letters: lines.reduce((sum, line) => sum + line.letters, 0),
    lineHeight,
    rowsFor(letters) {
      let left = letters;
      const past = lines.find((line) => {
        left -= line.letters;
        return left < 0;
      });
      return past ? Math.max(1, past.top - 1) : height;
    },
  };
}

function isPlain(data: Uint8Array, from: number, to: number): boolean {
  let rough = 0;
  for (let at = from; at < to; at++) if (Math.abs((data[at + 2] as number) - (data[at] as number)) > MAX_GRAIN) rough++;
  return rough < (to - from) / 3;
}

function edgesIn(data: Uint8Array, from: number, to: number): number {
  let [edges, slope] = [0, 0];
  for (let at = from; at < to; at++) {
    const step = (data[at + 2] as number) - (data[at] as number);
    if (step * step < MIN_EDGE * MIN_EDGE || step * slope > 0) continue;
    slope = step;
    edges++;
  }
  return edges;
}
