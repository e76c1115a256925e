import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { installedPath } from "../../src/installation.js";
import { wrapped } from "../../src/terminal/text.js";

const CLEAN = installedPath("test-fixtures/samples/clean.eml");
const PHISHING = installedPath("test-fixtures/samples/phishing.eml");
const BAD_URL = "http://paypal.com.account-verify.top/login";
const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
afterAll(() => rmSync(folder, { recursive: true }));

function mailweir(args, input = "") {
  const run = spawnSync(process.execPath, [installedPath("dist/src/cli/main.js"), ...args], {
    input,
    encoding: "utf8",
  });
  const lines = args.includes("--json")
    ? run.stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [];
  return { ...run, lines };
}

test("scan --json gives a line a message, also for a missing file", () => {
  const { lines, status, stderr } = mailweir(
    ["scan", "--json", PHISHING, "gone.eml", "-"],
    readFileSync(CLEAN, "utf8"),
  );
  const [phishing, gone, clean] = lines;
  assert.deepEqual(Object.keys(phishing), ["file", "risk", "verdict", "lure", "reasons", "action", "links"]);
  assert.deepEqual(Object.keys(phishing.reasons[0]), ["code", "text", "weight"]);
  assert.deepEqual(Object.keys(phishing.links[0]), ["url", "target", "risk", "foundIn"]);
  assert.deepEqual([phishing.file, phishing.verdict, clean.file, clean.verdict], [PHISHING, "phishing", "-", "clean"]);
  assert.deepEqual([gone.risk, gone.reasons[0].code, status], [1, "not-scanned", 1]);
  assert.equal(stderr, "mailweir: cannot read gone.eml: there is no such file or folder; check the path\n");
});

test("scan --explain draws bars, in the chosen language, and passes no escape to the terminal", () => {
  const mail = readFileSync(PHISHING, "utf8").replace("Subject: ", "Subject: =?utf-8?q?=1B[2J=C2=9B=E2=80=AE?= ");
  const { stdout, status } = mailweir(["scan", "--explain", "--language", "de", "-"], mail);
  assert.equal(status, 0);
  assert.match(stdout, /Empfehlung: .*\+\d\.\d\d █/s);
  assert.doesNotMatch(stdout, /(?!\n)[\p{Cc}\p{Cf}]/u);
});

test("an Authentication-Results header counts only under --trust-auth", () => {
  const results =
    "Authentication-Results: mx.example.org; spf=fail; dkim=none; dmarc=fail (p=reject) header.from=example.net";
  const mail = `${results}\nFrom: Anna <anna@example.net>\nSubject: Lunch\n\nShall we meet at noon?\n`;
  const risk = (...options) => mailweir(["scan", "--json", ...options, "-"], mail).lines[0].risk;
  const untrusted = risk();
  assert.equal(risk("--trust-auth", "other.example.org"), untrusted);
  assert.ok(risk("--trust-auth", "mx.example.org") > untrusted);
});

test("--config supplies the language, thresholds and protected names", () => {
  const config = join(folder, "mailweir.yaml");
  const policy = "{ thresholds: { suspicious: 0.000001, phishing: 1 }, protectedNames: [{ name: Greta Lindqvist }] }";
  writeFileSync(config, `domains: [example.org]\nlanguage: fr\npolicy: ${policy}\n`);
  const mail = "From: Greta Lindqvist <g@example.net>\nSubject: Lunch\n\nShall we meet at noon?\n";
  const [line] = mailweir(["scan", "--json", "--explain", "--config", config, "-"], mail).lines;
  assert.equal(line.verdict, "suspicious");
  assert.match(line.contributions.find(({ code }) => code === "protected-name").text, /^L'expéditeur signe Greta/);
});

test("check-url takes pasted lines, and a bad one does not stop the rest", () => {
  const pasted = ["hxxp://paypal.com.account-verify[.]top/login", "not an address", "wikipedia.org", BAD_URL];
  const { lines, status, stderr } = mailweir(["check-url", "--json", "-"], `\ufeff${pasted.join("\r\n\r\n")}`);
  assert.deepEqual(
    lines.map(({ url }) => url),
    pasted,
  );
  assert.deepEqual(
    lines.map(({ verdict }) => verdict),
    ["phishing", null, "clean", "phishing"],
  );
  assert.equal(lines[0].risk, lines[3].risk);
  assert.match(lines[1].error, /web address/);
  assert.deepEqual([status, stderr], [0, "mailweir: 1 line held no web address\n"]);
  assert.equal(mailweir(["check-url", "nonsense"]).status, 1);
});

test("evaluate gives rates, names the mistakes and says when the mail is too little", () => {
  const args = ["evaluate", "--legit", CLEAN, "--phishing", PHISHING, CLEAN];
  const [report] = mailweir([...args, "--json"]).lines;
  assert.deepEqual([report.flagged.caught.rate, report.flagged.falseAlarms.rate], [0.5, 0]);
  assert.deepEqual(
    report.worstMisses.map(({ file }) => file),
    [CLEAN],
  );
  assert.match(mailweir(args).stdout, /Too little legitimate mail.*50\.0% \(9\.5-90\.5\) 1\/2/s);
});

test("--help lists every command", () => {
  const { stdout } = mailweir(["--help"]);
  for (const file of readdirSync(installedPath("src/cli/commands"))) {
    assert.match(stdout, new RegExp(`^  ${file.replace(".ts", "")} `, "m"));
  }
});

test("on a terminal, text breaks between words and keeps its column", () => {
  const host = `${"a".repeat(30)}.example`;
  const text = `A link leads to ${host}, which is not a well-known site.`;
  assert.equal(wrapped(text, 2, 26), `A link leads to\n  ${host},\n  which is not a\n  well-known site.`);
  assert.equal(wrapped(text, 2, 0), text);
});
