// What is flagged bare is flagged in every wrapping, for the same reason, and an honest text in none.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { DEFAULT_THRESHOLDS } from "../../src/detect/verdict.js";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { mail } from "../support/mime.js";
import { attached, FILE_WRAPPINGS, TEXT_WRAPPINGS } from "../support/wrappings.js";

const LURE =
  "Your mailbox password expires today. Sign in now to keep your current password, or your account will be closed within 24 hours.\n" +
  "Confirm your password here: https://mail-keep.verify-login.example/owa/signin.php";
const HONEST =
  "Minutes of the site meeting\nWe agreed to pour the floor in March, and Tom will order the steel next week.";
const FILES = {
  "invoice.exe": Buffer.concat([Buffer.from("MZ"), Buffer.alloc(200)]),
  "invoice.html": Buffer.from('<html><form action="https://forms.example/in"><input type=password></form>'),
};

const scanner = await loadScanner({ plugins: { timeLimit: 120_000 } });
const plugins = await loadPlugins({ timeLimit: 120_000 });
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

for (const [name, wrap] of Object.entries(TEXT_WRAPPINGS)) {
  test(`a lure is read as ${name}, and an honest text is not flagged`, async () => {
    const { message } = await plugins.inspect(readMessage(mail(await wrap(LURE))));
    assert.ok([message, ...message.documents].some(({ text }) => text.includes(LURE)));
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
