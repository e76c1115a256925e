// Text in files, and link text that shows another address.
import assert from "node:assert/strict";
import MailComposer from "nodemailer/lib/mail-composer";
import { afterAll, test } from "vitest";
import { REASONS } from "../../src/catalogue/reasons.js";
import { verdictOf } from "../../src/detect/verdict.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { compose } from "../support/compose.js";
import { HARMLESS, LURES } from "./mail.js";

const scanner = await loadScanner();
afterAll(() => scanner.close());
const SITE = { ownDomains: ["brightwell-labs.com"] };
const assess = async (raw) => (await scanner.scan(raw, SITE)).assessment;

const withFiles = (files) =>
  new MailComposer({
    from: LURES.callback.from,
    subject: "Documents",
    text: HARMLESS,
    attachments: Object.entries(files).map(([filename, text]) => ({ filename, content: `{\\rtf1 ${text}}` })),
  })
    .compile()
    .build();

test("a lure in one file counts beside a long body and a harmless file, and the reason names it", async () => {
  const { risk, contributions } = await assess(await withFiles({ "a.rtf": HARMLESS, "b.rtf": LURES.callback.text }));
  assert.equal(verdictOf(risk), "phishing");
  const { code, evidence } = contributions.find(({ code }) => code.startsWith("wording-"));
  assert.equal(code, "wording-callback");
  for (const sentences of Object.values(REASONS)) assert.match(sentences[code](evidence), /b\.rtf/);
  assert.ok(contributions.some(({ code }) => code === "callback-number"));
  assert.equal(verdictOf((await assess(await withFiles({ "a.rtf": HARMLESS }))).risk), "clean");
});

async function shared(url, text, from = "Dana Cole <dana@garden-tools.example>") {
  const html = `<p>A document has been shared with you. Sign in to view it.</p><a href="${url}">${text}</a>`;
  const { risk, contributions } = await assess(compose({ from, subject: "Document shared with you", html }));
  return { risk, shown: contributions.find(({ code }) => code === "link-text-address")?.evidence.shown };
}

test("a link that shows the site's own address is flagged, with or without a scheme, wherever it leads", async () => {
  for (const text of ["https://portal.brightwell-labs.com/login", "portal.brightwell-labs.com"]) {
    for (const url of ["https://woodshop.example/csv/", "https://garden-tools.example/csv/"]) {
      const { risk, shown } = await shared(url, text);
      assert.equal(shown, "portal.brightwell-labs.com");
      assert.notEqual(verdictOf(risk), "clean", `${text} ${url}`);
    }
  }
});

test("an address without a scheme counts, and a file name, a true address and a click counter do not", async () => {
  for (const text of ["talau-bank.de/login", "talau-bank.com", "Paypal.de"]) {
    assert.equal((await shared("https://woodshop.example/", text)).shown, text.split("/")[0].toLowerCase());
  }
  for (const text of ["Node.js", "report.zip", "ASP.NET/C#", "woodshop.example/csv"]) {
    assert.equal((await shared("https://woodshop.example/", text)).shown, undefined, text);
  }
  const counter = "https://u5512.ct.sendgrid.net/ls/click?upn=u001.Zk3rT8pQw";
  assert.equal((await shared(counter, "https://portal.brightwell-labs.com/")).shown, undefined);
});
