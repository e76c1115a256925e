import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { attachment, mail, multipart, plainPart } from "../support/mime.js";

const scanner = await loadScanner();
afterAll(() => scanner.close());

const NOTICE =
  "You have received an encrypted message. Open the attached file in your browser and sign in to read it before it expires.";
const ENVELOPE = '<form method=post action="https://res.cisco.com/open"><input type=password name=key></form>';
const authentication = { spf: "pass", dkim: "pass", dmarc: "pass", arc: "none", alignedDomain: "example.org" };

async function wordingWeight(text, ...files) {
  const raw = mail(multipart("mixed", plainPart(text), ...files.map(([name, page]) => attachment(name, page))));
  const { contributions } = (await scanner.scan(raw, { authentication })).assessment;
  return contributions.filter(({ code }) => code.startsWith("wording-")).reduce((sum, { weight }) => sum + weight, 0);
}

test("the request to open a secure-mail envelope is no lure, unless anything else can be opened or clicked", async () => {
  const envelope = ["message.html", ENVELOPE];
  assert.ok((await wordingWeight(NOTICE, envelope)) < 3);
  const abuses = [
    [`${NOTICE} https://docs.google.com/forms/d/e/1FAIpQLS/viewform`, envelope],
    [`${NOTICE} https://mail-reader.example/open`, envelope],
    [NOTICE, envelope, ["reader.html", "<p>Loading</p>"]],
    [NOTICE, ["message.html", `${ENVELOPE}<a href="https://mail-reader.example/open">Open</a>`]],
    [NOTICE, ["message.html", `${ENVELOPE}<script>open(name)</script>`]],
  ];
  for (const [text, ...files] of abuses) assert.ok((await wordingWeight(text, ...files)) > 3.5, `${text} ${files}`);
});
