import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, test } from "vitest";
import { madeUrls } from "../../bench/speed/made-mail.js";
import { pack, unpack } from "../../src/sweep/packing.js";
import { CLI } from "../support/gateway.js";
import { writeArchive } from "../support/sweeps.js";
import { until } from "../support/until.js";

const cwd = mkdtempSync(join(tmpdir(), "mailweir-sweep-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const read = (name: string) => readFileSync(join(cwd, name), "utf8");

function cli(args: string[], input = "") {
  const options = { cwd, input, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, [CLI, ...args], options);
  return { stdout, stderr, status };
}

test("a batch crosses the queue unchanged", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant("\0\ud800"));
  const raw = fc.uint8Array().map((bytes) => Buffer.from(bytes));
  const item = fc.oneof(text, fc.record({ file: text, raw }, { noNullPrototype: true }));
  fc.assert(
    fc.property(fc.array(item), (items) => assert.deepEqual(unpack(pack({ items })), { items })),
    { seed: 1 },
  );
});

test("without a queue, a sweep writes what scan does, with its complaints and status", () => {
  writeArchive(join(cwd, "archive"), 210);
  const args = ["--language", "de", "archive", "missing.eml"];
  const scanned = cli(["scan", ...args]);
  assert.match(scanned.stdout, /211 messages/);
  assert.deepEqual(cli(["sweep", "mail", ...args]), scanned);
});

test("an interrupted sweep goes on, only with the same input, and a finished one is never overwritten", async () => {
  const urls = `no address\r\n\r\n${madeUrls(4500)}`;
  const args = ["sweep", "urls", "--json", "--output", "out", "-"];
  const first = spawn(process.execPath, [CLI, ...args], { cwd, stdio: ["pipe", "ignore", "inherit"] });
  const noted = () => existsSync(join(cwd, "out.progress")) && JSON.parse(read("out.progress"));
  await until("the note", noted);
  // The note is renewed once a second.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  // A write that is still under way at the kill would end in EPIPE.
  await new Promise((resolve) => first.stdin.write(urls, resolve));
  await until("progress", () => noted().bytes > 0);
  first.kill("SIGKILL");
  await once(first, "close");
  appendFileSync(join(cwd, "out"), '{"url":"half a li');

  assert.match(cli(args, `other\n${urls}`).stderr, /out was begun with other input or options/);
  assert.match(cli([...args, "--explain"], urls).stderr, /out was begun with other input or options/);
  assert.match(cli(args, urls).stderr, /going on after [24],000 links\n4,501 links: .*1 not checked\n$/);
  const expected = cli(["check-url", "--json", "-"], urls).stdout;
  assert.equal(read("out"), expected);
  assert.match(cli(args, urls).stderr, /out exists, and is no unfinished sweep/);
  assert.equal(read("out"), expected);
});

test("a file that cannot be read or written, and a worker without a queue, each get one line", () => {
  for (const [args, said] of [
    [["sweep", "urls", "missing.txt"], /cannot read missing.txt/],
    [["sweep", "urls", "-o", "no/folder", "-"], /cannot write no\/folder/],
    [["sweep", "log"], /no store/],
    [["worker"], /needs a queue/],
    [["store", "copy"], /set store.url/],
  ] as const) {
    const { stderr, status } = cli([...args]);
    assert.match(stderr, said);
    assert.deepEqual([status, stderr.split("\n").length], [1, 2]);
  }
});
