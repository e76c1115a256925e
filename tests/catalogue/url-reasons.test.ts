// An address has reasons exactly when the site's own thresholds flag it.
import assert from "node:assert/strict";
import { test } from "vitest";
import { urlAssessmentJson } from "../../src/catalogue/assessment-json.js";
import { loadScanner } from "../../src/scan/load-scanner.js";

test("a lowered threshold flags an address with its reasons", async (t) => {
  const scanner = await loadScanner();
  t.onTestFinished(() => scanner.close());
  const doubtful = ["login", "verify", "shop", "account", "mail", "pay"]
    .flatMap((word) => [`https://${word}-harbour.example/`, `https://harbour.example/${word}.php`])
    .map((url) => scanner.checkUrl(url))
    .find(({ risk }) => risk > 0.1 && risk < 0.5);
  assert.ok(doubtful);
  assert.deepEqual(urlAssessmentJson(doubtful, { language: "en" }).reasons, []);
  const flagged = urlAssessmentJson(doubtful, { language: "en", thresholds: { suspicious: 0.1, phishing: 0.9 } });
  assert.equal(flagged.verdict, "suspicious");
  assert.notEqual(flagged.reasons.length, 0);
});
