// What a PDF gives, and what becomes of one that is locked, damaged or never ends.
import assert from "node:assert/strict";
import { test } from "vitest";
import { decodeAscii85 } from "../../plugins/pdf/ascii85.js";
import setUpReader from "../../plugins/pdf/reader.js";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { endlessPdf, pdf, pdfOfPages, pdfStream } from "../support/documents.js";
import { attachment, mail, multipart, plainPart } from "../support/mime.js";
import { lockedPdf, pictureOfText, scanOf, typeset } from "../support/pictures.js";

const PAGE = "https://evil.example/login";
const patient = await loadPlugins({ timeLimit: 120_000 });

async function inspect(files: (Buffer | string)[], { body = "See the attachment.", plugins = patient } = {}) {
  const parts = files.map((file, index) => attachment(`${index}.pdf`, file));
  const { message, reasons, unread } = await plugins.inspect(
    readMessage(mail(multipart("mixed", plainPart(body), ...parts))),
  );
  const links = message.links.map(({ target }) => target);
  return { documents: message.documents, links, codes: reasons.map(({ code }) => code), unread };
}

test("a PDF gives its links and words, however long the body is", async () => {
  const file = pdf({ content: typeset("Pay at www.example.org today"), link: PAGE });
  const { documents, links, codes, unread } = await inspect([file], { body: "A long letter. ".repeat(30) });
  assert.deepEqual(
    [documents.map(({ filename, text }) => [filename, text]), links, codes, unread],
    [[["0.pdf", "Pay at www.example.org today"]], [PAGE, "http://www.example.org/"], [], undefined],
  );
});

test("a form's button is a link", async () => {
  const button = `/Subtype /Widget /FT /Btn /Ff 65536 /T (Open) /Rect [0 0 99 99] /A << /S /URI /URI (${PAGE}) >>`;
  assert.deepEqual((await inspect([pdf({ entries: `/Annots [<< ${button} >>]` })])).links, [PAGE]);
});

test("a program inside a PDF is reported", async () => {
  const catalogue =
    "/Names << /EmbeddedFiles << /Names [(a) << /Type /Filespec /F (run.exe) /EF << /F 5 0 R >> >>] >> >>";
  const { codes } = await inspect([pdf({ catalogue, extra: pdfStream("", Buffer.from("x")) })]);
  assert.deepEqual(codes, ["risky-attachment"]);
});

test("a long PDF gives the links of all pages, and is said to be read in part, without a warning", async () => {
  const { links, unread } = await inspect([
    pdfOfPages(Array.from({ length: 60 }, (_, n) => (n === 40 ? { link: PAGE } : {}))),
  ]);
  assert.deepEqual([links, unread?.cause, unread?.warns], [[PAGE], "length", false]);
});

test("a statement with a password gives no warning, and a lure whose password is in the message is opened", async () => {
  const file = lockedPdf(pdf({ link: PAGE }), "key42");
  const statement = await inspect([file], { body: "The password is your date of birth." });
  assert.deepEqual([statement.links, statement.unread], [[], { filename: "0.pdf", cause: "password", warns: false }]);
  const lure = await inspect([file], { body: "Open it with the password: key42" });
  assert.deepEqual([lure.links, lure.unread], [[PAGE], undefined]);
});

test("ASCII85 is undone, and left to PDFium where it is irregular", () => {
  const decode = (text: string) => decodeAscii85(Buffer.from(text, "latin1"))?.toString("latin1");
  assert.equal(decode("9jqo^Blb\nD-BleB1D J+*+F(f,q~>"), "Man is distinguished");
  assert.deepEqual(["s8W-!z9jqo~>", "9jn~>"].map(decode), ["\xff\xff\xff\xff\0\0\0\0Man", "Ma"]);
  for (const text of ["9jqo^", "9jvo^Bl~>", "9jzo^Bl~>", "9j\xa1o^Bl~>", "zzzzzzzz~>"])
    assert.equal(decode(text), undefined);
});

test("a damaged PDF warns", async () => {
  const { unread } = await inspect(["%PDF-1.7 and nothing more"]);
  assert.deepEqual(unread, { filename: "0.pdf", cause: "damaged", warns: true });
});

test("a PDF that never ends is stopped, and neither the file behind it nor the next message pays for it", async () => {
  const plugins = await loadPlugins({ timeLimit: 1200 });
  const lure = pdf({ link: PAGE, content: typeset("Pay now. ".repeat(999)) });
  const { links, unread } = await inspect([endlessPdf(), lure], { plugins });
  assert.deepEqual([links, unread], [[PAGE], { filename: "0.pdf", cause: "limit", warns: true }]);
  const next = await inspect([lure], { plugins });
  assert.deepEqual([next.links, next.unread], [[PAGE], undefined]);
});

test("a scan's JPEG is handed on as it is, without drawing the page", async () => {
  const file = await scanOf(pictureOfText("The crates arrive on Monday. ".repeat(40), { scale: 2 }));
  const pictures: unknown[] = [];
  await (await setUpReader())({ bytes: file, passwords: [] }, (found) => {
    if (found.kind === "picture") pictures.push(found.picture);
  });
  assert.deepEqual(
    pictures.map((picture) => Buffer.isBuffer(picture) && file.includes(picture)),
    [true],
  );
});
