import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { pino } from "pino";
import { afterAll, type TestContext, test } from "vitest";
import { applyEdits } from "../../src/edit/apply-edits.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import { ScannerPool } from "../../src/scan/pool/pool.js";
import { CLICK, PLAN } from "../support/edited.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
const program = [fileURLToPath(new URL("moody-scanner.mjs", import.meta.url))];
const order = (body: string) => Buffer.from(`From: Ann <ann@a.example>\r\nSubject: Plans\r\n\r\n${body}`);
afterAll(() => rmSync(folder, { recursive: true }));

async function start(t: TestContext, settings = {}, name = "first") {
  const usual = { program, processes: 2, deadline: 60_000, memory: 300e6 };
  const pool = await ScannerPool.start({ ...usual, ...settings }, { name }, pino({ enabled: false }));
  t.onTestFinished(() => pool.close());
  return pool;
}

test("each message gets its own answer, whatever its size, and errors keep their kind", async (t) => {
  const pool = await start(t);
  const messages = [0, 70_000, 5, 5_000_000, 9_000_000, 65_536].map((size) => order("x".repeat(size)));
  const scans = await Promise.all(messages.map((raw) => pool.scan(raw)));
  assert.deepEqual(
    scans.map(({ subject }) => subject),
    messages.map(({ length }) => `first read ${length}`),
  );
  await assert.rejects(pool.checkUrl("x"), { name: "UserError", message: "x is no web address" });
});

test("a scanner that fails on all mail is a fault of ours", async (t) => {
  await assert.rejects((await start(t, {}, "buggy")).scan(order("ordinary")), /a bug/);
});

test("ordinary mail passes a slow message, and any number of small but costly ones", async (t) => {
  for (const [kind, count] of [
    ["wait", 1],
    ["costly", 30],
  ] as const) {
    const pool = await start(t);
    const slow = Promise.all(Array.from({ length: count }, () => pool.scan(order(`${kind} ${join(folder, kind)}`))));
    assert.equal((await pool.scan(order("ordinary".repeat(99)))).assessment.risk, 0);
    writeFileSync(join(folder, kind), "");
    assert.ok((await slow).every(({ assessment }) => assessment.risk === 0));
  }
});

test("ordinary mail is scanned before large messages that came earlier", async (t) => {
  const pool = await start(t, { processes: 1 });
  const finished: number[] = [];
  const sizes = [3e6, 3e6, 3e6, 10];
  await Promise.all(sizes.map((size) => pool.scan(order("x".repeat(size))).then(() => finished.push(size))));
  assert.deepEqual(finished, [3e6, 10, 3e6, 3e6]);
});

for (const [body, deadline, cause] of [
  ["spin", 200, /too long/],
  ["fill-heap", 60_000, /memory/],
  ["fill-buffers", 60_000, /memory/],
  ["die", 60_000, /fail/],
  ["throw", 60_000, /fail/],
  ["nan", 60_000, /fail/],
] as const) {
  test(`a message that makes the scanner ${body} is not scanned, and the next one is`, async (t) => {
    const pool = await start(t, { deadline });
    const { from, subject, assessment } = await pool.scan(order(body));
    assert.deepEqual([from.address, subject, assessment.risk], ["ann@a.example", "Plans", 1]);
    assert.match(JSON.stringify(assessment.reasons), cause);
    assert.equal((await pool.scan(order("ordinary"))).assessment.risk, 0);
  });
}

test("a file over which a scanner must be killed is left out, and the rest of its message is judged", async (t) => {
  const { subject, assessment } = await (await start(t, { deadline: 200 })).scan(order("spin-on-file"));
  assert.deepEqual([JSON.parse(subject), assessment.risk], [[{ plugin: "pdf", file: 2, cause: "limit" }], 0]);
});

test("a scanner that is killed or stopped from outside is not the message's fault", async (t) => {
  const pool = await start(t, { deadline: 1000 });
  for (const fate of ["die", "stall"]) {
    assert.equal((await pool.scan(order(`${fate} ${join(folder, fate)}`))).assessment.risk, 0);
  }
});

test("processes are replaced without dropping a message, and stay if the new one cannot load", async (t) => {
  const pool = await start(t);
  await assert.rejects(pool.replace({ name: "broken" }), /no model/);
  const underWay = pool.scan(order(`wait ${join(folder, "replaced")}`));
  await pool.replace({ name: "second" });
  assert.match((await pool.scan(order("ordinary"))).subject, /^second/);
  writeFileSync(join(folder, "replaced"), "");
  assert.match((await underWay).subject, /^first/);
});

test("a full queue defers mail", async (t) => {
  const pool = await start(t, { processes: 1 });
  const scans = Array.from({ length: 2002 }, () => pool.scan(order("ordinary")));
  await assert.rejects(scans.pop(), { code: 451 });
  await Promise.all(scans);
});

test("a scanner that cannot load stops the start with its own words", async (t) => {
  await assert.rejects(start(t, {}, "broken"), { name: "UserError", message: "no model" });
});

test("edits that a scanner process plans are those that this one would", async (t) => {
  const pool = await start(t);
  const raw = order("See https://a.example/ \xe9\r\n".repeat(5000));
  for (const plan of [
    { ...PLAN, click: CLICK },
    { ...PLAN, action: "tag" as const },
  ]) {
    assert.deepEqual(applyEdits(raw, await pool.planEdits(raw, plan)), applyEdits(raw, planEdits(raw, plan)));
  }
});

test("of a flood of links, the riskiest come back", async (t) => {
  const { links } = (await (await start(t)).scan(order("links"))).assessment;
  assert.ok(links.length > 10_000 && links.length < 20_000);
  assert.equal(links[0].url, "u49999");
});

test("huge messages all go to one process, though another is free", async (t) => {
  const pool = await start(t, { processes: 3, memory: 1e9 });
  const file = join(folder, "huge");
  const slow = pool.scan(order(`wait ${file}`));
  await pool.scan(order("quick"));
  writeFileSync(file, "");
  await slow;
  assert.equal(pool.pids.length, 2);
  const scans = await Promise.all([1, 2, 3].map(() => pool.scan(order("x".repeat(9_000_000)))));
  assert.equal(new Set(scans.map(({ messageId }) => messageId)).size, 1);
});
