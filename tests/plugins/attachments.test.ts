import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import sharp from "sharp";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { pdf, pdfStream, qrCode } from "../support/documents.js";
import { attachment, htmlPart, mail, multipart, part, plainPart } from "../support/mime.js";

const PAGE = "https://evil.example/login";
/** Ordinary mail stands near -6 and is suspicious from 0. */
const [HARMLESS, FLAGS] = [3, 6.5];
const plugins = await loadPlugins({ timeLimit: 120_000 });

async function inspectPart(content, body = "See the attachment.") {
  const { message, reasons, unread } = await plugins.inspect(
    readMessage(mail(multipart("mixed", plainPart(body), content))),
  );
  return {
    text: message.text,
    links: message.links.map((link) => `${link.foundIn} ${link.target}`),
    codes: [...reasons.map((reason) => reason.code), ...(unread ? ["attachment-not-read"] : [])],
    weight: reasons.reduce((sum, reason) => sum + reason.weight, 0),
  };
}
const inspect = (filename, content, body = undefined) => inspectPart(attachment(filename, content), body);
const zip = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]))),
  );
const code = await qrCode(PAGE);

for (const [name, make] of Object.entries({
  PNG: () => code.picture(4).png().toBuffer(),
  JPEG: () => code.picture(4).jpeg({ quality: 40 }).toBuffer(),
  GIF: () => code.picture(4).gif().toBuffer(),
  WebP: () => code.picture(4).webp().toBuffer(),
  SVG: () => code.svg,
  "a picture with one pixel a module": () => code.picture(1).png().toBuffer(),
  "white on black": async () =>
    sharp(await code.picture(4).png().toBuffer())
      .negate()
      .png()
      .toBuffer(),
  "black on nothing": async () =>
    sharp(await code.picture(4).png().toBuffer())
      .unflatten()
      .png()
      .toBuffer(),
  "green on white": async () =>
    sharp(await code.picture(4).toColourspace("srgb").png().toBuffer())
      .linear([1, 0.3, 1], [0, 178, 0])
      .png()
      .toBuffer(),
  "a picture of 16 bits, grey and see-through": async () =>
    sharp(await code.picture(4).png().toBuffer())
      .ensureAlpha()
      .toColourspace("grey16")
      .png()
      .toBuffer(),
  "a PNG of one grey channel": () => code.picture(4).toColourspace("b-w").png().toBuffer(),
  "a JPEG in print colours": () => code.picture(4).toColourspace("cmyk").jpeg().toBuffer(),
  "a corner of a large photograph": async () =>
    sharp({ create: { width: 4000, height: 3000, channels: 3, background: "#aab" } })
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
  "a JPEG in a PDF": async () =>
    pdf({
      content: "q 100 0 0 100 50 50 cm /X Do Q",
      extra: pdfStream(
        `/Subtype /Image /Width ${(code.side + 8) * 5} /Height ${(code.side + 8) * 5} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode`,
        await code.picture(5).toColourspace("srgb").jpeg().toBuffer(),
      ),
    }),
  "rectangles in a PDF": () =>
    pdf({
      content: `2.3 0 0 -2.3 200 500 cm ${[...code.data].map((light, at) => (light ? "" : `${at % code.side} ${Math.floor(at / code.side)} 1 1 re f`)).join("\n")}`,
    }),
  "a picture in a Word file": async () =>
    zip({ "[Content_Types].xml": "", "word/media/image1.png": await code.picture(4).png().toBuffer() }),
})) {
  test(`a QR code is read from ${name}, whatever the file is called`, async () => {
    const { links, codes } = await inspect("scan.dat", await make());
    assert.deepEqual([links, codes], [[`qr ${PAGE}`], ["qr-code"]]);
  });
}

test("a QR code written into the HTML is read", async () => {
  const data = (await code.picture(3).png().toBuffer()).toString("base64");
  assert.deepEqual((await inspectPart(htmlPart(`<img src="data:image/png;base64,${data}">`))).links, [`qr ${PAGE}`]);
});

test("tickets stay clean, and a code that carries the reader's address weighs more", async () => {
  const weigh = async (text) => (await inspect("t.png", await (await qrCode(text)).picture(4).png().toBuffer())).weight;
  assert.equal(await weigh("TICKET-0042/ROW.7"), 0);
  assert.ok((await weigh("https://tickets.example/42")) <= HARMLESS);
  assert.ok((await weigh(`${PAGE}#${btoa("bo@example.org")}`)) > HARMLESS);
});

test("a PDF gives its links, and its words when the body has next to none", async () => {
  const file = pdf({ content: "BT /F 12 Tf 50 700 Td (Pay at www.example.org today) Tj ET", link: PAGE });
  const { text, links, weight } = await inspect("invoice", file);
  assert.deepEqual(
    [text, links, weight],
    ["See the attachment.\nPay at www.example.org today", [`pdf ${PAGE}`, "pdf http://www.example.org/"], 0],
  );
  assert.doesNotMatch((await inspect("invoice", file, "A long letter. ".repeat(30))).text, /Pay at/);
});

test("links are read from Word's fields, RTF and OpenDocument", async () => {
  for (const file of [
    zip({ "[Content_Types].xml": "", "word/document.xml": `<w:fldSimple w:instr="HYPERLINK &quot;${PAGE}&quot;"/>` }),
    zip({ "content.xml": `<text:a xlink:type="simple" xlink:href="${PAGE}">Go</text:a>` }),
    `{\\rtf1{\\field{\\*\\fldinst HYPERLINK "${PAGE}"}}}`,
  ]) {
    assert.deepEqual((await inspect("letter", file)).links, [`document ${PAGE}`]);
  }
});

test("a link in the other form of an invitation's description is read", async () => {
  for (const other of [PAGE, `data:text/html,${encodeURIComponent(`<a href="${PAGE}">Go</a>`)}`]) {
    const file = `BEGIN:VCALENDAR\r\nDESCRIPTION;ALTREP="${other}":Lunch\r\n`;
    assert.deepEqual((await inspect("a.ics", file)).links, [`calendar ${PAGE}`]);
  }
});

test("a program inside a PDF is reported", async () => {
  const catalogue =
    "/Names << /EmbeddedFiles << /Names [(a) << /Type /Filespec /F (run.exe) /EF << /F 5 0 R >> >>] >> >>";
  assert.deepEqual((await inspect("a.pdf", pdf({ catalogue, extra: pdfStream("", Buffer.from("x")) }))).codes, [
    "risky-attachment",
  ]);
});

test("an invitation gives its words and links, and is no risk in itself", async () => {
  const lines = [
    "BEGIN:VCALENDAR",
    "TZURL:http://zones.example/x",
    "SUMMARY:Renew\\, now",
    'DESCRIPTION;ALTREP="cid:a":Go to\\nhttps://evil.exa',
    " mple/login\\nBye",
    'X-ALT-DESC:<a href="https://b.example/">Open</a>',
  ];
  const { text, links, weight } = await inspectPart(part("text/calendar", lines.join("\r\n")), "");
  assert.deepEqual(
    [text, links, weight],
    [`Renew, now\nGo to\n${PAGE}\nBye\nOpen`, [`calendar ${PAGE}`, "calendar https://b.example/"], 0],
  );
});

const FORM = `<html><form action="${PAGE}"><input type=PASSWORD></form>`;
const SVG_REDIRECT = `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><script><![CDATA[if(1<2)window["loc"+"ation"].href=atob("${btoa(PAGE)}")]]></script></svg>`;
for (const [filename, content, expected] of [
  ["a.htm", FORM, "attachment-sign-in-form"],
  ["no-name", Buffer.from(`\ufeff${FORM}`, "utf16le"), "attachment-sign-in-form"],
  ["disguised-as-a-picture.html", `GIF89a${FORM}`, "attachment-sign-in-form"],
  ["a.zip", zip({ "inner.zip": zip({ "a.html": FORM }) }), "attachment-sign-in-form"],
  ["a.mht", `MIME-Version: 1.0\r\n${htmlPart(FORM)}`, "attachment-sign-in-form"],
  ["frame.html", `<iframe src="${PAGE}">`, "attachment-frame"],
  ["refresh.html", `<meta http-equiv=refresh content="0;url=${PAGE}">`, "attachment-redirect"],
  ["onload.html", `<body onload="location.replace('${PAGE}')">`, "attachment-redirect"],
  ["packed.html", `<script>document.write(atob('${btoa(FORM)}'))</script>`, "attachment-unpacks"],
  [
    "escaped.html",
    `<script>document.write(unescape('${Buffer.from(FORM).toString("hex").replace(/../g, "%$&")}'))</script>`,
    "attachment-unpacks",
  ],
  ["voicemail.svg", SVG_REDIRECT, "attachment-redirect"],
  ["voicemail.svgz", gzipSync(SVG_REDIRECT), "attachment-redirect"],
]) {
  test(`${filename} is reported as ${expected}, with its link`, async () => {
    const { codes, links, weight } = await inspect(filename, content);
    assert.ok(codes.includes(expected) && weight >= FLAGS, String(codes));
    assert.ok(
      links.some((link) => link.endsWith(PAGE)),
      String(links),
    );
  });
}

test("a page that calls itself inline is still looked into", async () => {
  assert.deepEqual((await inspectPart(part('text/html; name="a.html"', FORM))).codes, ["attachment-sign-in-form"]);
});

for (const [filename, content] of [
  ["setup.EXE. ", "x"],
  ["invoice.pdf.js", "x"],
  ["invoice\u202efdp.scr", "x"],
  ["order.iso", "x"],
  ["holiday.jpg", Buffer.concat([Buffer.from("MZ"), Buffer.alloc(200)])],
  ["order.zip", zip({ "order.js": "x" })],
  ["order.dat", zip({ "[Content_Types].xml": "", "order.lnk": "x" })],
]) {
  test(`${JSON.stringify(filename)} is a risky file`, async () => {
    const { codes, weight } = await inspect(filename, content);
    assert.deepEqual([codes, weight >= FLAGS], [["risky-attachment"], true]);
  });
}

for (const [filename, content] of [
  ["photos.zip", zip({ "a.jpg": "x", "notes.txt": "x" })],
  [
    "project.zip",
    zip(Object.fromEntries([..."abcdefghi"].map((name) => [`${name}.js`, "x"]).concat([["build.bat", "x"]]))),
  ],
  ["budget.xlsm", zip({ "[Content_Types].xml": "", "xl/vbaProject.bin": "x" })],
  ["report.html", `<p>${"All tests passed. ".repeat(60)}</p><script>location.href = "#top"</script>`],
  [
    "logo.svg",
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><metadata>made with a drawing program</metadata><rect width="9" height="9"/></svg>',
  ],
  ["google.com!example.org!1!2.xml.gz", gzipSync("<feedback/>")],
]) {
  test(`${filename} stays clean`, async () => assert.ok((await inspect(filename, content)).weight <= HARMLESS));
}

test("an Office file gives its links", async () => {
  const rels = `<Relationships><Relationship Type="http://schemas.example/x" Target="${PAGE}" TargetMode="External"/></Relationships>`;
  const { links, weight } = await inspect(
    "a.docx",
    zip({ "[Content_Types].xml": "", "word/_rels/document.xml.rels": rels }),
  );
  assert.deepEqual([links, weight], [[`document ${PAGE}`], 0]);
});

test("damaged, oversized and endlessly nested files are reported as not read", async () => {
  const huge = Buffer.alloc(200);
  huge.write("BM");
  huge.writeInt32LE(50_000, 18);
  huge.writeInt32LE(50_000, 22);
  let nested = zip({ "a.txt": "x" });
  for (let level = 0; level < 8; level++) nested = zip({ "a.zip": nested });
  for (const content of ["%PDF-1.7 and nothing more", huge, nested, zip({ "a.html": Buffer.alloc(9_000_000) })]) {
    assert.deepEqual((await inspect("file", content)).codes, ["attachment-not-read"]);
  }
});
