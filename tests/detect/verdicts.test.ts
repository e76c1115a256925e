import assert from "node:assert/strict";
import { afterAll, describe, test } from "vitest";
import { verdictOf } from "../../src/detect/verdict.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { EVASIONS, evade } from "../../training/export/evasions.js";
import { compose } from "../support/compose.js";
import { HARMLESS, LEGITIMATE, LURES } from "./mail.js";

const scanner = await loadScanner();
afterAll(() => scanner.close());
const assess = async (raw) => (await scanner.scan(raw)).assessment;

for (const [lure, draft] of Object.entries(LURES)) {
  describe(`a ${lure} lure`, () => {
    test("is held, with the advice for that lure and up to three reasons", async () => {
      const { risk, action, reasons } = await assess(compose(draft));
      assert.equal(verdictOf(risk), "phishing");
      assert.equal(action, lure);
      assert.ok(reasons.length >= 1 && reasons.length <= 3);
    });

    test("stays flagged under every evasion", async () => {
      for (const evasion of Object.keys(EVASIONS)) {
        const { risk } = await assess(await evade(compose(draft), evasion, HARMLESS));
        assert.notEqual(verdictOf(risk), "clean", evasion);
      }
    });
  });
}

for (const [name, draft] of Object.entries(LEGITIMATE)) {
  test(`${name} is clean`, async () => {
    assert.equal(verdictOf((await assess(compose(draft))).risk), "clean");
  });
}

test("a lure below a long harmless text is found, and quoted", async () => {
  const lure = LURES["advance-fee"];
  const { risk, sentences } = await assess(
    compose({ ...lure, subject: "Minutes", text: `${HARMLESS}\n\n${lure.text}` }),
  );
  assert.notEqual(verdictOf(risk), "clean");
  assert.ok(lure.text.replaceAll("\n", " ").includes(sentences[0].text.replaceAll("\n", " ")));
});

test("a message of over 1,000 parts, or over 1 MB of headers, is not scanned and so not clean", async () => {
  const parts = `Content-Type: multipart/mixed; boundary=b\r\n\r\n${"--b\r\n\r\nx\r\n".repeat(1100)}--b--\r\n`;
  const headers = `${`X-Filler: ${"x".repeat(900)}\r\n`.repeat(1300)}\r\nx\r\n`;
  for (const message of [parts, headers]) {
    const { risk, reasons } = await assess(Buffer.from(`From: a@supplier.example\r\n${message}`));
    assert.deepEqual([risk, reasons[0].code], [1, "not-scanned"]);
  }
});

test("IP hosts, unknown endings and empty messages get a risk", async () => {
  const links = "http://203.0.113.9:8080/a http://[2001:db8::1]/ http://host.nosuchending/ http://intranet/";
  const { links: judged } = await assess(compose({ text: links }));
  assert.equal(judged.filter(({ risk }) => risk > 0 && risk < 1).length, 4);
  assert.ok((await assess(Buffer.alloc(0))).risk < 1);
});

test("a missing folder of models is one line that names it", async () => {
  await assert.rejects(loadScanner({ models: "no-such-models" }), { name: "UserError", message: /no-such-models/ });
});

test("a short lure with a risky link is found below a long harmless text", async () => {
  const lure = LURES.credential;
  const { risk } = await assess(compose({ subject: "Minutes", html: `<p>${HARMLESS}</p>${lure.html}` }));
  assert.notEqual(verdictOf(risk), "clean");
});

test("short everyday notes, test mail and nonsense are clean, also from a free mailbox", async () => {
  const notes = [
    ["Quick question", "Can you send me the slides when you have a moment? Thanks"],
    ["Hi", "Are you free for lunch tomorrow?"],
    ["hello 17", "body 17 token-8f3a2c"],
    ["token", "token 8f3a2c"],
    ["Look", "Have a look: https://example.com/page"],
    ["filler", `${"x".repeat(70)}\n`.repeat(40)],
    ["", ""],
  ];
  for (const [subject, text] of notes) {
    const { risk } = await assess(compose({ from: "Pat Lee <pat.lee@gmail.com>", subject, text }));
    assert.equal(verdictOf(risk), "clean", subject);
  }
});

const codesOf = async (draft) =>
  (await assess(compose(draft))).contributions.filter(({ weight }) => weight > 0.3).map(({ code }) => code);

test("random letters in a lure's subject count, and order numbers, names in code and a customer's address do not", async () => {
  const isOdd = async (ending, replyTo?) =>
    (await codesOf({ ...LURES.reward, subject: `You have been selected ${ending}`, replyTo })).includes("odd-subject");
  assert.equal(await isOdd("qT7xWbn4RkPz"), true);
  assert.equal(await isOdd("jo@studio.example"), true);
  for (const ending of ["DE2026X41977", "getUserByName", "iPhone15ProMax"]) assert.equal(await isOdd(ending), false);
  assert.equal(await isOdd("jo@studio.example", "jo@studio.example"), false);
});

test("a short link to a map or an album is no risk, and any other on that shortener still is", async () => {
  const withLink = (url) => codesOf({ ...LURES.credential, html: undefined, text: `Verify your account now: ${url}` });
  for (const host of ["maps.app.goo.gl", "photos.app.goo.gl"])
    assert.ok(!(await withLink(`https://${host}/Kq81vbTn`)).includes("link-shortener"));
  for (const host of ["goo.gl", "prize.app.goo.gl"])
    assert.ok((await withLink(`https://${host}/Kq81vbTn`)).includes("link-shortener"));
});

test("an undoubted lure is flagged without a link too, and a code in it excuses no link", async () => {
  const from = "Mail Team <notice@relay-desk.example>";
  const text = `Dear user, your mailbox will be shut down today. Verify your account now to keep your password, or all your
messages will be deleted. Click here to verify.`;
  for (const more of ["", " Code: 418207 https://relay-desk.example/verify"]) {
    const { risk } = await assess(compose({ from, subject: "Mailbox suspension", text: text + more }));
    assert.notEqual(verdictOf(risk), "clean", more);
  }
});
