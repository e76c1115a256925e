import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "vitest";
import { lineBatches, pastedUrl } from "../../src/sources/read-urls.js";

test("takes addresses as people paste them", () => {
  for (const [pasted, meant] of [
    ["shop.example/a?b=http://c", "http://shop.example/a?b=http://c"],
    ["shop.example:8080", "http://shop.example:8080"],
    ["hXXps[:]//shop[.]example/x", "https://shop.example/x"],
    ["hxxp[://]192.0.2[.]1", "http://192.0.2.1"],
    ["shop (dot) example", "http://shop.example"],
    [" <https://shop.example/> ", "https://shop.example/"],
    ["//shop.example", "http://shop.example"],
  ]) {
    assert.equal(pastedUrl(pasted), meant);
  }
});

test("makes no address of what is none", () => {
  for (const text of ["url", "Links of 5.1.2026", "anna@shop.example", "mailto:a@b.example", "javascript:a.b()"]) {
    assert.equal(pastedUrl(text), text);
  }
});

test("reads lines whatever their ends, and wherever the chunks are cut", async () => {
  const bytes = [...Buffer.from("\ufeffa.example\r\n\r\n  bü.example\rc.example\n \nd.example")];
  const input = Readable.from(
    bytes.map((byte) => Buffer.of(byte)),
    { objectMode: false },
  );
  const lines = [];
  for await (const batch of lineBatches(input)) lines.push(...batch);
  assert.deepEqual(lines, ["a.example", "bü.example", "c.example", "d.example"]);
});

test("refuses a list in UTF-16, and says so", async () => {
  const little = Buffer.from("\ufeffa.example\r\n", "utf16le");
  for (const bytes of [little, little.subarray(2), Buffer.from(little).swap16()])
    await assert.rejects(lineBatches(Readable.from([bytes], { objectMode: false })).next(), /UTF-16.*UTF-8/);
});
