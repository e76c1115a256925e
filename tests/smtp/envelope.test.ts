import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { envelopeBytes } from "../../src/delivery/envelope-text.js";
import { originCommands } from "../../src/delivery/origin-command.js";
import { parsePath } from "../../src/gateway/smtp/path.js";

test("an address keeps its bytes, whether or not they are UTF-8, and no control character gets through", () => {
  const utf8 = fc.constantFrom(
    "a",
    "ß",
    "п",
    "😀",
    "\u0085",
    "\u00a0",
    "\u2028",
    "\uf70a",
    "\uf7e4",
    "\ufeff",
    "\ufffd",
  );
  const piece = fc.oneof(
    utf8.map((text) => Buffer.from(text).toString("latin1")),
    fc.integer({ min: 0x80, max: 0xff }).map((byte) => String.fromCharCode(byte)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      const written = `${pieces.join("")}@example.org`;
      const { address } = parsePath(`RCPT TO:<${written}>`);
      assert.equal(envelopeBytes(address), written);
      assert.doesNotMatch(address, /\p{Cc}/u);
    }),
    { seed: 9, numRuns: 500 },
  );
  for (const control of "\0\t\r\n\x7f") assert.equal(parsePath(`RCPT TO:<a${control}b@example.org>`), undefined);
});

test("long names go in several XCLIENT commands, of which the last has the address", () => {
  const name = `${"a.".repeat(122)}example`;
  const client = { address: "203.0.113.5", name, helo: name };
  const offered = new Map([["XCLIENT", "NAME ADDR HELO REVERSE_NAME"]]);
  assert.deepEqual(originCommands({ command: "XCLIENT", client, reverseName: name }, offered), [
    `XCLIENT HELO=${name}`,
    `XCLIENT REVERSE_NAME=${name}`,
    `XCLIENT ADDR=203.0.113.5 NAME=${name}`,
  ]);
});
