// Turns sentences into the wording model's token IDs by WordPiece, the same ones that Python's tokenizer gives in
// training. Pieces are looked up by their hashes: cutting a string for each try took a sixth of a whole scan.
import { forEachWord, MAX_WORD_LENGTH } from "./words.js";

/** A piece that continues a word begins with ##. Spellings of one meaning share their ID. */
export type Vocabulary = Readonly<Record<string, number>>;

/** The token between the subject and the text. */
export const BODY_MARK = 1;
const PREFIX = "##";

export interface Tokenizer {
  append(sentence: string, tokens: number[]): void;
}

/** What the hashes of a piece start from, by whether it opens its word or continues it. */
const [OPENING, CONTINUING] = [0x2545f491, 0x6c078965];

// One hash chooses the slot and another confirms it, so a piece is mistaken for another once in 2^32 tries.
const nextPlace = (hash: number, code: number): number => Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
const nextCheck = (hash: number, code: number): number => Math.imul(hash + code, 0x85ebca6b) ^ (hash >>> 13);

const HINT_BITS = 19;

class Pieces {
  /** Pairs of a check and an ID plus one, less than half of them in use. */
  readonly #slots: Int32Array;
  readonly #shift: number;
  /** A bit for each piece. Most tries fail, and this is small enough to tell so from the processor's cache. */
  readonly #hints = new Int32Array(1 << (HINT_BITS - 5));

  constructor(vocab: Vocabulary) {
    const pieces = Object.keys(vocab);
    this.#shift = Math.clz32(pieces.length) - 1;
    this.#slots = new Int32Array(2 << (32 - this.#shift));
    for (const piece of pieces) {
      const continues = piece.startsWith(PREFIX);
      let place = continues ? CONTINUING : OPENING;
      let check = place;
      for (let at = continues ? PREFIX.length : 0; at < piece.length; at++) {
        const code = piece.codePointAt(at) as number;
        if (code > 0xffff) at++;
        place = nextPlace(place, code);
        check = nextCheck(check, code);
      }
      const slot = this.#slotOf(place, check);
      (this.#hints[check >>> (37 - HINT_BITS)] as number) |= 1 << check;
      this.#slots[slot] = check;
      this.#slots[slot + 1] = (vocab[piece] as number) + 1;
    }
  }

  /** -1 if there is no such piece. */
  idOf(place: number, check: number): number {
    if (((this.#hints[check >>> (37 - HINT_BITS)] as number) & (1 << check)) === 0) return -1;
    return (this.#slots[this.#slotOf(place, check) + 1] as number) - 1;
  }

  /** The piece's own, or else the free one that it would take. */
  #slotOf(place: number, check: number): number {
    const slots = this.#slots;
    let slot = (place >>> this.#shift) * 2;
    while (slots[slot + 1] !== 0 && slots[slot] !== check) slot = (slot + 2) & (slots.length - 1);
    return slot;
  }
}

export function createTokenizer(vocabulary: Vocabulary): Tokenizer {
  const pieces = new Pieces(vocabulary);
  const [places, checks] = [new Int32Array(MAX_WORD_LENGTH), new Int32Array(MAX_WORD_LENGTH)];
  let tokens: number[] = [];

  /** Takes the longest piece that fits, again and again. A letter that is no piece parts the word. */
  function appendWord(letters: Int32Array, length: number): void {
    for (let start = 0, opens = true; start < length; ) {
      let place = opens ? OPENING : CONTINUING;
      let check = place;
      for (let at = start; at < length; at++) {
        places[at] = place = nextPlace(place, letters[at] as number);
        checks[at] = check = nextCheck(check, letters[at] as number);
      }
      let id = -1;
      let last = length;
      while (id < 0 && last-- > start) id = pieces.idOf(places[last] as number, checks[last] as number);
      opens = id < 0;
      if (!opens) tokens.push(id);
      start = opens ? start + 1 : last + 1;
    }
  }

  return {
    append(sentence: string, to: number[]): void {
      tokens = to;
      forEachWord(sentence, appendWord);
    },
  };
}
