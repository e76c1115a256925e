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
  const speckled = new Uint8Array(columns * Math.floor((picture.height - 1) / TILE_PX));
  const cornerOf = (tile: number): number => TILE_PX * (Math.floor(tile / columns) * picture.width + (tile % columns));
  for (let tile = 0; tile < speckled.length; tile++) speckled[tile] = isSpeckled(picture, cornerOf(tile)) ? 1 : 0;

  /** Whether the speckles end, in one direction, on ground that is far lighter or darker than their mean. */
  function endsOnGround(from: number, stride: number, mean: number): boolean {
    let tile = from;
    for (let steps = 0; speckled[tile] === 1; steps++, tile += stride) if (steps > MAX_CODE_TILES) return false;
    return [tile, tile + stride].some((at) => {
      if (speckled[at] === undefined) return true;
      const ground = meanOf(picture, cornerOf(at));
      return standsOut(ground - mean, ground) || standsOut(mean - ground, 255 - ground);
    });
  }

  for (let tile = 0; tile < speckled.length; tile++) {
    if (
      speckled[tile] === 0 ||
      speckled[tile + 1] === 0 ||
      speckled[tile + columns] === 0 ||
      tile % columns > columns - PATCH_TILES
    )
      continue;
    const patch = Array.from(
      { length: PATCH_TILES ** 2 },
      (_, n) => tile + (n % PATCH_TILES) + Math.floor(n / PATCH_TILES) * columns,
    );
    if (patch.some((at) => speckled[at] !== 1)) continue;
    const mean = patch.reduce((sum, at) => sum + meanOf(picture, cornerOf(at)), 0) / patch.length;
    const sides = [1, -1, columns, -columns].filter((stride) => endsOnGround(tile + columns + 1, stride, mean));
    if (sides.length >= 3) return true;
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
