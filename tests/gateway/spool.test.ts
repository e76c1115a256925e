import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, test } from "vitest";
import { Spool } from "../../src/gateway/spool.js";

const MB = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
const spool = new Spool(folder, { messageSize: 10 * MB, memory: 7 * MB });
afterAll(() => rmSync(folder, { recursive: true }));

function filled(size: number, from = spool) {
  const intake = from.open();
  intake.write(Buffer.alloc(size));
  return intake;
}

test("a message comes back whole from any chunks, and leaves no file behind", async () => {
  const openFiles = readdirSync("/proc/self/fd").length;
  const property = fc.asyncProperty(fc.array(fc.nat(300_000), { maxLength: 6 }), async (sizes) => {
    const chunks = sizes.map((size) => randomBytes(size));
    const intake = spool.open();
    for (const chunk of chunks) intake.write(chunk);
    assert.ok(await intake.use(async (raw) => raw.equals(Buffer.concat(chunks))));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  filled(MB).discard();
  assert.deepEqual([readdirSync(folder), readdirSync("/proc/self/fd").length], [[], openFiles]);
});

test("large messages wait for memory in turn, while smaller ones pass", async () => {
  const started: number[] = [];
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const uses = [3, 3, 9, 3, 1, 0].map((size) =>
    filled(size * MB).use(async () => {
      started.push(size);
      await finished;
    }),
  );
  await tick();
  assert.deepEqual(started.toSorted(), [0, 1, 3, 3]);
  finish();
  await Promise.all(uses);
  assert.deepEqual(started.slice(4), [9, 3]);
});

test("a message that is too large is refused, and one without room is deferred", async () => {
  await assert.rejects(filled(10 * MB + 1).use(assert.fail), { code: 552 });
  const noRoom = new Spool(join(process.execPath, "spool"), { messageSize: 10 * MB, memory: MB });
  await assert.rejects(filled(MB, noRoom).use(assert.fail), { code: 452 });
});
