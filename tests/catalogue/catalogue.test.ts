import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { find } from "linkifyjs";
import { test } from "vitest";
import { assessmentJson } from "../../src/catalogue/assessment-json.js";
import { defangedReasonText, reasonText } from "../../src/catalogue/catalogue.js";
import { en } from "../../src/catalogue/languages/en.js";
import { REASONS } from "../../src/catalogue/reasons.js";
import { LANGUAGES } from "../../src/catalogue/words.js";
import { installedPath } from "../../src/installation.js";

const codes = Object.keys(REASONS.en);

/** The evidence that a sentence names. */
function evidenceOf(write) {
  const sentence = write(new Proxy({}, { get: (_, key) => `<${key}>` }));
  return [...new Set(sentence.match(/<\w+>/g))].sort();
}

for (const language of LANGUAGES.filter((other) => other !== "en")) {
  test(`${language} names the same evidence as English, in words of its own`, () => {
    for (const code of codes) {
      assert.deepEqual(evidenceOf(REASONS[language][code]), evidenceOf(REASONS.en[code]), code);
      assert.notEqual(reasonText({ code, evidence: {} }, language), reasonText({ code, evidence: {} }, "en"));
    }
  });
}

test("every reason names evidence, uses no jargon and is documented", () => {
  const docs = installedPath("docs");
  const page = readdirSync(docs)
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(`${docs}/${name}`, "utf8"))
    .join("");
  for (const code of codes) {
    assert.equal(evidenceOf(REASONS.en[code]).length === 0, code === "ordinary-wording", code);
    assert.doesNotMatch(reasonText({ code, evidence: {} }, "en"), /DKIM|SPF|DMARC|\bURL|\bIP\b/);
    assert.ok(page.includes(`\`${code}\``), `${code} is missing from the docs`);
  }
});

test("any evidence gives one short line without control or direction characters", () => {
  const nasty = fc.constantFrom("\r\n", "\x1b[2J", "\x9b", "\u202e", "\u2066", "\u2028", "\ud83d", "😀".repeat(70));
  const quotes = fc.array(fc.oneof(nasty, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));
  const safe = fc.property(quotes, (quote) => {
    const text = reasonText({ code: "hidden-text", evidence: { quote } }, "en");
    return text.length < 200 && !/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u.test(text);
  });
  fc.assert(safe, { seed: 1 });
});

test("a long host keeps its end, which says whose it is", () => {
  const host = `paypal.com.${"a.".repeat(100)}evil.example`;
  assert.match(reasonText({ code: "link-odd-name", evidence: { host } }, "en"), /….*a\.evil\.example, /);
});

test("defanged text holds nothing that a mail client would link", () => {
  const quote = "See https://a.example.com/x, www.b.org, me@c.net, http://192.0.2.1 or пример.рф. Pay 3.50 now.";
  const text = defangedReasonText({ code: "hidden-text", evidence: { quote } }, "en");
  assert.equal(find(quote).length, 5);
  assert.deepEqual(find(text), []);
  assert.match(text, /me@c\[\.\]net.*Pay 3\.50 now\./);
});

test("a clean verdict comes with no kind of scam and no advice against one", () => {
  const assessment = { risk: 0.3, lure: "crypto", action: "crypto", reasons: [], links: [] };
  const told = (...rest) => {
    const { verdict, lure, action } = assessmentJson(assessment, ...rest);
    return [verdict, lure, action];
  };
  assert.deepEqual(told({ language: "en" }), ["clean", null, en.actions.none]);
  const warned = ["suspicious", "crypto", en.actions.crypto];
  assert.deepEqual(told({ language: "en", thresholds: { suspicious: 0.2, phishing: 0.9 } }), warned);
  assert.deepEqual(told({ language: "en" }, "suspicious"), warned);
});
