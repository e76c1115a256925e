import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { foldLetters } from "../../src/detect/brands/fold-letters.js";

for (const [trick, written, plain, count] of [
  ["zero-width characters", "Your pass\u200bwo\u2060rd ex\u200dpires", "Your password expires", 2],
  ["soft hyphens between all letters", "v\xade\xadr\xadi\xadf\xady", "verify", 1],
  ["Cyrillic letters in Latin words", "Vеrify yоur аccоunt", "Verify your account", 3],
  ["Greek letters in Latin words", "Micrοsοft Αlert", "Microsoft Alert", 2],
  ["a whole word of look-alikes", "Please рау now", "Please pay now", 1],
  ["mathematical letters", "𝐏𝐚𝐲𝐏𝐚𝐥 𝓪𝓵𝓮𝓻𝓽", "PayPal alert", 2],
  ["full-width letters", "Ｂａｎｋ notice", "Bank notice", 1],
  ["small capitals", "ᴠᴇʀɪꜰʏ now", "verify now", 1],
  ["stray marks", "A\u073fm\u073fa\u073fzon b\u0336a\u0336nk", "Amazon bank", 2],
  ["Cherokee letters", "Ꭺpple", "Apple", 1],
  ["a newsletter's padding", "Sale \u200c \u034f \u200c\xa0\u200c now", "Sale   \xa0 now", 0],
  ["hyphenation", "Ver\xadsi\xadche\xadrung", "Versicherung", 0],
  ["full-width letters in Japanese", "ＡＴＭで、お支払い！", "ATMで、お支払い！", 0],
  ["decomposed accents", "cafe\u0301", "café", 0],
] as const) {
  test(`folds ${trick}`, () => {
    const folded = foldLetters(written);
    assert.deepEqual([folded.text, folded.disguisedWords], [plain, count]);
  });
}

test("names the first disguised word as it was written", () => {
  assert.equal(foldLetters("Dear user, (vеrify) yоur data").firstDisguised, "vеrify");
});

test("leaves real text alone", () => {
  for (const text of [
    "Привет, я с сестрой у моря. Купил iPhone, а она рада.",
    "Regards, Вера Иванова",
    "Καλημέρα, ο Νίκος και ΤΟ email",
    "می\u200cخواهم کتاب\u200cها را",
    "क्\u200dष हिन्दी ภาษาไทย",
    "Amazonでご注文、ありがとうございます。",
    "וGoogle שלום",
    "Grüße, señor, ação, Việt Nam, ışık, ẹ\u0301kọ\u0301, ɛlɔ ½ m² Acme™",
    "5 μm, 10 kΩ, TNFα and ν",
    "❤\ufe0f 👩\u200d💻 👩🏽\u200d💻 1\ufe0f\u20e3",
  ]) {
    assert.deepEqual(foldLetters(text), { text, firstDisguised: undefined, disguisedWords: 0 });
  }
});

test("keeps ASCII, and finds it again under invisible characters", () => {
  const unchanged = fc.property(fc.string({ unit: "binary-ascii" }), (text) => foldLetters(text).text === text);
  const found = fc.property(fc.string(), (text) => foldLetters([...text].join("\u200b")).text === text);
  fc.assert(unchanged, { seed: 1 });
  fc.assert(found, { seed: 1 });
});
