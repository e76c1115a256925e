import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "vitest";
import { splitMessages } from "../../src/sources/mbox.js";
import { readMail } from "../../src/sources/read-mail.js";

const MAIL = "Subject: Hello\n\nText\n";
const FROM = "From anna@example.org Mon Jan  5 10:00:00 2026\n";

function folderWith(t, files) {
  const root = mkdtempSync(join(tmpdir(), "mailweir-"));
  t.onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

async function read(root, ...paths) {
  const found = {};
  for await (const message of readMail([root, ...paths])) {
    found[relative(root, message.file)] = message.raw?.toString() ?? message.cause;
  }
  return found;
}

async function split(chunks, maxBytes = 1e6) {
  const messages = [];
  for await (const { raw } of splitMessages(chunks, maxBytes, true)) messages.push(raw?.toString());
  return messages;
}

test("finds the mail in folders, Maildirs and mbox files, and nothing else", async (t) => {
  const wanted = ["Maildir/.Junk/cur/3", "Maildir/cur/1:2,S", "Maildir/new/2", "deep/er/a.eml"];
  const others = ["Maildir/tmp/4", "Maildir/subscriptions", "Maildir/.Junk/new/.x", ".git/config", "Inbox.msf"];
  const files = Object.fromEntries([...wanted, ...others].map((name) => [name, MAIL]));
  const root = folderWith(t, { ...files, Inbox: `${FROM}${MAIL}\n${FROM}${MAIL}\n` });
  symlinkSync(root, join(root, "deep/loop"));
  assert.deepEqual(
    Object.entries(await read(root)),
    ["Inbox#1", "Inbox#2", ...wanted].map((name) => [name, MAIL]),
  );
});

test("says why a file is not read, and goes on", async (t) => {
  const root = folderWith(t, { a: "", b: gzipSync(MAIL), c: Buffer.from(`\ufeff${MAIL}`, "utf16le"), d: MAIL });
  const found = await read(root, join(root, "gone"));
  assert.match(found.a, /empty/);
  assert.match(found.b, /no mail headers/);
  assert.match(found.c, /UTF-16/);
  assert.equal(found.d, MAIL);
  assert.match(found.gone, /no such file/);
});

test("a message's own text does not split it", async (t) => {
  const prose = `${MAIL}\nFrom 10:00 we are open.\nCome by.\n`;
  const forged = `${FROM}${MAIL}\n${FROM}${MAIL}`;
  const root = folderWith(t, { "a.eml": forged, mbox: `\ufeff\n${FROM}${prose}` });
  assert.deepEqual(await read(root), { "a.eml": forged, mbox: prose });
});

test("reads an mbox whose separators have no date, or no sender either", async () => {
  for (const from of ["From \n", "From anna@example.org\n", "From - \n", "From nobody today\n"])
    assert.deepEqual(await split([Buffer.from(`${from}${MAIL}\n${from}${MAIL}`)]), [MAIL, MAIL], from);
});

test("reads an mbox whose lines end in CR", async (t) => {
  const root = folderWith(t, { mbox: `${FROM}${MAIL}\n${FROM}${MAIL}`.replaceAll("\n", "\r") });
  assert.deepEqual(await read(root), { "mbox#1": MAIL, "mbox#2": MAIL });
});

test("an oversized message is skipped, and its neighbours are read", async () => {
  const mbox = Buffer.from(`${FROM}${MAIL}\n${FROM}${MAIL}${"x".repeat(5000)}\n\n${FROM}${MAIL}`);
  assert.deepEqual(await split([mbox], 100), [MAIL, undefined, MAIL]);
});

test("an mbox gives back what was put in, wherever its chunks are cut", async () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(FROM.trim(), ">From me", "To: x", "", "y".repeat(900)));
  const message = fc.array(line).map((lines) => `${["Subject: x", "", ...lines].join("\n")}\n`);
  const cases = [fc.array(message, { minLength: 1 }), fc.integer({ min: 1, max: 3000 }), fc.constantFrom("\n", "\r\n")];
  const property = fc.asyncProperty(...cases, async (messages, size, lineEnd) => {
    const stored = messages.map((text) => `${FROM}${text.replace(/^>*From /gm, ">$&")}\n`).join("");
    const bytes = Buffer.from(stored.replaceAll("\n", lineEnd));
    const chunks = [];
    for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
    assert.deepEqual(
      await split(chunks),
      messages.map((text) => text.replaceAll("\n", lineEnd)),
    );
  });
  await fc.assert(property, { seed: 1 });
});
