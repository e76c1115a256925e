// Lays a subject and a text out as the wording models read them: tokens, sentence by sentence, skimmed once.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { foldLetters } from "../brands/fold-letters.js";
import { Skim } from "./skim.js";
import { BODY_MARK, createTokenizer } from "./word-pieces.js";
import { sentencesOf } from "./words.js";

const SUBJECT_TOKENS = 32;

export interface TextLayout {
  readonly sentences: readonly string[];
  /** Where each sentence begins among the tokens. */
  readonly starts: readonly number[];
  readonly tokens: readonly number[];
  readonly skim: Skim;
  readonly disguisedWords: readonly string[];
}

export function loadTextLayout(folder: string): (subject: string, text: string) => TextLayout {
  const tokenizer = createTokenizer(JSON.parse(readFileSync(join(folder, "vocabulary.json"), "utf8")));
  const skimWeights = new Float32Array(new Uint8Array(readFileSync(join(folder, "skim.bin"))).buffer);

  return (subject, text) => {
    const sentences = sentencesOf(subject, text);
    const starts: number[] = [];
    const tokens: number[] = [];
    const disguisedWords: string[] = [];
    for (const sentence of sentences) {
      starts.push(tokens.length);
      const folded = foldLetters(sentence);
      if (folded.firstDisguised) disguisedWords.push(folded.firstDisguised);
      tokenizer.append(folded.text, tokens);
      if (starts.length === 1) {
        tokens.splice(SUBJECT_TOKENS);
        tokens.push(BODY_MARK);
      }
    }
    return { sentences, starts, tokens, skim: new Skim(skimWeights, tokens), disguisedWords };
  };
}
