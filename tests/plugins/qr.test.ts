// A QR code is read however it is drawn, although most pictures never reach the decoder.
import assert from "node:assert/strict";
import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import sharp from "sharp";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { word } from "../support/containers.js";
import { pdf, pdfStream, qrCode } from "../support/documents.js";
import { attachment, htmlPart, mail, multipart, plainPart } from "../support/mime.js";
import { bmpOf, pictureOfText, scanOf } from "../support/pictures.js";

const PAGE = "https://evil.example/login";
const plugins = await loadPlugins({ timeLimit: 120_000, disabled: ["ocr"] });
const code = await qrCode(PAGE);
const png = await code.picture(4).png().toBuffer();
const side = 4 * (code.side + 8);
const rows = Array.from({ length: code.side }, (_, y) =>
  Array.from(code.data.subarray(y * code.side, (y + 1) * code.side), (light) => light === 0),
);
const blank = (width: number, height: number, background = "white") =>
  sharp({ create: { width, height, channels: 3, background } });

async function inspect(content: string, terms = {}) {
  const { message, reasons, unread } = await plugins.inspect(readMessage(mail(content)), terms);
  const links = message.links.map(({ foundIn, target }) => `${foundIn} ${target}`);
  return { links, unread: unread?.cause, weight: reasons.find(({ code }) => code === "qr-code")?.weight ?? 0 };
}

const inLaterFrame = async () => sharp([await blank(side, side).png().toBuffer(), png], { join: { animated: true } });

/** A white first frame, then the code. */
async function animatedPng() {
  const numbers = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer).swap32();
  const chunk = (type: string, ...data: Buffer[]) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([numbers(body.length - 4), body, numbers(crc32(body))]);
  };
  const frame = (pixels: Buffer) =>
    deflateSync(Buffer.from(pixels.toString("latin1").replace(new RegExp(`[^]{${side}}`, "g"), "\0$&"), "latin1"));
  const control = (serial: number) => chunk("fcTL", numbers(serial, side, side, 0, 0, 0x10001), Buffer.alloc(2));
  return Buffer.concat([
    png.subarray(0, 8),
    chunk("IHDR", numbers(side, side), Buffer.from([8, 0, 0, 0, 0])),
    chunk("acTL", numbers(2, 1)),
    control(0),
    chunk("IDAT", frame(Buffer.alloc(side * side, 255))),
    control(1),
    chunk("fdAT", numbers(2), frame(await code.picture(4).toColourspace("b-w").raw().toBuffer())),
    chunk("IEND"),
  ]);
}

for (const [name, make] of Object.entries({
  PNG: () => png,
  JPEG: () => code.picture(4).jpeg({ quality: 40 }).toBuffer(),
  GIF: () => code.picture(4).gif().toBuffer(),
  WebP: () => code.picture(4).webp().toBuffer(),
  AVIF: () => code.picture(4).avif({ effort: 0 }).toBuffer(),
  SVG: () => code.svg,
  ...Object.fromEntries(
    ([1, 4, 8, 24] as const).map((bits) => [`a BMP of ${bits} bits`, () => bmpOf(sharp(png), bits)]),
  ),
  "a picture with one pixel a module": () => code.picture(1).png().toBuffer(),
  "white on black": () => sharp(png).negate().png().toBuffer(),
  "black on nothing": () => sharp(png).unflatten().png().toBuffer(),
  "green on white": () => sharp(png).toColourspace("srgb").linear([1, 0.3, 1], [0, 178, 0]).png().toBuffer(),
  "a picture of 16 bits, grey and see-through": () => sharp(png).ensureAlpha().toColourspace("grey16").png().toBuffer(),
  "a JPEG in print colours": () => code.picture(4).toColourspace("cmyk").jpeg().toBuffer(),
  "a later frame of a GIF": async () => (await inLaterFrame()).gif().toBuffer(),
  "a later frame of a WebP": async () => (await inLaterFrame()).webp().toBuffer(),
  "a later page of a TIFF": async () => (await inLaterFrame()).tiff().toBuffer(),
  "a later frame of a PNG": animatedPng,
  "a corner of a large photograph": async () =>
    blank(4000, 3000, "#aab")
      .composite([{ input: await code.picture(10).png().toBuffer(), gravity: "southeast" }])
      .jpeg()
      .toBuffer(),
  "a picture in a PDF": () =>
    pdf({
      content: "q 100 0 0 100 50 50 cm /X Do Q",
      extra: pdfStream(
        `/Subtype /Image /Width ${code.side} /Height ${code.side} /ColorSpace /DeviceGray /BitsPerComponent 8`,
        code.data,
      ),
    }),
  "a small JPEG in a PDF": () => scanOf(code.picture(5)),
  "a scanned page, where it is 15 mm wide": async () =>
    scanOf(
      pictureOfText("Please find the terms below. ".repeat(60), { scale: 2480 / 595, heightPt: 842 }).composite([
        { input: await code.picture(7).png().toBuffer(), left: 1801, top: 2903 },
      ]),
    ),
  "rectangles in a PDF": () =>
    pdf({
      content: `2.3 0 0 -2.3 200 500 cm ${rows.flatMap((row, y) => row.map((dark, x) => (dark ? `${x} ${y} 1 1 re f` : ""))).join("\n")}`,
    }),
  "a Word file with many other pictures": async () => {
    const logo = await blank(90, 30).png().toBuffer();
    const logos = Object.fromEntries([..."abcdefgh"].map((name) => [`word/media/${name}.png`, logo]));
    return word("", { ...logos, "word/media/z.png": png });
  },
})) {
  test(`a QR code is read from ${name}, whatever the file is called`, async () => {
    assert.deepEqual(await inspect(attachment("scan.dat", await make())), {
      links: [`qr ${PAGE}`],
      unread: undefined,
      weight: 2,
    });
  });
}

const table = (dark: string, light: string) =>
  `<table>${rows.map((row) => `<tr>${row.map((ink) => `<td ${ink ? dark : light}></td>`).join("")}</tr>`).join("\n")}</table>`;
const fullBlocks = rows.map((row) => row.map((ink) => (ink ? "██" : "  ")).join("")).join("\n");
const halfBlocks = rows
  .flatMap((row, y) =>
    y % 2 ? [] : row.map((ink, x) => " ▄▀█"[2 * Number(ink) + Number(rows[y + 1]?.[x] ?? 0)]).join(""),
  )
  .join("\n");

for (const [name, content] of Object.entries({
  "a picture written into the HTML": htmlPart(`<img src="data:image/png;base64,${png.toString("base64")}">`),
  "table cells": htmlPart(table('bgcolor="#000000"', "bgcolor=white")),
  "table cells with a style sheet": htmlPart(`<style>.k{background:#112}</style>${table('class="k"', "")}`),
  "table cells in an attached page": attachment("a.html", table('style="background-color:black"', "")),
  "block letters in plain text": plainPart(`Scan this:\n\n${fullBlocks}\n\nThe help desk`),
  "half blocks": htmlPart(`<pre>${halfBlocks}</pre>`),
  "block letters of which some are unseen": htmlPart(
    rows
      .map((row) => row.map((ink) => `<span style="color:${ink ? "#000" : "transparent"}">&#9608;</span>`).join(""))
      .join("<br>"),
  ),
})) {
  test(`a QR code is read from ${name}`, async () => assert.deepEqual((await inspect(content)).links, [`qr ${PAGE}`]));
}

test("the test for finder patterns lets a code through at any size, slant and blur", async () => {
  const [scales, angles] = [fc.integer({ min: 3, max: 14 }), fc.integer({ min: 0, max: 359 })];
  await fc.assert(
    fc.asyncProperty(scales, angles, async (scale, angle) => {
      const upright = await code.picture(scale).png().toBuffer();
      const turned = sharp(upright)
        .rotate(angle, { background: "#ccc" })
        .blur(0.3 + scale / 10);
      assert.deepEqual((await inspect(attachment("a.jpg", await turned.jpeg().toBuffer()))).links, [`qr ${PAGE}`]);
    }),
    { seed: 7, numRuns: 25 },
  );
});

test("tickets stay clean, and a code that carries the reader's address weighs more", async () => {
  const weigh = async (text: string) =>
    (await inspect(attachment("t.png", await (await qrCode(text)).picture(4).png().toBuffer()))).weight;
  const texts = ["TICKET-0042/ROW.7", "https://sender.example/42", `${PAGE}#${btoa("bo@example.org")}`];
  assert.deepEqual(await Promise.all(texts.map(weigh)), [0, 0.5, 4.5]);
});

test("a code that only repeats a visible link weighs little", async () => {
  const beside = async (style: string) => {
    const body = htmlPart(`Your bill is due. <a href="${PAGE}" style="${style}">Pay</a>`);
    return (await inspect(multipart("mixed", body, attachment("a.png", png)))).weight;
  };
  assert.deepEqual([await beside(""), await beside("display:none")], [0.5, 2]);
});

test("a picture that comes again is not decoded again, and gives the same link", async () => {
  const content = attachment("a.png", await sharp(png).resize({ width: 3000, kernel: "nearest" }).png().toBuffer());
  await assert.rejects(inspect(content, { quick: true }), { name: "TooCostly" });
  assert.deepEqual(await inspect(content), await inspect(content, { quick: true }));
});

test("a huge plan is searched, and a picture that claims to be larger still is reported", async () => {
  const plan = await blank(9000, 8000).toColourspace("b-w").jpeg({ optimiseCoding: false }).toBuffer();
  assert.equal((await inspect(attachment("plan.jpg", plan))).unread, undefined);
  const claim = await bmpOf(sharp(png), 1);
  for (const at of [18, 22]) claim.writeInt32LE(50_000, at);
  assert.equal((await inspect(attachment("a.bmp", claim))).unread, "limit");
});
