// In a much reduced picture, a small QR code is too fine to show its eyes. It still shows as a speckled patch that is
// about half ink throughout, on a plain ground. Text is lighter and has gaps between its lines; foliage has no ground.
import type { Grey } from "../../src/plugins/api.js";

const TILE_PX = 6;
/** Of 255: the mean step from one pixel to the next, in the direction in which it is less. */
const MIN_STEP = 12;
/** A code is at least 21 pixels wide where this test is used, and so covers this many whole tiles each way. */
const PATCH_TILES = 3;
/** Past this, its eyes can be seen. */
const MAX_CODE_TILES = 20;
const MIN_GROUND_CONTRAST = 45;

export function hasSpeckledPatch({ width, height, data }: Grey): boolean {
  const [columns, rows] = [Math.floor((width - 1) / TILE_PX), Math.floor((height - 1) / TILE_PX)];
  const means = new Uint8Array(columns * rows);
  const speckled = new Uint8Array(columns * rows);
  for (let tile = 0; tile < means.length; tile++) {
    const corner = Math.floor(tile / columns) * TILE_PX * width + (tile % columns) * TILE_PX;
    let [sum, across, down] = [0, 0, 0];
    for (let y = 0; y < TILE_PX; y++) {
      for (let at = corner + y * width, end = at + TILE_PX; at < end; at++) {
        const value = data[at] as number;
        sum += value;
        across += Math.abs(value - (data[at + 1] as number));
        down += Math.abs(value - (data[at + width] as number));
      }
    }
    means[tile] = sum / TILE_PX ** 2;
    speckled[tile] = Math.min(across, down) >= MIN_STEP * TILE_PX ** 2 ? 1 : 0;
  }

  /** Whether the speckles end, in one direction, on ground that is far lighter or darker than their mean. */
  function endsOnGround(from: number, stride: number, mean: number): boolean {
    let tile = from;
    for (let steps = 0; speckled[tile] === 1; steps++, tile += stride) if (steps > MAX_CODE_TILES) return false;
    return [tile, tile + stride].some((at) => {
      const ground = means[at];
      return ground === undefined || standsOut(ground - mean, ground) || standsOut(mean - ground, 255 - ground);
    });
  }

  for (let tile = 0; tile < means.length; tile++) {
    if (speckled[tile] === 0 || tile % columns > columns - PATCH_TILES) continue;
    const patch = Array.from(
      { length: PATCH_TILES ** 2 },
      (_, n) => tile + (n % PATCH_TILES) + Math.floor(n / PATCH_TILES) * columns,
    );
    if (patch.some((at) => speckled[at] !== 1)) continue;
    const mean = patch.reduce((sum, at) => sum + (means[at] as number), 0) / patch.length;
    const sides = [1, -1, columns, -columns].filter((stride) => endsOnGround(tile + columns + 1, stride, mean));
    if (sides.length >= 3) return true;
  }
  return false;
}

/** `depth` is how far ink could differ from the ground at most. */
function standsOut(difference: number, depth: number): boolean {
  return difference >= Math.max(MIN_GROUND_CONTRAST, 0.24 * depth);
}
