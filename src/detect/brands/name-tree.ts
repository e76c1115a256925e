// A tree of names by their letters' shapes, so that one walk along a text finds any of them without making strings.
// Case and accents do not count, and I, l and 1, O and 0, m and rn, w and vv are the same shape.

const LAST_LATIN = 0x24f;
/** From here on, kana and Chinese characters: each is a word of its own, as their writing has no spaces. */
const FIRST_UNSPACED = 0x3041;
const LAST_UNSPACED = 0x9fff;
const KATAKANA_MIDDLE_DOT = 0x30fb;
const WITHOUT_STROKE: Readonly<Record<string, string>> = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "s" };
const SAME_SHAPE: Readonly<Record<string, string>> = { i: "l", "1": "l", "0": "o", "3": "e", "4": "a", "5": "s" };

const SHAPES = Uint8Array.from({ length: LAST_LATIN + 1 }, (_, code) => {
  const letter = bareLetters(String.fromCharCode(code));
  return /^[a-z0-9]$/.test(letter) ? (SAME_SHAPE[letter] ?? letter).charCodeAt(0) : 0;
});

/** The letters of any script and the digits, in lower case and without accents. */
export function bareLetters(text: string): string {
  const lower = text.toLowerCase();
  if (/^[a-z0-9]*$/.test(lower)) return lower;
  return lower
    .replace(/[øłđıß]/g, (letter) => WITHOUT_STROKE[letter] ?? letter)
    .normalize("NFD")
    .replace(/[^\p{L}0-9]/gu, "");
}

/** 0 for anything that separates words, and past the end of the text. */
export function shapeAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  if (code <= LAST_LATIN) return SHAPES[code] ?? 0;
  return isUnspaced(code) && code !== KATAKANA_MIDDLE_DOT ? code : 0;
}

export function isUnspaced(shape: number): boolean {
  return shape >= FIRST_UNSPACED && shape <= LAST_UNSPACED;
}

/** Digits pass for letters, but not the other way round: French "lundi" is not 1und1. */
export function keepsDigits(letters: string, name: string): boolean {
  return (name.match(/\d+/g) ?? []).every((digits) => letters.includes(digits));
}

export class NameTree<Value> {
  /** From a node and a shape to the next node. The root is 0. */
  readonly #edges = new Map<number, number>();
  /** By node, a bit for each shape that leaves it, modulo 32. Most walks end without a look at the edges. */
  readonly #exits: number[] = [0];
  readonly #values: (Value | undefined)[] = [undefined];

  /** The first value given for a shape stays. */
  add(name: string, value: Value): void {
    const lower = name.toLowerCase();
    for (const spelling of new Set([lower, lower.replaceAll("m", "rn"), lower.replaceAll("w", "vv")])) {
      let node = 0;
      for (let index = 0; index < spelling.length; index++) {
        const shape = shapeAt(spelling, index);
        if (shape === 0) continue;
        const edge = (node << 16) | shape;
        if (!this.#edges.has(edge)) {
          this.#edges.set(edge, this.#exits.length);
          (this.#exits[node] as number) |= 1 << shape;
          this.#exits.push(0);
          this.#values.push(undefined);
        }
        node = this.#edges.get(edge) ?? 0;
      }
      this.#values[node] ??= value;
    }
  }

  /** Calls `found` for each name that begins at `start`, shortest first, across gaps of up to `maxGap` characters. */
  walk(text: string, start: number, maxGap: number, found: (value: Value, start: number, end: number) => void): void {
    let node: number | undefined = 0;
    let gap = 0;
    for (let index = start; index < text.length; index++) {
      const shape = shapeAt(text, index);
      if (shape === 0) {
        if (node === 0 || ++gap > maxGap || text[index] === "\n") return;
        continue;
      }
      gap = 0;
      if (((this.#exits[node] as number) & (1 << shape)) === 0) return;
      node = this.#edges.get((node << 16) | shape);
      if (node === undefined) return;
      const value = this.#values[node];
      if (value !== undefined) found(value, start, index + 1);
    }
  }
}
