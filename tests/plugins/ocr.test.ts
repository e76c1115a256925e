// Text in pictures is read where the picture is the message and the sender has no history, and nowhere else.
import assert from "node:assert/strict";
import { distance } from "fastest-levenshtein";
import sharp from "sharp";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { attachment, mail, multipart, plainPart } from "../support/mime.js";
import { bmpOf, pictureOfText, scanOf } from "../support/pictures.js";

const LURE = "Your mailbox is full and will be closed today. Sign in to keep your mail: https://evil.example/login";
const plugins = await loadPlugins({ timeLimit: 120_000 });
const picture = await pictureOfText(LURE).png().toBuffer();

async function inspect(files: Buffer[], { body = "Please see below.", terms = {}, by = plugins } = {}) {
  const parts = files.map((file, index) => attachment(`file${index}`, file));
  const { message, unread } = await by.inspect(readMessage(mail(multipart("mixed", plainPart(body), ...parts))), terms);
  return {
    texts: message.documents.map(({ text }) => text.replace(/\s+/g, " ")),
    links: message.links.map(({ foundIn, target }) => `${foundIn} ${target}`),
    unread,
  };
}

for (const [name, make] of Object.entries({
  "a picture": () => picture,
  "a BMP": () => bmpOf(sharp(picture), 24),
  "light letters on a dark ground": () => sharp(picture).negate().png().toBuffer(),
  "a scanned PDF": () => scanOf(pictureOfText(LURE, { scale: 3, heightPt: 842 })),
})) {
  test(`the words and the link in ${name} are read`, async () => {
    const expected = { texts: [LURE], links: ["picture https://evil.example/login"], unread: undefined };
    assert.deepEqual(await inspect([await make()]), expected);
  });
}

test("other languages in Latin letters are read, but for their accents", async () => {
  const bare = (text = "") => text.normalize("NFD").replace(/\p{M}/gu, "");
  for (const text of [
    "Ihr Konto wurde vorübergehend gesperrt. Bestätigen Sie Ihre Zugangsdaten, damit wir es wieder öffnen können.",
    "Votre compte a été suspendu. Vérifiez vos coordonnées dès à présent pour éviter sa clôture, puis la façon de payer.",
    "Su contraseña caducará mañana. Inicie sesión aquí para conservar su buzón y confirmar su información bancária.",
  ]) {
    const { texts } = await inspect([await pictureOfText(text).png().toBuffer()]);
    assert.ok(distance(bare(texts[0]), bare(text)) <= 5, texts[0]);
  }
});

test("nothing is read from a known sender, beside a long text, in a logo, or with the plugin off", async () => {
  for (const [file, options] of [
    [picture, { terms: { senderHasHistory: true } }],
    [picture, { body: "Here are the minutes of our meeting. ".repeat(30) }],
    [await pictureOfText("Larkspur Cartons Ltd").png().toBuffer(), {}],
    [picture, { by: await loadPlugins({ disabled: ["ocr"] }) }],
  ] as const) {
    assert.deepEqual(await inspect([file], options), { texts: [], links: [], unread: undefined });
  }
});

test("reading is costly work, which a quick scan and a settled verdict leave out", async () => {
  await assert.rejects(inspect([picture], { terms: { quick: true } }), { name: "TooCostly" });
  const long = await pictureOfText(`${LURE} `.repeat(6)).png().toBuffer();
  assert.deepEqual((await inspect([long], { terms: { isSettled: async () => true } })).texts, []);
});

test("six scans do not use up the time before a lure, and what is left of them is said", async () => {
  const scan = await scanOf(pictureOfText("The crates arrive on Monday. ".repeat(99), { scale: 2, heightPt: 842 }));
  const { texts, unread } = await inspect([...Array(6).fill(scan), picture]);
  assert.ok(texts.includes(LURE));
  assert.ok(texts.join().length < 1500, "no more letters are read than one message is allowed");
  assert.deepEqual([unread?.cause, unread?.warns], ["length", false]);
});
