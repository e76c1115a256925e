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

export function hasSpeckledPatch(picture: Grey): boolean {
  const columns = Math.floor((picture.width - 1) / TILE_PX);
  const rows = Math.floor((picture.height - 1) / TILE_PX);
  const known = new Int8Array(columns * rows).fill(-1);
  const cornerOf = (tile: number): number => TILE_PX * (Math.floor(tile / columns) * picture.width + (tile % columns));
  const speckled = (tile: number): boolean => {
    if (known[tile] === -1) known[tile] = isSpeckled(picture, cornerOf(tile)) ? 1 : 0;
    return known[tile] === 1;
  };

  /** Whether the speckles end, in one direction, on ground that is far lighter or darker than their mean. */
  function endsOnGround(from: number, stride: number, mean: number): boolean {
    let tile = from;
    for (let steps = 0; speckled(tile); steps++, tile += stride) if (steps > MAX_CODE_TILES) return false;
    return [tile, tile + stride].some((at) => {
      if (known[at] === undefined) return true;
      const ground = meanOf(picture, cornerOf(at));
      return standsOut(ground - mean, ground) || standsOut(mean - ground, 255 - ground);
    });
  }

  const patch = Array.from(
    { length: PATCH_TILES ** 2 },
    (_, n) => (n % PATCH_TILES) + Math.floor(n / PATCH_TILES) * columns,
  );
  function beginsCode(first: number): boolean {
    if (first % columns > columns - PATCH_TILES || !patch.every((offset) => speckled(first + offset))) return false;
    const mean = patch.reduce((sum, offset) => sum + meanOf(picture, cornerOf(first + offset)), 0) / patch.length;
    return [1, -1, columns, -columns].filter((stride) => endsOnGround(first + columns + 1, stride, mean)).length >= 3;
  }

  // Every patch holds one tile of this grid, so most of the others need no look.
  for (let row = PATCH_TILES - 1; row < rows; row += PATCH_TILES) {
    for (let tile = row * columns + PATCH_TILES - 1; tile < (row + 1) * columns; tile += PATCH_TILES) {
      if (speckled(tile) && patch.some((offset) => beginsCode(tile - offset))) return true;
    }
  }
  return false;
}

function isSpeckled({ width, data }: Grey, corner: number): boolean {
  return (
    stepsIn(data, width, corner, 1) >= MIN_STEP * TILE_PX ** 2 &&
    stepsIn(data, width, corner, width) >= MIN_STEP * TILE_PX ** 2
  );
}

function stepsIn(data: Uint8Array, width: number, corner: number, stride: number): number {
  let sum = 0;
  for (let row = corner; row < corner + TILE_PX * width; row += width) {
    for (let at = row; at < row + TILE_PX; at++) sum += Math.abs((data[at] as number) - (data[at + stride] as number));
  }
  return sum;
}

function meanOf({ width, data }: Grey, corner: number): number {
  let sum = 0;
  for (let row = corner; row < corner + TILE_PX * width; row += width) {
    for (let at = row; at < row + TILE_PX; at++) sum += data[at] as number;
  }
  return sum / TILE_PX ** 2;
}

/** `depth` is how far ink could differ from the ground at most. */
function standsOut(difference: number, depth: number): boolean {
  return difference >= Math.max(MIN_GROUND_CONTRAST, 0.24 * depth);
}
