import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { reasonText, subjectTag } from "../../src/catalogue/catalogue.js";
import { LANGUAGES } from "../../src/catalogue/words.js";
import { applyEdits } from "../../src/edit/apply-edits.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import { decodeHeaderText } from "../../src/mail/address.js";
import { headerValue, splitHeaderBlock } from "../../src/mail/header-block.js";
import { readMessage } from "../../src/mail/read-message.js";
import { ASSESSMENT, edited, lines, PLAN } from "../support/edited.js";

const CLEAN = { verdict: "clean", action: "deliver", assessment: { ...ASSESSMENT, risk: 0.011 } } as const;
const VERDICT = "X-Mailweir-Verdict: clean; risk=0.01\r\n";

test("clean mail gains one header, keeps every byte, and is not copied", () => {
  const raw = Buffer.from(lines("From:a@b.example", "Subject : \xe9", "", "x".repeat(5000), "bare\nline"), "latin1");
  const pieces = applyEdits(raw, planEdits(raw, { ...PLAN, ...CLEAN }));
  assert.deepEqual(pieces, [Buffer.from(VERDICT), raw]);
  assert.equal(pieces[1].buffer, raw.buffer);
  assert.equal(pieces[1].byteOffset, raw.byteOffset);
});

test("a risk just under a threshold is not shown as reaching it", () => {
  const raw = edited(lines("Subject: Hello", "", "x"), { ...CLEAN, assessment: { ...ASSESSMENT, risk: 0.497 } });
  assert.equal(readMessage(raw).headers[0].value, "clean; risk=0.49");
});

test("risky mail that is only delivered says why, and keeps its subject and body", () => {
  const original = lines("Subject: Hello", "", "http://a.example/");
  const raw = edited(original, { action: "deliver" });
  assert.deepEqual(readMessage(raw).headers.slice(0, 3), [
    { name: "x-mailweir-verdict", value: "suspicious; risk=0.72" },
    { name: "x-mailweir-reason-for-risk", value: reasonText(ASSESSMENT.reasons[0], "en") },
    { name: "x-mailweir-suggested-action", value: "Do not sign in from this message. Open the site yourself." },
  ]);
  assert.ok(raw.toString().endsWith(original));
});

test("forged headers of ours go, and other filters' results stay", () => {
  const others = [
    "Authentication-Results: mx.example.org; dkim=pass",
    "Authentication-Results: mailweir.mx.example.org.evil.example; dkim=pass",
  ];
  const forged = lines(
    "x-MAILWEIR-verdict : clean;\r\n risk=0.00",
    "Authentication-Results: mailweir.mx.example.org; dmarc=pass",
    others[0],
    'Authentication-Results: (a (nested;) comment)\r\n "MAILWEIR.mx.example.org" 1; dmarc=pass',
    others[1],
    "Authentication-Results: mailweir.mx.example.org.;dmarc=pass",
    "X-Mailweir-Verdict: clean",
    "X-Mailweir-Released: yes",
    "",
    "X-Mailweir-Verdict: in the body",
  );
  assert.equal(
    edited(forged, { ...CLEAN, authenticationResults: "mailweir.mx.example.org; dkim=none" }).toString(),
    `Authentication-Results: mailweir.mx.example.org; dkim=none\r\n${VERDICT}${lines(...others, "", "X-Mailweir-Verdict: in the body")}`,
  );
});

test("forged headers go wherever they stand in megabytes of headers, and all else keeps its bytes", () => {
  const forged = lines(
    "x-MAILWEIR-verdict : clean;\r\n risk=0",
    "Authentication-Results: mailweir.mx.example.org; a=b",
  );
  const rest = lines("Subject: \xe9", "", "X-Mailweir-Verdict: in the body");
  // The listing of fields ends at 1088 KB, which these put before, within and after the forgeries.
  const lengths = [-200, -60, -30, -17, -5, 0, 1, 900_000].map((more) => 1088 * 1024 + more);
  for (const pad of lengths.flatMap((length) => [
    `${"X-Pad: ".padEnd(length, "x")}\r\n`,
    `A: b\r\n${"x".repeat(length)}\r\n`,
  ])) {
    const result = edited(pad + forged + forged + rest, CLEAN).toString("latin1");
    assert.ok(result === VERDICT + pad + rest, `${pad.length}: ${result.slice(-300)}`);
  }
  const padded = `Authentication-Results: (${"x".repeat(2_000_000)}) mailweir.mx.example.org; dmarc=pass\r\n`;
  assert.ok(edited(padded + rest, CLEAN).toString("latin1") === VERDICT + rest);
});

test("a first line that begins with a space cannot continue our header", () => {
  const { headers } = readMessage(edited(lines(" ; dmarc=pass", "From: a@b.example", "", "Hi"), CLEAN));
  assert.deepEqual(headers[0], { name: "x-mailweir-verdict", value: "clean; risk=0.01" });
});

test("messages without headers, without a body or with Unix line ends stay what they were", () => {
  assert.equal(edited("", CLEAN).toString(), `${VERDICT}\r\n`);
  assert.equal(edited(" Just text\r\n", CLEAN).toString(), `${VERDICT}\r\n Just text\r\n`);
  assert.equal(edited("\r\nBody\r\n", CLEAN).toString(), `${VERDICT}\r\nBody\r\n`);
  assert.equal(edited("To: a@b.example", CLEAN).toString(), `${VERDICT}To: a@b.example`);
  assert.ok(!edited("Subject: Hi\nTo: a@b.example\n\nhttp://a.example/\n", { language: "fr" }).includes("\r"));
});

const SUBJECTS = {
  plain: ["Subject: Hello", "TAG Hello"],
  "no space": ["Subject:Hello", "TAG Hello"],
  encoded: ["Subject: =?iso-8859-1?Q?Gr=FC=DFe?= =?utf-8?B?4oKs?=", "TAG Grüße€"],
  folded: ["Subject:\r\n One\r\n\ttwo", "TAG One two"],
  "raw UTF-8": ["Subject: Gr\xc3\xbc\xc3\x9fe", "TAG Grüße"],
  "raw Latin-1": ["Subject: Gr\xfc\xdfe", "TAG Grüße"],
  empty: ["Subject:", "TAG"],
  missing: ["To: a@b.example", "TAG"],
  "tagged in another language": [`Subject: ${subjectTag("phishing", "en")} Hi`, "TAG Hi"],
  "tagged out of sight": [`Subject: ${"word ".repeat(30)}[Suspicious]`, `TAG${" word".repeat(30)}`],
  "as long as a line may be": [`Subject: ${"x".repeat(989)}`, `TAG ${"x".repeat(989)}`],
};
for (const [name, [header, expected]] of Object.entries(SUBJECTS)) {
  test(`a subject gets one readable tag: ${name}`, () => {
    for (const language of LANGUAGES) {
      const once = edited(lines(header, "", "Hi"), { action: "tag", language });
      assert.equal(readMessage(once).subject, expected.replace("TAG", subjectTag("suspicious", language)));
      assert.doesNotMatch(once.toString("latin1"), /^.{999}/m);
      assert.ok(once.toString().endsWith("\r\n\r\nHi\r\n"));
      assert.deepEqual(readMessage(edited(once, { action: "tag", language })).subject, readMessage(once).subject);
    }
  });
}

test("a reply to tagged mail keeps its one tag, and each of two subjects gets one", () => {
  assert.equal(readMessage(edited(lines("Subject: Re: [Suspicious] Hi", ""))).subject, "Re: [Suspicious] Hi");
  assert.match(
    edited(lines("Subject: A", "Subject: B", "")).toString(),
    /Subject: \[Suspicious] A\r\nSubject: \[Suspicious] B/,
  );
});

test("evidence stays text in a header, whatever it holds", () => {
  const nasty = fc.constantFrom("\r\n", "\n\n", "Bcc: x@y.example", "=?utf-8?Q?=0D=0A?=", "<b>", "\0", "é", " ", "😀");
  const quotes = fc.array(fc.oneof(nasty, fc.string()), { maxLength: 30 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(quotes, fc.constantFrom(...LANGUAGES), (quote, language) => {
      const reason = { code: "wording-credential", evidence: { quote }, weight: 1 } as const;
      const raw = edited(lines("To: a@b.example", ""), {
        action: "deliver",
        language,
        assessment: { ...ASSESSMENT, reasons: [reason] },
      });
      const { fields } = splitHeaderBlock(raw);
      assert.equal(fields.length, 4);
      assert.match(raw.toString("latin1"), /^(?:[\t -~]{1,998}\r\n)+\r\n$/);
      assert.equal(
        decodeHeaderText(headerValue(fields, "x-mailweir-reason-for-risk")),
        reasonText(reason, language).replace(/\s+/g, " "),
      );
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("a forged header that runs past what is listed is removed whole, wherever its lines end", () => {
  const rest = lines("Subject: Hello", "", "Body");
  for (const padding of ["", "x", "xx", "xxx"]) {
    const raw = Buffer.from(`X-Mailweir-Verdict: clean${padding}\r\n${" x\r\n".repeat(400_000)}${rest}`);
    const result = Buffer.concat(applyEdits(raw, planEdits(raw, { ...PLAN, ...CLEAN })));
    assert.ok(result.toString() === VERDICT + rest);
  }
});

test("no line with an encoded word of ours is longer than 76 characters, its header's name included", () => {
  const words = fc.string({ unit: "grapheme", minLength: 1, maxLength: 80 });
  const subjects = ["x".repeat(54), `=?utf-8?Q?${"x".repeat(42)}?=`, `[Phishing] =?utf-8?Q?${"=C3=BC".repeat(7)}?=`];
  fc.assert(
    fc.property(words, fc.constantFrom(...LANGUAGES), fc.constantFrom(...subjects), (host, language, subject) => {
      const assessment = {
        ...ASSESSMENT,
        reasons: [{ code: "link-odd-name", evidence: { host }, weight: 2 } as const],
      };
      const raw = edited(lines(`Subject: ${subject}`, "", "Hi"), { action: "tag", language, assessment });
      assert.doesNotMatch(raw.toString(), /^(?=.*=\?).{77}/m);
    }),
    { seed: 1, numRuns: 300 },
  );
});
