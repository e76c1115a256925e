// How unlike the names of real sites a name is spelt: a 4-gram model of letters, trained on popular sites.
// It knows nothing of phishing, so it also notices keyboard-mashed names of a kind that no feed has shown.

/** The edge of a word, 26 letters, and one symbol for all digits. */
export const SYMBOLS = 28;
export const ORDER = 4;
export const CONTEXTS = SYMBOLS ** (ORDER - 1);
/** The table holds surprise in these steps, one byte for each context and symbol. */
export const STEPS_PER_BIT = 12;

/** Calls `visit` with the table index of each symbol of the name in its context, and of the name's end. */
export function forEachSymbol(name: string, visit: (index: number) => void): void {
  let context = 0;
  for (let at = 0; at <= name.length; at++) {
    const code = at < name.length ? name.charCodeAt(at) : 0;
    const symbol = code >= 97 && code <= 122 ? code - 96 : code >= 48 && code <= 57 ? 27 : 0;
    const index = context * SYMBOLS + symbol;
    visit(index);
    context = symbol === 0 ? 0 : index % CONTEXTS;
  }
}

export interface Surprise {
  /** Bits a character. */
  readonly mean: number;
  /** Bits of the least expected character. */
  readonly peak: number;
}

export function surpriseOf(name: string, table: Uint8Array): Surprise {
  if (name === "") return { mean: 0, peak: 0 };
  let total = 0;
  let peak = 0;
  forEachSymbol(name, (index) => {
    const steps = table[index] as number;
    total += steps;
    peak = Math.max(peak, steps);
  });
  return { mean: total / STEPS_PER_BIT / (name.length + 1), peak: peak / STEPS_PER_BIT };
}
