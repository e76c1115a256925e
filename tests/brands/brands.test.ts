import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { BRANDS } from "../../src/detect/brands/brand-table.js";
import { brandsIn } from "../../src/detect/brands/brands-in.js";
import { lookalikeOf } from "../../src/detect/brands/lookalike.js";
import { brandOwning, isRunBy, speaksFor } from "../../src/detect/brands/ownership.js";

const named = (text) => brandsIn(text).map(({ brand, ambiguous }) => (ambiguous ? "~" : "") + brand.name);
const brand = (name) => BRANDS.find((candidate) => candidate.name === name);

test("every name in the table finds its own brand, and no listed domain is a look-alike", () => {
  for (const { name, names, domains } of BRANDS) {
    for (const { text, ambiguous } of names) assert.deepEqual(named(text), [(ambiguous ? "~" : "") + name]);
    for (const domain of domains) {
      assert.match(domain, /^[a-z0-9-]+(\.[a-z0-9-]+)*$/);
      assert.equal(lookalikeOf(domain), undefined, domain);
    }
  }
});

test("finds a brand however it is written", () => {
  for (const text of ["PAYPAL Service", "P.a.y.P.a.l", "p a y p a l", "Pay Pal", "PayPaI", "Päypál", "РауРаl team"]) {
    assert.deepEqual(named(text), ["PayPal"], text);
  }
  assert.deepEqual(named("𝐍𝐞𝐭𝐟𝐥𝐢𝐱, Arnazon and Micr0s\u200boftSupport"), ["Netflix", "Amazon", "Microsoft"]);
  assert.deepEqual(named("【楽天カード】Amazonプライム"), ["Rakuten", "Amazon"]);
  assert.deepEqual(named("credit agricole, D.H.L. and AT&T"), ["Crédit Agricole", "DHL", "AT&T"]);
});

test("ordinary words are no brand, or an ambiguous one", () => {
  assert.deepEqual(named("We'll see 11 groups in Amazonia at the pineapple stall, in g minor"), []);
  assert.deepEqual(named("Chase Miller put one drive in the drop box"), ["~Chase", "~Microsoft", "~Dropbox"]);
  assert.deepEqual(named("Écrivez lundi à anna@gmail.com, pas à service@paypal.com"), ["PayPal"]);
  assert.deepEqual(named("An apple for your Apple ID"), ["Apple"]);
});

test("a brand's own hosts speak for it, and those open to all do not", () => {
  for (const [host, name] of [
    ["mail.facebookmail.com", "Facebook"],
    ["login.microsoftonline.com.", "Microsoft"],
    ["account.live.com", "Microsoft"],
    ["AMAZON.co.jp", "Amazon"],
    ["tax.service.gov.uk", "HMRC"],
  ]) {
    assert.equal(brandOwning(host)?.name, name, host);
  }
  for (const host of "gmail.com outlook.com a.onmicrosoft.com sites.google.com paypal.top notpaypal.com".split(" ")) {
    assert.equal(brandOwning(host), undefined, host);
  }
  assert.ok(speaksFor("facebookmail.com", brand("Instagram")));
  assert.ok(isRunBy("drive.google.com", brand("Google")) && !speaksFor("drive.google.com", brand("Google")));
});

test("names the kind of look-alike", () => {
  for (const [host, ...expected] of [
    ["paypa1.com", "PayPal", "homoglyph", true],
    ["rnicrosoft.net", "Microsoft", "homoglyph", true],
    [new URL("http://pаypаl.com").hostname, "PayPal", "punycode", true],
    ["micorsoft.com", "Microsoft", "typo", true],
    ["nteflix-billing.net", "Netflix", "typo", true],
    ["paypal.com.pages.example", "PayPal", "subdomain", true],
    ["paypal-login.onmicrosoft.com", "PayPal", "subdomain", true],
    ["netflix.zendesk.com", "Netflix", "subdomain", false],
    ["apple-id-check.net", "Apple", "extra-words", true],
    ["dhltracking.top", "DHL", "extra-words", true],
    ["sparkasse-sicherheit.de", "Sparkasse", "extra-words", true],
    ["login.paypal.top", "PayPal", "other-suffix", false],
    ["northwlnd.org", "northwind.org", "homoglyph", true],
    ["nortwind.org", "northwind.org", "typo", true],
    ["northwind.co", "northwind.org", "other-suffix", false],
    ["northwind.org.pages.example", "northwind.org", "subdomain", true],
  ]) {
    const found = lookalikeOf(host, ["northwind.org"]);
    assert.deepEqual([found?.name, found?.kind, found?.deceptive], expected, host);
  }
});

test("leaves honest hosts alone", () => {
  const hosts = `applebees.com groups.io lundi.fr morton.com interactive.org sportonline.net sparkasse-musterstadt.de
    hotmail.fr mail.northwind.org northwind.sharepoint.com northwind.zendesk.com 192.0.2.1 free-recipes.org`;
  for (const host of hosts.split(/\s+/)) assert.equal(lookalikeOf(host, ["northwind.org"]), undefined, host);
});

test("a mention is always a piece of the text, and a brand's subdomain never a look-alike", () => {
  const text = fc.array(fc.oneof(fc.string(), fc.constant("PayPal"))).map((parts) => parts.join(" "));
  const quoted = fc.property(text, (written) => brandsIn(written).every((found) => written.includes(found.written)));
  fc.assert(quoted, { seed: 1 });
  fc.assert(
    fc.property(fc.domain(), (labels) => lookalikeOf(`${labels}.paypal.com`) === undefined),
    { seed: 1 },
  );
});
