// Our WordPiece gives the IDs that Hugging Face's does, and words are cut as training expects.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { WordPiece } from "@huggingface/tokenizers";
import fc from "fast-check";
import { test } from "vitest";
import { createTokenizer } from "../../src/detect/wording/word-pieces.js";
import { wordsOf } from "../../src/detect/wording/words.js";
import { installedPath } from "../../src/installation.js";

const vocabulary = JSON.parse(readFileSync(installedPath("models/wording/vocabulary.json"), "utf8"));
const tokenizer = createTokenizer(vocabulary);
const spellings = ["[UNK]", ...Object.keys(vocabulary)];
const vocab = Object.fromEntries(spellings.map((piece, place) => [piece, place]));
const reference = new WordPiece({ vocab, unk_token: "[UNK]", continuing_subword_prefix: "##" });
const pieces = Object.keys(vocabulary).map((piece) => piece.replace(/^##/, ""));

function idsOf(sentence) {
  const tokens = [];
  tokenizer.append(sentence, tokens);
  return tokens;
}

function assertSameIds(sentence) {
  const known = (word) => Array.from(word, (letter) => (letter in vocabulary ? letter : " ")).join("");
  const words = wordsOf(sentence).flatMap((word) => known(word).split(" ").filter(Boolean));
  assert.deepEqual(
    idsOf(sentence),
    reference.encode(words).map((piece) => vocabulary[piece]),
  );
}

test("a rare character costs an unspaced sentence none of its other words, and Turkish capitals none of theirs", () => {
  assert.deepEqual(idsOf("请立即𠮟验证账号"), idsOf("请立即 验证账号"));
  assert.ok(idsOf("请立即验证账号").length >= 3);
  assert.deepEqual(idsOf("İndirim"), idsOf("indirim"));
});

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
