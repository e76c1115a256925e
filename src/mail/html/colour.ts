// CSS and HTML colours, as far as is needed to tell that text cannot be told from its background.
import colourNames from "color-name";

export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

export const BLACK: Colour = [0, 0, 0, 1];
export const WHITE: Colour = [255, 255, 255, 1];
export const LINK_BLUE: Colour = [0, 0, 238, 1];

/** Of 255. Pale grey small print differs from white by 50 or more. */
const MAX_UNSEEN_DIFFERENCE = 16;
const NAMED = new Map<string, Colour>(Object.entries(colourNames).map(([name, [r, g, b]]) => [name, [r, g, b, 1]]));
NAMED.set("transparent", [0, 0, 0, 0]);

/** Takes lower case. Undefined for what is not understood. */
export function parseColour(value: string): Colour | undefined {
  if (/^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(value)) {
    const width = value.length > 5 ? 2 : 1;
    const channel = (index: number): number =>
      Number.parseInt(value.slice(1 + index * width, 1 + (index + 1) * width) || "f".repeat(width), 16) *
      (width === 1 ? 17 : 1);
    return [channel(0), channel(1), channel(2), channel(3) / 255];
  }
  const rgb = /^rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)(?:[\s,/]+([\d.]+))?\s*\)$/.exec(value);
  return rgb ? [Number(rgb[1]), Number(rgb[2]), Number(rgb[3]), Number(rgb[4] ?? 1)] : NAMED.get(value);
}

export function blendsInto([red, green, blue, alpha]: Colour, background: Colour): boolean {
  const difference = Math.max(
    Math.abs(red - background[0]),
    Math.abs(green - background[1]),
    Math.abs(blue - background[2]),
  );
  return difference * alpha <= MAX_UNSEEN_DIFFERENCE;
}
