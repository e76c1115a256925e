import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fc from "fast-check";
import iconv from "iconv-lite";
import { encode, wrap } from "libqp";
import { simpleParser } from "mailparser";
import addressparser from "nodemailer/lib/addressparser";
import MailComposer from "nodemailer/lib/mail-composer";
import { test } from "vitest";
import { decodeHeaderText, normaliseAddress, parseMailboxes } from "../../src/mail/address.js";
import { splitHeaderBlock } from "../../src/mail/header-block.js";
import { decodeBase64 } from "../../src/mail/mime/base64.js";
import { decodeQuotedPrintable } from "../../src/mail/mime/quoted-printable.js";
import { signedContent } from "../../src/mail/mime/signed-data.js";
import { readMessage } from "../../src/mail/read-message.js";
import { renewScratch } from "../../src/scratch.js";
import { signed, uuencoded } from "../support/containers.js";
import { attachment, htmlPart, mail, multipart, part, plainPart } from "../support/mime.js";

const read = (content) => readMessage(mail(content));
const targets = (message) => message.links.map((link) => link.target);

test("HTML is read over an innocent plain alternative in either order, and the links of both count", () => {
  const parts = [
    plainPart("Minutes at https://plain.example/"),
    htmlPart('<a href="https://html.example/">Sign in</a>'),
  ];
  for (const order of [parts, parts.toReversed()]) {
    const message = read(multipart("alternative", ...order));
    assert.equal(message.text, "Sign in");
    assert.equal(message.alternativeText, "Minutes at https://plain.example/");
    assert.deepEqual(
      message.links.map((link) => link.foundIn),
      ["html", "text"],
    );
  }
});

test("an empty HTML alternative leaves the plain text to be read", () => {
  assert.equal(
    read(multipart("alternative", plainPart("Pay now"), htmlPart("<html><body> </body></html>"))).text,
    "Pay now",
  );
});

test("all text parts of a mixed message are read, and files are listed", () => {
  const related = multipart("related", htmlPart('two<img src="cid:a">'), part("image/png", "x", "Content-ID: <a>"));
  const message = read(multipart("mixed", plainPart("one"), related, attachment("a.bin", "bytes"), plainPart("three")));
  assert.equal(message.text, "one\ntwo\nthree");
  assert.equal(message.imageCount, 1);
  assert.deepEqual(
    message.attachments.map((file) => [file.filename, String(file.content())]),
    [
      ["", "x"],
      ["a.bin", "bytes"],
    ],
  );
});

test("attached messages are read, whether typed as such or only named .eml", () => {
  const inner = mail(htmlPart("<a href=https://inner.example/>Open</a>"), "x@inner.example");
  for (const wrapped of [
    part("message/rfc822", inner),
    attachment("note.EML", inner),
    attachment("m", inner, "message/rfc822"),
  ]) {
    const message = read(multipart("mixed", plainPart("See below"), wrapped));
    assert.equal(message.text, "See below\nHello\nOpen");
    assert.equal(message.from.address, "ann@sender.example");
    assert.deepEqual(targets(message), ["https://inner.example/"]);
  }
});

test("naming a page .eml does not keep it from the plugins", () => {
  const message = read(multipart("mixed", plainPart("x"), attachment("a.eml", "<html>\n\nhi", "text/html")));
  assert.deepEqual(
    message.attachments.map((file) => file.filename),
    ["a.eml"],
  );
});

test("text of an unknown kind, and parts whose boundary is declared with a final space, are read", () => {
  assert.equal(read(part("text/x-note", "Pay now")).text, "Pay now");
  assert.equal(read(part('multipart/mixed; boundary="a "', "--a\r\n\r\nPay now\r\n--a--")).text, "Pay now");
});

test("a bounce shows its notice and its status", () => {
  const status = part("message/delivery-status", "Action: failed");
  assert.equal(read(multipart("report", plainPart("No such user"), status)).text, "No such user\nAction: failed");
});

for (const [charset, text] of [
  ["iso-8859-1", "Grüße"],
  ["windows-1252", "5 €"],
  ["koi8-r", "Привет"],
  ["shift_jis", "確認"],
  ["gb2312", "账户"],
  ["big5", "帳戶"],
  ["euc-kr", "계정"],
  ["utf-16", "Größe"],
  ["utf-7", "Größe <b>"],
]) {
  test(`text in ${charset} is decoded`, () => {
    const body = iconv.encode(text, charset).toString("base64");
    assert.equal(
      read(part(`text/plain; charset="${charset.toUpperCase()}"`, body, "Content-Transfer-Encoding: BASE64")).text,
      text,
    );
  });
}

test("ISO-2022-JP, an unknown charset and a charset named only in the HTML are read", () => {
  assert.equal(read(part("text/plain; charset=iso-2022-jp", "\x1b$B3NG'\x1b(B")).text, "確認");
  assert.equal(read(part("text/plain; charset=x-none", "plain")).text, "plain");
  assert.equal(
    read(part("text/html", "<meta charset=iso-8859-1>f=FCr", "Content-Transfer-Encoding: quoted-printable")).text,
    "für",
  );
});

test("soft line breaks and flowed lines do not cut a link", () => {
  const soft = part(
    "text/html",
    '<a href=3D"https://lo= \r\nng.example/a=\nb">x</a>',
    "Content-Transfer-Encoding: quoted-printable",
  );
  assert.deepEqual(targets(read(soft)), ["https://long.example/ab"]);
  const flowed = part("text/plain; format=Flowed; delsp=yes", "https://long.exa \r\nmple/ab\r\n");
  assert.deepEqual(targets(read(flowed)), ["https://long.example/ab"]);
});

test("a large file in base64 is decoded alike, whatever its lines and wherever it has a flaw", () => {
  const file = randomBytes(450_000);
  const digits = file.toString("base64");
  const flaws = fc.constantFrom("", "-", "_", "*", " ", "\n", "\xe9");
  const layouts = fc.tuple(fc.constantFrom(76, 64, 75, 1e6), fc.constantFrom("\r\n", "\n"));
  fc.assert(
    fc.property(layouts, flaws, fc.nat(600_000), ([width, end], flaw, at) => {
      const lines = digits.replace(new RegExp(`.{1,${width}}`, "g"), `$&${end}`);
      assert.ok(decodeBase64(Buffer.from(lines.slice(0, at) + flaw + lines.slice(at), "latin1")).equals(file));
    }),
    { seed: 1, numRuns: 40 },
  );
  // Each line keeps its length: one digit takes the place of a CR, and the next line has one less.
  const lines = digits.replace(/.{76}/g, "$&\r\n");
  for (const flawed of [lines.replace(/\r\n(.)/, "$1\n*"), lines.replace(/(.)\r\n/, "-$1\n")])
    assert.ok(decodeBase64(Buffer.from(flawed)).equals(file));
});

test("the large files of one message do not share memory in a scanner", () => {
  renewScratch();
  const files = [3e6, 4e6, 2e6, 5e5].map((size) => randomBytes(size));
  const decoded = files.map((file) => decodeBase64(Buffer.from(file.toString("base64"))));
  assert.ok(files.every((file, index) => file.equals(decoded[index])));
});

test("base64 is read past padding and stray characters", () => {
  assert.equal(
    read(part("text/plain", "UGF5IQ==\r\nIG-5_v*dw==", "Content-Transfer-Encoding: base64")).text,
    "Pay! now",
  );
});

test("a missing final boundary, a boundary that never comes and a longer boundary inside lose no text", () => {
  assert.equal(
    read(part("multipart/mixed; boundary=a", "--a \r\n\r\none\r\n--ab\r\n--a\r\n\r\ntwo")).text,
    "one\n--ab\ntwo",
  );
  assert.equal(read(part("multipart/mixed; boundary=a", "just text")).text, "just text");
});

test("line ends, a byte order mark and an mbox line make no difference", () => {
  const clean = String(mail(multipart("alternative", plainPart("a\r\nb"), htmlPart("<p>see\r\nwww.example.org</p>"))));
  const unix = clean.replaceAll("\r\n", "\n");
  for (const saved of [
    unix,
    `\ufeff${clean}`,
    `From ann@sender.example Mon Jan  4 10:00:00 2027\n${unix}`,
    clean.replaceAll("\r\n", "\r"),
  ]) {
    const [ours, expected] = [saved, clean].map((raw) => ({ ...readMessage(Buffer.from(raw)), markup: [] }));
    assert.deepEqual(ours, expected);
  }
});

for (const [header, name, address] of [
  ['"Smith, Ann" <Ann@Example.ORG.>', "Smith, Ann", "ann@example.org"],
  ["=?utf-8?q?J=C3=BCrgen?= <j@bücher.example>", "Jürgen", "j@xn--bcher-kva.example"],
  ["Bank, <x@evil.example>", "Bank", "x@evil.example"],
  ['"help@bank.example" <x@evil.example>', "help@bank.example", "x@evil.example"],
  ["a@one.example, b@two.example", "", "a@one.example"],
  ["First <a@one.example>\r\nFrom: Second <b@two.example>", "First", "a@one.example"],
  ["Bank <a@bank.example@evil.example>", "Bank", "a@bank.example@evil.example"],
  [`=?utf-8?b?${btoa("Bank <x@evil.example>")}?=`, "Bank", "x@evil.example"],
  ["Mail System <MAILER-DAEMON>", "Mail System", ""],
  ["Bank <>", "Bank", ""],
  ["", "", ""],
]) {
  test(`the sender of From: ${JSON.stringify(header)}`, () => {
    assert.deepEqual(readMessage(mail(plainPart("x"), header)).from, { name, address });
  });
}

test("header fields cover their bytes, and a body without an empty line is kept", () => {
  const raw = Buffer.from("A: 1\r\n\t2\r\nSubject : =?utf-8?q?x?=\r\nno header here\r\n");
  const { fields, bodyStart } = splitHeaderBlock(raw);
  assert.deepEqual(fields[0], { name: "a", value: "1\t2", start: 0, end: 10 });
  assert.equal(raw.toString("latin1", bodyStart), "no header here\r\n");
  assert.equal(readMessage(raw).subject, "x");
});

test("a lure that stands among the headers is read, as Postfix makes it the body", () => {
  const message = readMessage(Buffer.from("Subject: Hi\r\nPay now at\r\nhttps://evil.example/\r\n\r\nRegards"));
  assert.match(message.text, /Pay now at/);
  assert.deepEqual(targets(message), ["https://evil.example/"]);
});

test("a byte order mark overrules the declared charset", () => {
  for (const charset of ["utf-8", "utf-16le", "utf-16be"]) {
    const body = iconv.encode("Größe", charset, { addBOM: true }).toString("base64");
    assert.equal(read(part("text/plain; charset=koi8-r", body, "Content-Transfer-Encoding: base64")).text, "Größe");
  }
});

test("quoted-printable gives back any bytes", () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 400 }), (bytes) => {
      assert.deepEqual(decodeQuotedPrintable(Buffer.from(wrap(encode(Buffer.from(bytes)), 30))), Buffer.from(bytes));
    }),
    { seed: 1 },
  );
});

test("plainly written senders are read as the address parser reads them", () => {
  const pieces = fc.constantFrom(..."aB1  _-+=?!&'|.,:;(@<\\", "=?utf-8?Q?a_b?=", "a.example");
  const word = fc.array(pieces, { maxLength: 4 }).map((chosen) => chosen.join(""));
  fc.assert(
    fc.property(word, fc.constantFrom("", '"'), word, word, (name, quote, local, label) => {
      const value = `${quote}${name}${quote} <a${local}@b${label}.example>`;
      assert.deepEqual(
        parseMailboxes(value),
        addressparser(value, { flatten: true }).map((entry) => ({
          name: decodeHeaderText(entry.name),
          address: normaliseAddress(entry.address),
        })),
      );
    }),
    { seed: 6, numRuns: 10_000 },
  );
});

test("composed messages are read as mailparser reads them", async () => {
  const words = fc
    .array(fc.stringMatching(/^[a-zäß日=_.]{1,20}$/), { minLength: 1, maxLength: 30 })
    .map((list) => list.join(" "));
  await fc.assert(
    fc.asyncProperty(
      words,
      words,
      fc.uint8Array({ minLength: 1 }),
      fc.constantFrom("base64", "quoted-printable"),
      async (subject, text, bytes, textEncoding) => {
        const attachments = [{ filename: `${subject}.bin`, content: Buffer.from(bytes) }];
        const raw = await new MailComposer({ from: "a@example.org", subject, text, textEncoding, attachments })
          .compile()
          .build();
        const [ours, theirs] = [readMessage(raw), await simpleParser(raw)];
        assert.deepEqual([ours.subject, ours.text], [theirs.subject, theirs.text.trim()]);
        assert.deepEqual(
          [ours.attachments[0].filename, ours.attachments[0].content()],
          [theirs.attachments[0].filename, theirs.attachments[0].content],
        );
      },
    ),
    { seed: 2, numRuns: 40 },
  );
});

const LURE = btoa('<a href="https://evil.example/">Go</a>');
const ENCODED_PAGE = part("text/html", LURE, "Content-Transfer-Encoding: base64");
const inParts = (type) => `Content-Type: ${type}\r\n\r\n--b\r\n${ENCODED_PAGE}\r\n--b--\r\n`;
for (const [name, content] of Object.entries({
  "a comment after the boundary": inParts("multipart/mixed; boundary=b (main)"),
  "a comment that touches the boundary": inParts("multipart/mixed; boundary=b(main)"),
  "a type in a comment": inParts("(text/plain) multipart/mixed; boundary=b"),
  "a decoy boundary": inParts("multipart/mixed; boundary=a; boundary=b"),
  "a decoy type before": inParts("image/png\r\nContent-Type: multipart/mixed; boundary=b"),
  "a decoy type after": inParts("multipart/mixed; boundary=b\r\nContent-Type: image/png"),
  "an encoding in a comment": part("text/html", LURE, "Content-Transfer-Encoding: base64 (quoted-printable)"),
  "a decoy encoding": `Content-Transfer-Encoding: 7bit\r\n${ENCODED_PAGE}`,
  "a harmless page after the final delimiter": `${inParts("multipart/alternative; boundary=b")}--b\r\n${htmlPart("Hi")}`,
})) {
  test(`a page is read in spite of ${name}`, () => {
    const message = read(content);
    assert.deepEqual([targets(message), /^Go$/m.test(message.text)], [["https://evil.example/"], true]);
  });
}

test("a comment changes nothing in honest mail, and brackets in a file name stay", () => {
  const file = part("application/pdf; name=report (1).pdf", "x");
  const { text, attachments } = read(multipart("mixed", part("text/plain; charset=us-ascii (Plain text)", "Hi"), file));
  assert.deepEqual([text, attachments.map(({ filename }) => filename)], ["Hi", ["report (1).pdf"]]);
});

test("a uuencoded block is a file and no text, unless it can be read as it stands", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 3, maxLength: 300 }), (bytes) => {
      const { text, attachments } = read(plainPart(`Hi\r\n${uuencoded("a b.bin", Buffer.from(bytes))}Bye`));
      assert.deepEqual(
        [text, attachments[0].filename, attachments[0].content()],
        ["Hi\nBye", "a b.bin", Buffer.from(bytes)],
      );
    }),
    { seed: 3 },
  );
  assert.deepEqual(targets(read(plainPart("begin 644 a\r\nGO TO HTTPS://EVIL.EXAMPLE/\r\nend"))), [
    "https://evil.example/",
  ]);
});

test("opaque S/MIME is read whatever follows its content, and a signature that stands apart holds nothing", () => {
  const whole = signed(htmlPart(`<p>${"Pay now. ".repeat(30)}</p>`));
  for (const bytes of [whole, whole.subarray(0, -9), Buffer.concat([whole.subarray(0, -8), Buffer.from("junk")])]) {
    const message = read(attachment("smime.p7m", bytes));
    assert.deepEqual([message.text, message.attachments], ["Pay now. ".repeat(30).trim(), []]);
  }
  const apart = Buffer.from("302306092a864886f70d010702a01630140201013100300b06092a864886f70d010701a000", "hex");
  assert.deepEqual([signedContent(apart)?.length, signedContent(Buffer.from("0 text"))], [0, undefined]);
});
