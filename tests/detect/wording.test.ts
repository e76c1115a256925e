import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterAll, test } from "vitest";
import { loadStudent, WINDOW } from "../../src/detect/wording/student.js";
import { loadTextLayout } from "../../src/detect/wording/text-layout.js";
import { loadWordingModel } from "../../src/detect/wording/wording-model.js";
import { sentencesOf, wordsOf } from "../../src/detect/wording/words.js";

const student = await loadStudent("models/wording/student.onnx");
const model = await loadWordingModel("models/wording");
afterAll(() => Promise.all([student.close(), model.close()]));

test("TypeScript gives the tokens and scores that Python gave", async () => {
  const layOut = loadTextLayout("models/wording");
  const probes = readFileSync("models/wording/probes.jsonl", "utf8").trim().split("\n").map(JSON.parse);
  assert.ok(probes.length >= 40);
  for (const { subject, text, tokens, student: read, skimmer } of probes) {
    const tokenised = layOut(subject, text);
    assert.deepEqual(tokenised.tokens.slice(0, WINDOW), tokens);
    const { shares } = await student.read(tokens);
    assert.ok(Math.abs(shares.reduce((sum, share) => sum + share) - read) < 1e-3, subject);
    assert.ok(Math.abs(tokenised.skim.score(0, tokens.length) - skimmer) < 1e-3, subject);
  }
});

test("words lose case, digits, addresses and decoration", () => {
  const words = ["Pay", "$1,250.00!!!", "<https://a.example/x>", "ana@a.example,", "====", "don’t"].flatMap(wordsOf);
  assert.deepEqual(words, ["pay", "$", "0", ",", "000", ".", "00", "!", "@", "don", "'", "t"]);
});

test("sentences survive wrapped lines, and the subject loses its tags", () => {
  assert.deepEqual(sentencesOf("Re: [list] AW: Plan", "One line goes\non here. Two.\nThree"), [
    "Plan",
    "One line goes\non here.",
    "Two.",
    "Three",
  ]);
});

test("any text gets finite log-odds, and sentences that stand in it", async () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom(" ", "\n", ". ", "verify your account"),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    maxLength: 80,
  });
  await fc.assert(
    fc.asyncProperty(text, text, async (subject, body) => {
      const { logOdds, sentences } = await model.judge({
        subject,
        text: body,
        alternativeText: "",
        hiddenText: "",
        links: [],
      });
      assert.ok(Number.isFinite(logOdds));
      for (const sentence of sentences) assert.ok(subject.includes(sentence.text) || body.includes(sentence.text));
    }),
    { seed: 1, numRuns: 200 },
  );
});
