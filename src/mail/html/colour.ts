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
    const digits = value.length > 5 ? value.slice(1) : value.slice(1).replace(/./g, "$&$&");
    const rgba = Number.parseInt(digits.padEnd(8, "f"), 16);
    return [rgba >>> 24, (rgba >>> 16) & 255, (rgba >>> 8) & 255, (rgba & 255) / 255];
  }
  if (/^hsl\(\d{1,3}(?:, ?\d{1,3}%, ?| \d{1,3}% )100%\)$/.test(value)) return WHITE;
  const rgb =
    /^rgba?\( *(\d+) *, *(\d+) *, *(\d+) *(?:, *(\d?\.\d+|\d) *)?\)$/.exec(value) ??
    /^rgba?\((\d+) (\d+) (\d+)(?: ?\/ ?(\d?\.\d+|\d))?\)$/.exec(value);
  return rgb ? [Number(rgb[1]), Number(rgb[2]), Number(rgb[3]), Number(rgb[4] ?? 1)] : NAMED.get(value);
}

/** HTML attributes know no rgb() or transparency, and make some colour of any other text. */
export function parseAttributeColour(value: string | undefined): Colour | "unknown" | undefined {
  if (!value) return undefined;
  const lower = value.toLowerCase();
  const colour = /^(?:#\w{3}|#\w{6}|[a-z]+)$/.test(lower) ? parseColour(lower) : undefined;
  return colour?.[3] === 1 ? colour : "unknown";
}

export function blendsInto([red, green, blue, alpha]: Colour, background: Colour): boolean {
  const difference = Math.max(
    Math.abs(red - background[0]),
    Math.abs(green - background[1]),
    Math.abs(blue - background[2]),
  );
  return difference * alpha <= MAX_UNSEEN_DIFFERENCE;
}
