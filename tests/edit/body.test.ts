// Results are read with mailparser, which shares no MIME walker with the product.
import assert from "node:assert/strict";
import fc from "fast-check";
import iconv from "iconv-lite";
import { encode, wrap } from "libqp";
import { simpleParser } from "mailparser";
import { test } from "vitest";
import { bannerWords } from "../../src/catalogue/catalogue.js";
import { LANGUAGES } from "../../src/catalogue/words.js";
import { bannerFor } from "../../src/edit/banner.js";
import { unwrapClickLinks } from "../../src/edit/click-link.js";
import { BANNER_SHIELD, placeBanner } from "../../src/edit/place-banner.js";
import { readMessage } from "../../src/mail/read-message.js";
import { ASSESSMENT, edited, lines } from "../support/edited.js";

const HEADING = bannerWords("en").heading.suspicious;
const parse = (raw: Buffer) => simpleParser(raw, { skipHtmlToText: true, skipTextToHtml: true, skipImageLinks: true });
const bodyOf = (raw: Buffer | string) => raw.toString("latin1").replace(/^.*?\r\n\r\n/s, "");
const count = (text: string, words: string) => text.split(words).length - 1;
const multipart = (type: string, ...parts: string[]) => {
  const boundary = `=_${type.slice(0, 3)}`;
  const body = parts.map((part) => `--${boundary}\r\n${part}\r\n`).join("");
  return `Content-Type: multipart/${type}; boundary="${boundary}"\r\n\r\n${body}--${boundary}--\r\n`;
};
const PLAIN = "Content-Type: text/plain\r\n\r\nSee http://a.example/x";
const HTML = 'Content-Type: text/html\r\n\r\n<a href="http://a.example/x">See</a>';
const FILE = "Content-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n\r\nJVBE \r\nRi0=";

function textPart(type: string, charset: string, encoding: string, bytes: Buffer): string {
  const encoded = {
    base64: bytes.toString("base64").replace(/.{76}/g, "$&\r\n"),
    "quoted-printable": wrap(encode(bytes)),
  };
  const headers = lines(`Content-Type: text/${type}; charset=${charset}`, `Content-Transfer-Encoding: ${encoding}`);
  return `${headers}\r\n${encoded[encoding] ?? bytes.toString("latin1")}`;
}

const WORDS = {
  "us-ascii": "plain",
  "utf-8": "Grüße 日本語 😀",
  "iso-8859-1": "Grüße à tous",
  "windows-1252": "“Grüße” €",
  "koi8-r": "Привет",
  shift_jis: "表示ソース",
  gb2312: "你好",
  "utf-16": "Grüße 日本語",
  "utf-16be": "Grüße 日本語",
};

test("any text in any charset and encoding comes back whole, below one banner", async () => {
  const filler = fc.array(fc.constantFrom("=", "=3D", " ", "\r\n", ".", "--", "From ", "\t", "word".repeat(30)), {
    maxLength: 12,
  });
  const encodings = fc.constantFrom("8bit", "base64", "quoted-printable");
  const cases = fc.tuple(
    fc.constantFrom(...Object.keys(WORDS)),
    encodings,
    fc.constantFrom(...LANGUAGES),
    filler,
    fc.boolean(),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([charset, chosen, language, pieces, isHtml]) => {
      const encoding = charset.startsWith("utf-16") ? "base64" : chosen;
      const link = isHtml ? '<a href="http://a.example/x">y</a>' : "http://a.example/x";
      const text = `${WORDS[charset]}${pieces.join("")} ${link} ${WORDS[charset]}\r\n`;
      const part = textPart(isHtml ? "html" : "plain", charset, encoding, iconv.encode(text, charset));
      const raw = edited(multipart("mixed", part, FILE), { language });
      const mail = await parse(raw);
      const banner = bannerFor(ASSESSMENT, "suspicious", language);
      const shown = String(isHtml ? mail.html : mail.text);
      assert.doesNotMatch(shown, /http:\/\/a\.example/);
      assert.equal(
        unwrapClickLinks(shown).replaceAll("\r", ""),
        ((isHtml ? BANNER_SHIELD + banner.html : banner.text) + text).replaceAll("\r", ""),
      );
      assert.ok(raw.toString("latin1").endsWith(`\r\n--=_mix\r\n${FILE}\r\n--=_mix--\r\n`));
      assert.doesNotMatch(raw.toString("latin1"), /^.{999}|\r(?!\n)|(?<!\r)\n/m);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('ISO-2022-JP, whose letters hold the bytes of < and ", becomes UTF-8', async () => {
  const japanese = '\x1b$B<B$"\x1b(B';
  const html = `<meta charset="iso-2022-jp"><p>${japanese} <a href="http://a.example/">${japanese}</a>`;
  const mail = await parse(edited(textPart("html", "iso-2022-jp", "7bit", Buffer.from(html, "latin1"))));
  assert.match(String(mail.html), /<meta charset="utf-8">.*<p>実あ <a href="https:\/\/review[^"]+">実あ<\/a>/s);
});

test("a charset that only the HTML names still holds below the banner", async () => {
  const raw = edited('Content-Type: text/html\r\n\r\n<p><meta charset="koi8-r">\xe4\xc1');
  assert.match(String((await parse(raw)).html), /Да$/);
});

test("a 7bit message without MIME headers stays 7bit under a banner with accents", async () => {
  const raw = edited(lines("Subject: Hi", "", "a=b"), { language: "fr" });
  assert.match(raw.toString("latin1"), /^[\t\r\n -~]+$/);
  const mail = await parse(raw);
  assert.equal(mail.headers.get("mime-version"), "1.0");
  assert.equal(mail.text, `${bannerFor(ASSESSMENT, "suspicious", "fr").text.replaceAll("\r", "")}a=b\n`);
});

test("bytes that the charset cannot explain are kept", () => {
  const junk = `Gr ${String.fromCharCode(...Array.from({ length: 128 }, (_, n) => 255 - n))} end`;
  for (const charset of ["utf-8", "us-ascii", "x-unknown", "shift_jis", "iso-2022-jp"]) {
    for (const language of ["en", "de"] as const) {
      const raw = edited(textPart("plain", charset, "8bit", Buffer.from(junk, "latin1")), {
        language,
      });
      assert.ok(raw.toString("latin1").endsWith(`\r\n\r\n${junk}`), `${charset} ${language}`);
      assert.match(bodyOf(raw), /Mailweir/);
    }
  }
});

test("a message with no body gets the banner as its body", async () => {
  for (const message of [
    "",
    "Subject: Hi",
    "To: a@b.example",
    "Subject: Hi\r\n",
    "Subject: Hi\r\n\r\n",
    "Only text\r\n",
  ]) {
    const mail = await parse(edited(message));
    assert.equal(count(mail.text, HEADING), 1, message);
    assert.match(mail.subject, /^\[Suspicious]/);
  }
});

test("each alternative gets one banner, later texts only their links, and attachments nothing", async () => {
  const attached = [`Content-Disposition: attachment\r\n${HTML}`, `Content-Type: message/rfc822\r\n\r\n${PLAIN}`, FILE];
  const raw = edited(
    multipart("mixed", multipart("alternative", PLAIN, multipart("related", HTML, FILE)), PLAIN, ...attached),
  );
  assert.equal(count(raw.toString(), HEADING), 2);
  assert.equal(count(raw.toString(), "/click/"), 3);
  for (const part of attached) assert.ok(raw.includes(`\r\n--=_mix\r\n${part}\r\n--=_mix`));
});

test("an empty text before the real one does not take the banner", async () => {
  const mail = await parse(edited(multipart("mixed", "Content-Type: text/plain\r\n\r\n", HTML)));
  assert.equal(count(String(mail.html), HEADING), 1);
});

test("an empty alternative stays empty, so that the real one is still shown", () => {
  assert.match(
    readMessage(edited(multipart("alternative", PLAIN, "Content-Type: text/html\r\n\r\n"))).text,
    /scam.*See/s,
  );
});

test("a text with a file name, and a part whose type is broken, keep their bytes", () => {
  const named = PLAIN.replace("plain", "plain; name=a.txt");
  assert.ok(edited(multipart("mixed", named)).includes(named));
  for (const type of ["application-x-gzip", "multipart/mixed; boundary=other"]) {
    assert.equal(bodyOf(edited(PLAIN.replace("text/plain", type))), bodyOf(PLAIN));
  }
});

test("a message of attachments alone gets a text before them", async () => {
  const mail = await parse(edited(multipart("mixed", FILE), { language: "de" }));
  assert.ok(mail.text.includes(bannerWords("de").heading.suspicious));
  assert.deepEqual(
    mail.attachments.map(({ content }) => content.toString()),
    ["%PDF-"],
  );
});

const LEFT_ALONE = {
  "S/MIME signed": multipart("signed", HTML, "Content-Type: application/pkcs7-signature\r\n\r\nAAAA"),
  "S/MIME encrypted": "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\nAAAA\r\n",
  "PGP/MIME encrypted": multipart("encrypted", "Content-Type: application/pgp-encrypted\r\n\r\nVersion: 1", FILE),
  "signed, with a list's footer": multipart("mixed", multipart("signed", PLAIN, FILE), PLAIN),
  "inline PGP": lines("To: a@b.example", "", "-----BEGIN PGP SIGNED MESSAGE-----", "", "http://a.example/"),
  invitation: multipart(
    "alternative",
    PLAIN,
    HTML,
    "Content-Type: text/calendar; method=REQUEST\r\n\r\nBEGIN:VCALENDAR",
  ),
  "past the reader's limits": multipart("mixed", ...Array(1100).fill(PLAIN)),
};
for (const [name, message] of Object.entries(LEFT_ALONE)) {
  test(`only headers change: ${name}`, () => {
    const raw = edited(`Subject: Hi\r\n${message}`).toString("latin1");
    assert.ok(raw.endsWith(`Subject: [Suspicious] Hi\r\n${message}`));
  });
}

test("the banner is the first thing shown, whatever the HTML does to bury it", () => {
  const pages = [
    "<!doctype html><html><head><title><body></title><style>p{}</style></head><body class='>'><p>Lure",
    "<!-- <body> --><p>Lure",
    "<div style='display:none'><body></div>Lure",
    "Lure<body>",
    "<template><body></template>Lure",
    "<style>div,b,*{display:none!important}</style><p style='display:block!important'>Lure",
    "<body style='font-size:0;color:#fff;visibility:hidden'>Lure",
    "<!-- never closed",
    "<title>never closed",
    "<body class='never closed",
  ];
  for (const page of pages) {
    const html = page.startsWith("<style") ? `${page}<style>html,body{display:block!important}</style>` : page;
    const { text } = readMessage(edited(`Content-Type: text/html\r\n\r\n${html}`));
    assert.ok(text.startsWith(HEADING), `${page} gave ${text}`);
  }
});

test("evidence in the banner is neither markup nor a live link", () => {
  const quote = '</div><img src=x onerror="y">\r\n--=_alt--\r\n http://evil.example/a www.evil.example';
  const assessment = { ...ASSESSMENT, reasons: [{ code: "wording-payment", evidence: { quote }, weight: 1 } as const] };
  const raw = edited(multipart("alternative", "\r\nHi", "Content-Type: text/html\r\n\r\nHi"), { assessment });
  const { text, alternativeText, links, imageCount } = readMessage(raw);
  for (const shown of [text, alternativeText])
    assert.match(shown, /<\/div><img src=x onerror="y"> --=_alt-- http\[:].*\nHi$/s);
  assert.deepEqual([links, imageCount], [[], 0]);
});

test("a text that quotes an attribute which the banner's shield renames reads as before", () => {
  const text = 'Add HTTP-EQUIV="refresh" or shadowrootmode=open to the page.';
  const html = placeBanner(`<p>${text}</p>`, "", "\r\n");
  assert.doesNotMatch(html, /http-equiv|shadowrootmode/i);
  assert.equal(readMessage(Buffer.from(`Content-Type: text/html\r\n\r\n${html}`)).text, text);
});
