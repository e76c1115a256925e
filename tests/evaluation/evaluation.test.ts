import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { evaluate } from "../../src/evaluation/evaluation.js";

const THRESHOLDS = { suspicious: 0.5, phishing: 0.9 };
const times = (count, risk) => Array(count).fill(risk);

test("gives Wilson intervals", () => {
  const { flagged, held } = evaluate(times(20, 0.1), [...times(81, 0.5), ...times(182, 0.2)], THRESHOLDS);
  assert.deepEqual([flagged.caught.low.toFixed(4), flagged.caught.high.toFixed(4)], ["0.2553", "0.3662"]);
  assert.deepEqual([flagged.falseAlarms.low, flagged.falseAlarms.high.toFixed(4)], [0, "0.1611"]);
  assert.equal(held.caught.count, 0);
});

test("suggests no threshold for a rate that so little mail cannot show", () => {
  const { suggestions } = evaluate(times(100, 0.2), [0.9], THRESHOLDS);
  assert.deepEqual(
    suggestions.map(({ point }) => point?.threshold),
    [0.2001, undefined, undefined],
  );
});

test("a suggested threshold keeps to its false-alarm rate", () => {
  const risks = fc.array(
    fc.integer({ min: 0, max: 9999 }).map((steps) => steps / 10_000),
    { minLength: 300, maxLength: 400 },
  );
  const property = fc.property(risks, (legitimate) =>
    evaluate(legitimate, [1], THRESHOLDS)
      .suggestions.slice(0, 2)
      .every(({ point, falseAlarmRate }) => point.falseAlarms.rate <= falseAlarmRate),
  );
  fc.assert(property, { seed: 1 });
});
