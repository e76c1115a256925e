// What is flagged bare is flagged in every wrapping, for the same reason, and an honest text in none.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { DEFAULT_THRESHOLDS } from "../../src/detect/verdict.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { mail, plainPart } from "../support/mime.js";
import { pictureOfText, scanOf } from "../support/pictures.js";
import { attached, FILE_WRAPPINGS, TEXT_WRAPPINGS } from "../support/wrappings.js";

const LURES = [
  "Your mailbox password expires today. Sign in now to keep your current password, or your account will be closed within 24 hours.\n" +
    "Confirm your password here: https://mail-keep.verify-login.example/owa/signin.php",
  "Thank you for your order. Your antivirus subscription has been renewed, and $399.99 will be charged to your card today.\n" +
    "If you did not authorize this payment, call our billing team at +1 888 555 0142 within 24 hours for a refund.",
];
const HONEST =
  "Minutes of the site meeting\nWe agreed to pour the floor in March, and Tom will order the steel next week.";
const FILES = {
  "invoice.exe": Buffer.concat([Buffer.from("MZ"), Buffer.alloc(200)]),
  "invoice.html": Buffer.from('<html><form action="https://forms.example/in"><input type=password></form>'),
};

const scanner = await loadScanner({ plugins: { timeLimit: 120_000 } });
afterAll(() => scanner.close());

async function judge(content: string) {
  const { risk, contributions } = (await scanner.scan(mail(content, "Dana Cole <dana@garden-tools.example>")))
    .assessment;
  const codes = contributions.filter(({ weight }) => weight > 0.3).map(({ code }) => code);
  return { risk, flagged: risk >= DEFAULT_THRESHOLDS.suspicious, codes, all: contributions.map(({ code }) => code) };
}

async function assertFlaggedAlike(wrapped: string, bare: string) {
  const [theirs, expected] = [await judge(wrapped), await judge(bare)];
  assert.ok(expected.flagged && theirs.flagged, `${expected.risk} bare, ${theirs.risk} wrapped`);
  assert.ok(theirs.codes.includes(expected.codes[0]), `${expected.codes} bare, ${theirs.codes} wrapped`);
}

const PICTURES = {
  "a picture": async (text: string) => attached("a.png", await pictureOfText(text).png().toBuffer()),
  "a scan": async (text: string) => attached("a.pdf", await scanOf(pictureOfText(text, { scale: 2.5 }))),
};

for (const [name, wrap] of Object.entries({ ...TEXT_WRAPPINGS, ...PICTURES })) {
  test(`lures are flagged as ${name}, and an honest text is not`, async () => {
    for (const lure of LURES) await assertFlaggedAlike(await wrap(lure), plainPart(lure));
    const { flagged, all } = await judge(await wrap(HONEST));
    assert.deepEqual([flagged, all.includes("attachment-not-read")], [false, false]);
  });
}

for (const [name, wrap] of Object.entries(FILE_WRAPPINGS)) {
  test(`a program and a sign-in page are flagged in ${name}`, async () => {
    for (const [filename, bytes] of Object.entries(FILES))
      await assertFlaggedAlike(await wrap(filename, bytes), attached(filename, bytes));
  });
}
