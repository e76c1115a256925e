// Turns sentences into the wording model's token IDs, the same ones that Python's tokenizer gives in training.
import * as tokenizers from "@huggingface/tokenizers";
import { chunksOf, wordsOf } from "./words.js";

const MAX_REMEMBERED_CHUNKS = 100_000;
/** In characters. A longer chunk is an address or noise, and will not come again. */
const MAX_REMEMBERED_LENGTH = 24;
/** In characters. V8 keeps a substring of this length as a view of its parent, which can be a whole message. */
const SHORTEST_VIEW = 13;

interface WordPiece {
  readonly tokens_to_ids: ReadonlyMap<string, number>;
  encode(words: string[]): string[];
}
// The package's own declarations do not resolve under Node's module rules.
const { WordPiece } = tokenizers as unknown as { WordPiece: new (model: object) => WordPiece };

export interface Tokenizer {
  /** The token between the subject and the text. */
  readonly bodyMark: number;
  append(sentence: string, tokens: number[]): void;
}

export function createTokenizer(file: { model: object }): Tokenizer {
  const model = new WordPiece(file.model);
  const idOf = (piece: string): number => model.tokens_to_ids.get(piece) ?? 0;
  const remembered = new Map<string, readonly number[]>();

  function encode(chunk: string): readonly number[] {
    const ids = model.encode(wordsOf(chunk)).map(idOf);
    if (chunk.length <= MAX_REMEMBERED_LENGTH) {
      if (remembered.size >= MAX_REMEMBERED_CHUNKS) remembered.clear();
      remembered.set(chunk.length < SHORTEST_VIEW ? chunk : Buffer.from(chunk).toString(), ids);
    }
    return ids;
  }

  return {
    bodyMark: idOf("[BODY]"),
    append(sentence: string, tokens: number[]): void {
      for (const chunk of chunksOf(sentence)) {
        for (const id of remembered.get(chunk) ?? encode(chunk)) tokens.push(id);
      }
    },
  };
}
