import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { UnreadableMessageError } from "../../src/mail/message.js";
import { readMessage } from "../../src/mail/read-message.js";
import { htmlPart, mail, multipart, part, plainPart } from "../support/mime.js";

const refuses = (content, message) =>
  assert.throws(
    () => readMessage(mail(content)),
    (error) => error instanceof UnreadableMessageError && message.test(error.message),
  );

test("1,000 parts are read, and more are refused", () => {
  const parts = (count) => multipart("mixed", ...Array(count).fill(plainPart("x")));
  assert.equal(readMessage(mail(parts(1000))).text.length, 1999);
  refuses(parts(1001), /1,000 MIME parts/);
});

test("a digest of 1,200 entries is read to its end", () => {
  const entry = (number) => `\r\nX-Pad: ${"x".repeat(900)}\r\n${plainPart(`Entry ${number}`)}`;
  const digest = multipart("digest", ...Array.from({ length: 1200 }, (_, index) => entry(index + 1)));
  assert.match(readMessage(mail(digest)).text, /Entry 1200$/);
});

test("over a megabyte of headers is refused", () => {
  refuses(`${"X-Pad: 0123456789\r\n".repeat(60_000)}${plainPart("x")}`, /bytes of headers/);
});

test("messages attached to each other without end are refused", () => {
  let content = plainPart("x");
  for (let level = 0; level < 100; level++) content = part("message/rfc822", content);
  refuses(content, /nesting/);
});

test("very deep HTML with stray end tags is read to its end", () => {
  const html = `${"<div><b>".repeat(50_000)}${"</i>".repeat(50_000)}<a href=https://deep.example/>Sign in</a>`;
  assert.deepEqual(
    readMessage(mail(htmlPart(html))).links.map((link) => link.text),
    ["Sign in"],
  );
});

test("styles that would take minutes to match are refused", () => {
  refuses(htmlPart(`<style>${"p div{color:red}".repeat(2000)}</style>${"<div>".repeat(2000)}`), /style matching/);
});

test("an address of ten megabytes overflows no stack", () => {
  assert.deepEqual(readMessage(mail(htmlPart(`<a href="${"a.".repeat(5_000_000)}">x</a>`))).links, []);
});

test("a long address in running text is found, and a word too long to parse is refused", () => {
  const address = `https://a.example/${"x".repeat(150_000)}`;
  assert.equal(readMessage(mail(plainPart(`(${address}).`))).links[0].target, address);
  refuses(plainPart(`www.${"a,".repeat(150_000)}`), /characters in a word/);
});

test("the last of 10,000 links is found", () => {
  const html = Array.from({ length: 10_000 }, (_, index) => `<a href="https://a.example/${index}">x</a>`).join("");
  assert.equal(readMessage(mail(htmlPart(html))).links[9999].target, "https://a.example/9999");
});

test("any jumble of markup is read, and yields only web links and tidy text", () => {
  const pieces = fc.constantFrom(
    ...'<table> <tr> <td> </td> </tr> </table> </tbody> <col> <caption> <p> </p> <b\tid=a> </b> <svg> </svg> <style> </style> <body> <h1> </h2> <!--[if\tmso]> --> <a\thref= > " { } #a ; display:none http:// www. a.example / % & \n \u200b'.split(
      " ",
    ),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 60, size: "max" }), (jumble) => {
      const { links, text } = readMessage(mail(htmlPart(jumble.join(""))));
      for (const { target } of links) assert.match(new URL(target).protocol, /^https?:$/);
      assert.doesNotMatch(text, /[ \n]{2}|^[ \n]/);
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test("a message cut off or damaged anywhere is still read", () => {
  const raw = mail(
    multipart(
      "mixed",
      multipart("alternative", plainPart("a"), htmlPart("<p>b")),
      part("message/rfc822", plainPart("c")),
    ),
  );
  fc.assert(
    fc.property(fc.nat(raw.length), fc.nat(raw.length), fc.uint8Array(), (cut, resume, junk) => {
      assert.equal(
        typeof readMessage(Buffer.concat([raw.subarray(0, cut), junk, raw.subarray(resume)])).text,
        "string",
      );
    }),
    { seed: 4, numRuns: 1000 },
  );
});
