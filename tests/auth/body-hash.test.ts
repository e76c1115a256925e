import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fc from "fast-check";
import { test } from "vitest";
import { hashBody } from "../../src/auth/body-hash.js";
import { verifySignatures } from "../../src/auth/dkim.js";
import { dkimSigned, KEY_RECORD } from "../support/dkim-key.js";

const HEAD = "From: a@bank.example\r\n\r\n";
const verified = async (message: string) =>
  (await verifySignatures(Buffer.from(message), async () => [KEY_RECORD.TXT])).results.map(({ result }) => result);

/** RFC 6376 3.4.3 and 3.4.4, line by line. */
function byTheBook(body: string, canon: string): string {
  const lines = body
    .split(/\r?\n/)
    .map((line) => (canon === "simple" ? line : line.replace(/[ \t]+/g, " ").replace(/ $/, "")));
  while (lines.at(-1) === "") lines.pop();
  return lines.length === 0 && canon === "relaxed" ? "" : `${lines.join("\r\n")}\r\n`;
}

test("any body has the hash that the standard gives it, wherever a slice ends", async () => {
  const piece = fc.constantFrom(" ", "\t", "\r", "\n", "\r\n", "\r\n", "a", "\xe9");
  const filler = fc.tuple(fc.constantFrom("x", " ", "\n"), fc.constantFrom(0, 65_528, 65_533, 131_067));
  const property = fc.asyncProperty(
    filler,
    fc.array(piece, { maxLength: 12 }),
    fc.nat(20),
    async ([char, length], pieces, limit) => {
      const body = char.repeat(length) + pieces.join("");
      const wanted = ["simple", "relaxed"].flatMap((bodyCanon) =>
        [0, limit].map((maxBodyLength) => ({ bodyCanon, hashAlgo: "sha256", maxBodyLength })),
      );
      const found = await hashBody(Buffer.from(body, "latin1"), wanted);
      for (const each of wanted) {
        const whole = byTheBook(body, each.bodyCanon);
        const signed = whole.slice(0, each.maxBodyLength || undefined);
        const hash = createHash("sha256").update(signed, "latin1").digest("base64");
        assert.deepEqual(found.get(each), { hash, bodyHashedBytes: signed.length, canonicalizedLength: whole.length });
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("what mailauth signs verifies, in both canonical forms", async () => {
  for (const body of ["", "\r\n", " \r\n", "a \t b \r\n\r\n \r\n", "We meet  on Tuesday. \r\n".repeat(20_000)]) {
    for (const canonicalization of ["simple/simple", "relaxed/relaxed"]) {
      const signed = await dkimSigned(HEAD + body, "bank.example", { canonicalization });
      assert.deepEqual([await verified(signed), await verified(`${signed}x\r\n`)], [["pass"], ["neutral"]]);
    }
  }
});

test("millions of blank lines take little memory, and other work goes on between the slices", async () => {
  const signed = await dkimSigned(`${HEAD}x\r\n`, "bank.example", { canonicalization: "relaxed/relaxed" });
  const before = process.resourceUsage().maxRSS;
  let turns = 0;
  let turn = setImmediate(function count() {
    turns++;
    turn = setImmediate(count);
  });
  const results = await verified(signed + " \r\n".repeat(4_000_000)).finally(() => clearImmediate(turn));
  assert.deepEqual(results, ["pass"]);
  assert.ok(turns > 100, `${turns} turns`);
  assert.ok(process.resourceUsage().maxRSS - before < 300_000);
});
