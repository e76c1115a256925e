// Our WordPiece gives the IDs that Hugging Face's does, and words are cut as training expects.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { WordPiece } from "@huggingface/tokenizers";
import fc from "fast-check";
import { test } from "vitest";
import { createTokenizer } from "../../src/detect/wording/word-pieces.js";
import { wordsOf } from "../../src/detect/wording/words.js";
import { installedPath } from "../../src/installation.js";

const file = JSON.parse(readFileSync(installedPath("models/wording/tokenizer.json"), "utf8"));
const tokenizer = createTokenizer(file);
const reference = new WordPiece(file.model);
const pieces = Object.keys(file.model.vocab).map((piece) => piece.replace(/^##/, ""));

function assertSameIds(sentence) {
  const tokens = [];
  tokenizer.append(sentence, tokens);
  const expected = reference.encode(wordsOf(sentence)).map((piece) => file.model.vocab[piece]);
  assert.deepEqual(tokens, expected);
}

test("every piece of the vocabulary is found", () => {
  assertSameIds(pieces.join(" "));
  assertSameIds(pieces.join(" q"));
});

test("any mix of pieces and other characters gives the same IDs", () => {
  const piece = fc.nat(pieces.length - 1).map((index) => pieces[index]);
  const part = fc.oneof(piece, piece, fc.constant(" "), fc.string({ unit: "binary", maxLength: 2 }));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => assertSameIds(parts.join(""))),
    { seed: 1, numRuns: 2000 },
  );
});

test("addresses, digits, case and decoration are taken out of words", () => {
  assert.deepEqual(wordsOf("Don’t PAY $1,250!!! (see:https://a.example/x) or <bo@b.example>, meet @ 9 💥💥 ~~~"), [
    ...["don", "'", "t", "pay", "$", "0", ",", "000", "!", "see", ":", "or", "@", "meet", "0", "💥"],
  ]);
  assert.deepEqual(wordsOf(`${"𐐨".repeat(25)}${"7".repeat(11)}`), ["𐐨".repeat(24), "𐐨", "0".repeat(10), "0"]);
});
