import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { test } from "vitest";
import { entriesFromCsv, entriesToCsv } from "../../src/live-policy/list-csv.js";
import { openSite } from "../support/site.js";

const read = (text: string, list?: "allow") => entriesFromCsv(Buffer.from(text), list);
const CLEAN =
  "list,sender,network,for,note\nallow,scan@printer.example,192.0.2.0/24,,Lobby\nblock,bad.example,,ann@example.org,\n";

test("a list reads the same however a spreadsheet saved it", async () => {
  assert.deepEqual((await read(CLEAN))[0], {
    list: "allow",
    sender: "scan@printer.example",
    network: "192.0.2.0/24",
    for: "",
    note: "Lobby",
  });
  const saved = [
    `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    CLEAN.replaceAll(",", ";"),
    CLEAN.replaceAll("\n", ",Checked\n"),
    `sep=;\n${CLEAN.replaceAll(",", ";")}`,
    CLEAN.replaceAll(",", "\t"),
    CLEAN.replaceAll(",", " , "),
    `Our senders, May\n\n${CLEAN},,,,\n\n`,
    CLEAN.replace(/.*\n/, ""),
    CLEAN.replace("list,sender", "Type,E-Mail Address").replace("bad.", "*@BAD.").replace("block", "Blocked"),
  ];
  for (const text of saved) assert.deepEqual(await read(text), await read(CLEAN), text);
});

test("a bare column of senders and networks needs no header", async () => {
  const entries = await read("Ann <Ann@a.example>\n@bücher.example\n192.0.2.7\n", "allow");
  assert.deepEqual(
    entries.map(({ sender, network }) => sender || network),
    ["ann@a.example", "xn--bcher-kva.example", "192.0.2.7/32"],
  );
});

test("a row that cannot be meant is named, and nothing is guessed", async () => {
  await assert.rejects(read("a.example\nnot an address\n", "allow"), /Line 2: "not an address" is not valid/);
  await assert.rejects(read("a.example\n192.0.2\n", "allow"), /Line 2/);
  await assert.rejects(read("a.example,b.example\n", "allow"), /Line 1: "b.example" is not valid; write an IP/);
  await assert.rejects(read("a.example\n"), /Line 1: say "allow", "block" or/);
  await assert.rejects(
    read("sender,only for\na.example,ann@example.org\n", "allow"),
    /"ann@example.org" is in no known column/,
  );
  await assert.rejects(read(""), /no entries/);
  await assert.rejects(read('sender,note\na.example,"open\n', "allow"), /quotation mark/);
  await assert.rejects(read("a.example\n".repeat(20_002), "allow"), /more than 20000 rows/);
});

test("an export reads back the same, and no cell of it is a formula", async () => {
  const note = fc.string({ unit: fc.constantFrom(..."=+-@'\",;|#\t\n aé") }).map((text) => text.trim());
  await fc.assert(
    fc.asyncProperty(note, fc.constantFrom("a.example", "=1+1@a.example", "-x@a.example"), async (text, sender) => {
      const csv = entriesToCsv([
        { list: "block", sender, network: "", scope: "", note: text, id: "", authority: "administrator" } as never,
      ]);
      assert.deepEqual(await read(csv), [{ list: "block", sender, network: "", for: "", note: text }]);
      for (const cell of parse(csv, { bom: true }).flat()) assert.doesNotMatch(cell, /^\s*[=+@-]/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("importing twice adds nothing, and only stored entries can be removed", async (t) => {
  const { policy } = await openSite(t, { policy: { block: ["file.example"] } });
  assert.deepEqual(
    [await policy.addEntries(await read(CLEAN), "test"), await policy.addEntries(await read(CLEAN), "test")],
    [2, 0],
  );
  const [fromFile, stored] = policy.entries;
  await assert.rejects(policy.removeEntries([fromFile.id]), /configuration file/);
  await policy.removeEntries([stored.id]);
  assert.deepEqual(
    policy.entries.map(({ sender, origin }) => `${sender} ${origin}`),
    ["file.example file", "bad.example store"],
  );
});

test("the longest list is read and stored in many turns, with the store free between them", async (t) => {
  const { policy, store } = await openSite(t);
  const senders = Array.from({ length: 20_000 }, (_, index) => `u${index}@bad.example`);
  async function turnsDuring<T>(work: Promise<T>) {
    let [turns, done] = [0, false];
    const result = work.finally(() => (done = true));
    for (; !done; await setImmediate()) turns += Number((await store.settings.revision("settings")) === 0);
    assert.ok(turns >= 20, `${turns} turns`);
    return result;
  }
  const entries = await turnsDuring(read(senders.join("\r\n"), "allow"));
  assert.equal(await turnsDuring(policy.addEntries(entries, "test")), senders.length);
  assert.deepEqual(policy.entries.map(({ sender }) => sender).sort(), senders.sort());
});
