import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterAll, test } from "vitest";
import { verdictOf } from "../../src/detect/verdict.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { composed } from "../../training/export/written.js";
import { compose } from "../support/compose.js";
import { HARMLESS, LEGITIMATE, LURES } from "./mail.js";

const scanner = await loadScanner();
afterAll(() => scanner.close());
const assess = async (draft, context) => (await scanner.scan(compose(draft), context)).assessment;
const contribution = ({ contributions }, code) => contributions.find((each) => each.code === code);

const SITE = {
  ownDomains: ["brightwell-labs.com"],
  protectedNames: [{ name: "Marta Lindqvist", addresses: ["marta.l@gmail.com"] }],
};
const LURE = "Your account has been suspended. Verify your password within 24 hours to restore access.";
const link = (url, label = "Continue") => ({ html: `<p>${LURE}</p><a href="${url}">${label}</a>` });
const { callback, extortion } = LURES;

// The code, the evidence that it must name, a message with that evidence, and what removes it.
const EVIDENCE = [
  ["sender-claims-brand", "PayPal", { from: "PayPal <a@supplier.example>" }, { from: "a@supplier.example" }],
  ["text-claims-brand", "Netflix", { subject: "Your Netflix account" }, { subject: "Your account" }],
  ["lookalike-sender", "paypa1.com", { from: "a@paypa1.com" }, { from: "a@supplier.example" }],
  ["lookalike-sender", "brightwell-labs.com", { from: "a@brightwel1-labs.com" }, { from: "a@supplier.example" }],
  ["lookalike-domain", "xn--pypal-4ve.com", link("https://pаypal.com/"), link("https://www.paypal.com/")],
  ["lookalike-domain", "PayPal", link("https://paypal.com.portal.example/"), link("https://portal.example/")],
  [
    "link-text-brand",
    "PayPal",
    link("https://portal.example/", "Log in to PayPal"),
    link("https://portal.example/", "Log in"),
  ],
  [
    "link-text-address",
    "www.paypal.com",
    link("https://portal.example/", "www.paypal.com"),
    link("https://portal.example/", "portal.example"),
  ],
  ["link-ip-address", "203.0.113.9", link("http://203.0.113.9/"), link("https://supplier.example/")],
  ["link-shortener", "bit.ly", link("https://bit.ly/3xQz9"), link("https://supplier.example/3xQz9")],
  ["link-shared-hosting", "notice.web.app", link("https://notice.web.app/"), link("https://supplier.example/")],
  ["link-not-senders", "portal.example", link("https://portal.example/"), link("https://supplier.example/")],
  ["sender-name-mismatch", "Help Desk", { from: "Help Desk <a@supplier.example>" }, { from: "a@supplier.example" }],
  [
    "sender-name-mismatch",
    "Help Desk",
    { from: "Help Desk <postmaster@supplier.example>", ...link("https://portal.example/") },
    { from: "postmaster@supplier.example" },
  ],
  ["protected-name", "Marta Lindqvist", { from: '"Lindqvist, Marta" <ml@gmail.com>' }, { from: "ml@gmail.com" }],
  ["reply-elsewhere", "desk@gmail.com", { replyTo: "desk@gmail.com" }, { replyTo: undefined }],
  ["contact-elsewhere", "desk@gmail.com", { text: `${LURE} desk@gmail.com` }, { text: `${LURE} ana@supplier.example` }],
  ["free-mail-sender", "ana@gmail.com", { from: "ana@gmail.com" }, { from: "ana@supplier.example" }],
  ["odd-sender", "x7k2q9z", { from: "x7k2q9z@supplier.example" }, { from: "ana@supplier.example" }],
  ["broken-sender", "ana@supplier", { from: "ana@supplier" }, { from: "ana@supplier.example" }],
  ["broken-sender", "Prize, <ana@", { from: "Prize, <ana@supplier.example>" }, { from: "ana@supplier.example" }],
  ["sender-claims-brand", "desk@outlook.com", { from: "Microsoft <desk@outlook.com>" }, { from: "desk@outlook.com" }],
  ["callback-number", "555-0142", callback, { text: callback.text.replace(/\+1 .*0142/, "") }],
  ["wallet-address", "bc1qexamp", extortion, { text: extortion.text.replace(/bc1\w+/, "") }],
  ["speaks-of-coins", "BTC", { text: `${LURE} 0.4 BTC` }, { text: `${LURE} Staking bij de NS.` }],
  ["false-reply", "Re: Access", { subject: "Re: Access" }, { more: ["In-Reply-To: <1@example.org>"] }],
  ["odd-subject", "you@example.org", { subject: "Access of you@example.org" }, { subject: "Access" }],
  ...["中国工商银行", "Сбербанк", "Ziraat Bankası", "Alpha Bank", "신한은행", "横浜銀行"].map((bank) => [
    "sender-claims-brand",
    bank,
    { from: `${bank} <a@supplier.example>` },
    { from: "a@supplier.example" },
  ]),
  [
    "sender-name-mismatch",
    "邮箱管理员",
    { from: "邮箱管理员 <a@supplier.example>" },
    { from: "王丽 <a@supplier.example>" },
  ],
  [
    "link-text-brand",
    "PayPal",
    { from: "a@pay-secure-login.top", ...link("https://pay-secure-login.top/signin.php", "Log in to PayPal") },
    link("https://pay-secure-login.top/signin.php", "Log in"),
  ],
  ["disguised-letters", "pаssword", { text: LURE.replace("password", "pаssword") }, { text: LURE }],
  ["hidden-text", "On Monday", { html: `${LURE}<div hidden>${HARMLESS}</div>` }, { html: LURE }],
];

for (const [code, named, draft, removal] of EVIDENCE) {
  test(`${code} names ${named}, and the risk falls without it`, async () => {
    const present = await assess({ text: LURE, ...draft }, SITE);
    const absent = await assess({ text: LURE, ...draft, ...removal }, SITE);
    const { evidence, weight } = contribution(present, code) ?? assert.fail(`no ${code}`);
    assert.ok(weight > 0 && Object.values(evidence).join(" ").includes(named), JSON.stringify(evidence));
    assert.equal(contribution(absent, code), undefined);
    assert.ok(absent.risk < present.risk);
  });
}

test("the sentences that a wording reason rests on are the message's own, and the risk falls without them", async () => {
  for (const [lure, draft] of Object.entries(LURES)) {
    const before = await assess(draft);
    const flat = (text) => text?.replace(/\s+/g, " ");
    // A sentence runs on from a greeting, and so across the tags of a paragraph.
    const lines = before.sentences.flatMap(({ text }) => text.split("\n"));
    const without = (text) => lines.reduce((rest, line) => rest?.replace(flat(line), ""), flat(text));
    const after = await assess({
      ...draft,
      subject: without(draft.subject),
      html: without(draft.html),
      text: without(draft.text),
    });
    assert.ok(before.sentences[0].text.startsWith(contribution(before, `wording-${lure}`).evidence.quote));
    assert.ok(after.risk < before.risk, lure);
  }
});

test("attachment-only names the file of a lure that has next to no text, and the risk falls without it", async () => {
  const note = {
    label: "phishing",
    from: "Ana Ribeiro",
    address: "ana@supplier.example",
    subject: "Access",
    text: LURE,
  };
  const [present, absent] = await Promise.all(
    [["notice.png"], ["smime.p7s", "image001.png"]].map(
      async (attachments) => (await scanner.scan(await composed({ ...note, attachments }))).assessment,
    ),
  );
  assert.equal(contribution(present, "attachment-only").evidence.filename, "notice.png");
  assert.equal(contribution(absent, "attachment-only"), undefined);
  assert.ok(absent.risk < present.risk);
});

test('"via" in the name excuses a claim only for a known service, and a Reply-To also for a list', async () => {
  const codes = async (from, more) => {
    const { contributions } = await assess({ from, more, replyTo: "desk@gmail.com", text: LURE });
    return ["sender-claims-brand", "reply-elsewhere"].filter((code) => contribution({ contributions }, code));
  };
  const stranger = "PayPal via Support <support@supplier.example>";
  assert.deepEqual(await codes(stranger), ["sender-claims-brand", "reply-elsewhere"]);
  assert.deepEqual(await codes(stranger, ["List-Post: <mailto:support@supplier.example>"]), ["sender-claims-brand"]);
  assert.deepEqual(await codes("PayPal via Docusign <dse@docusign.net>"), []);
});

test("a link to a brand's own service bears out a text that names it", async () => {
  const html = `<p>Google Forms: ${LURE}</p><a href="https://docs.google.com/forms/d/e/1FAIp/viewform">Open</a>`;
  assert.equal(contribution(await assess({ html }), "text-claims-brand"), undefined);
});

test("the contributions add up to the risk", async () => {
  const { intercept } = JSON.parse(readFileSync("models/fusion.json", "utf8"));
  for (const draft of [...Object.values(LURES), ...Object.values(LEGITIMATE)]) {
    const { risk, contributions } = await assess(draft);
    const sum = contributions.reduce((total, { weight }) => total + weight, intercept);
    assert.ok(Math.abs(Math.log(risk / (1 - risk)) - sum) < 1e-3);
  }
});

const all = (result, more) => ({ authentication: { spf: result, dkim: result, dmarc: result, arc: "none", ...more } });
const NOTICE = LEGITIMATE["a brand's real security notice"];

test("a DNS failure is neither a pass nor a fail", async () => {
  const { risk } = await assess(NOTICE);
  assert.equal((await assess(NOTICE, all("unknown"))).risk, risk);
  assert.ok((await assess(NOTICE, all("pass", { alignedDomain: "paypal.com" }))).risk < risk);
  assert.ok((await assess(NOTICE, all("fail", { dmarcPolicy: "reject" }))).risk > risk);
});

test("a forged brand is held for a lure, while forwarded ordinary mail that fails DMARC stays clean", async () => {
  const failed = all("fail", { dmarcPolicy: "reject" });
  const forged = await assess({ from: "PayPal <service@paypal.com>", ...link("https://portal.example/") }, failed);
  assert.equal(verdictOf(forged.risk), "phishing");
  assert.ok(forged.reasons.some(({ code }) => code === "forged-sender"));
  for (const name of [
    "a note of three words",
    "a newsletter that shows its own address and links to its provider's tracker",
  ]) {
    assert.equal(verdictOf((await assess(LEGITIMATE[name], failed)).risk), "clean", name);
  }
});

test("a real brand's DMARC pass does not clear a scam sent through its invoices", async () => {
  const html = `<p>Billing Department sent you an invoice for $699.99.</p><p>Note from seller: ${callback.text}</p>
    <a href="https://www.paypal.com/invoice/p/INV2-77">View invoice</a>`;
  const { risk, action } = await assess(
    { from: "PayPal <service@paypal.com>", subject: "Invoice from Billing Department", html },
    all("pass", { alignedDomain: "paypal.com" }),
  );
  assert.notEqual(verdictOf(risk), "clean");
  assert.equal(action, "callback");
});

test("a protected name is flagged from a stranger's address, and not from the person's own", async () => {
  const from = async (address) => {
    const draft = { from: `Marta Lindqvist <${address}>`, subject: "Thursday", text: "Are you at your desk?" };
    return verdictOf((await assess(draft, SITE)).risk);
  };
  assert.notEqual(await from("office.ml@gmail.com"), "clean");
  assert.deepEqual([await from("marta@brightwell-labs.com"), await from("marta.l@gmail.com")], ["clean", "clean"]);
});
