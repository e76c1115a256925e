import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { dataBlocks } from "../../src/delivery/dot-stuffing.js";

const RUNS = { seed: 1, numRuns: 2000 };
const piecesOf = (...units: string[]) => fc.array(fc.string({ unit: fc.constantFrom(...units) }), { maxLength: 4 });

function wireOf(pieces: string[]): string {
  const blocks = [...dataBlocks(pieces.map((piece) => Buffer.from(piece, "latin1")))];
  assert.deepEqual(blocks.map(({ last }) => last).slice(-2), [false, true].slice(-blocks.length));
  return Buffer.concat(blocks.map(({ bytes }) => bytes)).toString("latin1");
}
const unstuffed = (wire: string) => wire.slice(0, -3).replace(/(^|\r\n)\./g, "$1");

test("a message with proper line ends arrives byte for byte, wherever it is cut", () => {
  fc.assert(
    fc.property(piecesOf(".", "\r\n", "a", "\xff", "\0"), fc.nat(), (parts, at) => {
      const message = `${parts.join("")}\r\n`;
      const cut = at % message.length;
      assert.equal(unstuffed(wireOf([message.slice(0, cut), message.slice(cut)])), message);
    }),
    RUNS,
  );
});

test("no reading of bare line ends finds an early end of data, and every dot survives", () => {
  fc.assert(
    fc.property(piecesOf(".", "\r", "\n", "a"), (pieces) => {
      const wire = wireOf(pieces);
      assert.match(`\r\n${wire}`, /\r\n\.\r\n$/);
      assert.doesNotMatch(`\n${wire.slice(0, -3)}`, /[\r\n]\.[\r\n]/);
      assert.equal(unstuffed(wire).replace(/[\r\n]/g, ""), pieces.join("").replace(/[\r\n]/g, ""));
    }),
    RUNS,
  );
});

test("bare line ends that stand before no dot are kept", () => {
  assert.equal(wireOf(["a\nb\rc\r.d\r\r\n"]), "a\nb\rc\r.d\r\r\n.\r\n");
});

test("dots at the edges of blocks are doubled once", () => {
  for (const lead of ["", "a", "aa"]) {
    const message = `${lead}${".\r\n".repeat(200_000)}`;
    assert.ok(unstuffed(wireOf([message])) === message);
  }
});
