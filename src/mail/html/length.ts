// CSS lengths, as far as is needed to tell that something is tiny or far off the screen.

/** So many pixels, plus so many times the parent's font size. */
export interface Length {
  readonly px: number;
  readonly em: number;
}

export const DEFAULT_FONT_PX = 16;
const PIXELS_PER_UNIT = new Map(Object.entries({ px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 38, mm: 3.8, rem: 16 }));

/** NaN for a percentage, and for anything else that is no fixed length. */
export function pixels(value: string | undefined): number {
  const length = value === undefined || value.endsWith("%") ? undefined : parseLength(value);
  return length ? length.px + length.em * DEFAULT_FONT_PX : Number.NaN;
}

export function parseLength(value: string): Length | undefined {
  const match = /^(-?(?:\d+(?:\.\d+)?|\.\d+))([a-z]{0,3}|%)$/.exec(value);
  if (!match) return undefined;
  const amount = Number(match[1]);
  const unit = match[2] ?? "";
  if (unit === "em" || unit === "%") return { px: 0, em: unit === "em" ? amount : amount / 100 };
  const scale = PIXELS_PER_UNIT.get(unit) ?? (amount === 0 && unit === "" ? 1 : undefined);
  return scale === undefined ? undefined : { px: amount * scale, em: 0 };
}
