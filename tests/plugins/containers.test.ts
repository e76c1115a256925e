// Archives and documents that are locked, padded, damaged or built to exhaust their reader.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import {
  compound,
  iso,
  oldWord,
  oneNote,
  outlookMessage,
  packed,
  rar,
  signed,
  winmail,
  word,
  zip,
} from "../support/containers.js";
import { mail } from "../support/mime.js";
import { attached } from "../support/wrappings.js";

const PAGE = "https://evil.example/login";
const FORM = `<html><form action="${PAGE}"><input type=password></form>`;
const patient = await loadPlugins({ timeLimit: 120_000 });

async function inspect(filename: string, content: Buffer | string, plugins = patient) {
  const { message, reasons, unread } = await plugins.inspect(readMessage(mail(attached(filename, content))));
  return {
    text: message.documents.map(({ text }) => text).join("\n"),
    links: message.links.map(({ target }) => target),
    weight: Math.max(0, ...reasons.map(({ weight }) => weight)),
    warning: unread?.warns ? unread.cause : undefined,
    unread: unread?.cause,
  };
}
const many = (count: number, ending: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.${ending}`, "x"]));

test("a locked payslip is listed as unread, a locked page warns, and a locked program is known by its name", async () => {
  for (const format of ["a.zip", "a.7z"]) {
    const locked = async (name: string) => inspect(format, await packed(format, { [name]: FORM }, "-psecret"));
    const [payslip, page, program] = [await locked("a.pdf"), await locked("a.html"), await locked("a.exe")];
    assert.deepEqual(
      [payslip.unread, payslip.warning, page.warning, program.weight],
      ["password", undefined, "password", 9],
    );
  }
  assert.equal((await inspect("a.7z", await packed("a.7z", { "a.pdf": "x" }, "-psecret", "-mhe"))).warning, "password");
  for (const [name, file] of [
    ["a.docx", compound({ EncryptedPackage: Buffer.alloc(5000) })],
    ["a.doc", oldWord("x", 0x100)],
  ] as const) {
    const { unread, warning } = await inspect(name, file);
    assert.deepEqual([unread, warning], ["password", undefined]);
  }
});

test("padding with pictures or papers hides neither a page nor a program", async () => {
  for (const padding of [many(300, "jpg"), many(40, "txt")]) {
    assert.ok((await inspect("a.zip", zip({ ...padding, "z.html": FORM }))).weight >= 9);
    assert.equal((await inspect("a.zip", zip({ ...padding, "z.exe": "x" }))).weight, 9);
    assert.equal((await inspect("a.zip", zip(padding))).warning, undefined);
  }
  assert.equal((await inspect("a.zip", zip({ ...many(16, "eml"), "z.eml": FORM }))).warning, "limit");
});

test("a disk image weighs little only if it was opened", async () => {
  const image = iso({ "a.txt": "x" });
  assert.equal((await inspect("a.iso", image)).weight, 3);
  for (const shut of ["", "junk"]) assert.equal((await inspect("a.iso", shut)).weight, 7);
  assert.equal((await inspect("a.zip", await packed("a.zip", { "a.iso": image }, "-psecret"))).weight, 7);
  const asPicture = iso({ "a.lnk": "x" });
  asPicture.write("GIF89a");
  assert.equal((await inspect("a.img", asPicture)).weight, 9);
});

test("gzip's own name for its file counts too", async () => {
  const plain = gzipSync("x");
  const named = Buffer.concat([plain.subarray(0, 10), Buffer.from("a.exe\0"), plain.subarray(10)]);
  named[3] = 8;
  assert.equal((await inspect("report.xml.gz", named)).weight, 9);
});

test("bombs, endless nesting and unknown containers are reported as not read", async () => {
  const zeros = Buffer.alloc(70_000_000);
  const bzip2 = await packed("a.bz2", { a: zeros.subarray(0, 1_000_000) });
  let nested = zip({ "a.txt": "x" });
  for (let level = 0; level < 8; level++) nested = zip({ "a.zip": nested });
  for (const [name, content, cause] of [
    ["a.html.gz", gzipSync(zeros, { level: 1 }), "limit"],
    // This format claims no size.
    ["a.html.bz2", Buffer.concat(Array(5000).fill(bzip2)), "limit"],
    ["a.zip", nested, "limit"],
    ["a.ace", "1234567**ACE**", "format"],
    ["a.pgp", "-----BEGIN PGP MESSAGE-----", "format"],
    ["winmail.dat", winmail({ text: "x".repeat(99) }).subarray(0, 60), "damaged"],
  ] as const) {
    assert.equal((await inspect(name, content)).warning, cause, name);
  }
});

test("a .msg whose sectors form a circle is stopped, and the next one is read", async () => {
  const plugins = await loadPlugins({ timeLimit: 1000 });
  const honest = outlookMessage({ text: "Lunch?" });
  const circular = Buffer.from(honest);
  const [folders, table] = [circular.readUInt32LE(0x30), circular.readUInt32LE(0x4c)];
  circular.writeUInt32LE(folders, 512 * (table + 1) + 4 * folders);
  assert.ok((await inspect("a.msg", circular, plugins)).warning);
  assert.equal((await inspect("a.msg", honest)).text, "Lunch?");
});

test("RTF gives its letters in any script, and the HTML that Outlook wrapped in it", async () => {
  const rtf = String.raw`{\rtf1\ansicpg1251{\*\generator x}{\info{\title no}}\'e4\'e0 \u26085?\uc0\u26412 \bin2 }{ \{a\}}`;
  assert.equal((await inspect("a.rtf", rtf)).text, "да 日本 {a}");
  const wrapped = String.raw`{\rtf1\fromhtml1{\*\htmltag84 <a href="${PAGE}">}\htmlrtf {no}\htmlrtf0 Go{\*\htmltag92 </a>}}`;
  const { text, links } = await inspect("winmail.dat", winmail({ rtf: wrapped }));
  assert.deepEqual([text, links], ["Go", [PAGE]]);
});

test("Word's text is found under any name, and a field that is cut into runs is a link", async () => {
  const { text, links } = await inspect(
    "a.docx",
    zip({
      "[Content_Types].xml": "",
      "_rels/.rels": "<Relationship Type='x/officeDocument' Target='/a/b.xml'/>",
      "a/b.xml": `<x:t><![CDATA[Pay]]></x:t><x:instrText>HYPER</x:instrText><x:instrText>LINK "${PAGE}"</x:instrText><x:t> &#110;ow</x:t>`,
    }),
  );
  assert.deepEqual([text, links], ["Pay now", [PAGE]]);
});

test("the old Excel format gives its sentences and links, and OneNote the names of its scripts", async () => {
  const stream = Buffer.concat([
    Buffer.alloc(99),
    Buffer.from("Please sign in to see the order\0\0"),
    Buffer.from(`${PAGE}\0`, "utf16le"),
  ]);
  const { text, links } = await inspect("a.xls", compound({ Workbook: stream }));
  assert.deepEqual([text, links], ["Please sign in to see the order", [PAGE]]);
  assert.equal((await inspect("a.one", oneNote("x", { "open.cmd": "start x" }))).weight, 9);
  assert.equal((await inspect("a.one", oneNote("Then run setup.exe"))).weight, 3);
});

test("no damage to a container fails the scan", async () => {
  const plugins = await loadPlugins({ timeLimit: 500 });
  const letter = { html: FORM, rtf: "{\\rtf1 x}", files: { "a.txt": "x" } };
  const files = Object.entries({
    "winmail.dat": winmail(letter),
    "a.docx": word("Pay now"),
    "a.one": oneNote("Pay now", letter.files),
    "a.p7m": signed(FORM),
    "a.rar": rar(letter.files),
    "a.gz": gzipSync(FORM),
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.nat(), fc.nat(255), async ([name, bytes], at, byte) => {
      const damaged = Buffer.from(bytes).fill(byte, at % bytes.length, (at % bytes.length) + 1);
      assert.notEqual((await inspect(name, damaged, plugins)).unread, "fault");
    }),
    { seed: 4, numRuns: 150 },
  );
});
