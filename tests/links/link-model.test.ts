import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "vitest";
import { loadLinkModel } from "../../src/detect/links/link-model.js";
import { installedPath } from "../../src/installation.js";
import { resolveLink } from "../../src/mail/resolve-link.js";

const folder = installedPath("models", "links");
const model = loadLinkModel(folder);
const target = (address) => resolveLink(`https://${address}`);
const score = (address, own) => model.score(target(address), own);
const against = (address, own) => model.explain(target(address), own).filter(({ weight }) => weight > 0);

test("real sign-in pages, trackers and ordinary small sites are clean", () => {
  for (const address of [
    "www.paypal.com/signin",
    "login.microsoftonline.com/common/oauth2/authorize?client_id=41",
    "reg.usps.com/secure/account/login",
    "www.dropbox.com/login",
    "www.gov.uk/sign-in",
    "u4410.ct.sendgrid.net/ls/click?upn=u001.aZ3kd-2B9Qx",
    "x9k2q7.na1.hubspotlinks.com/Ctc/5E+113/VXq8-zZ",
    "click.news.harbour-bakery.example/?qs=8c7a6b5d4e3f2a1b8c7a6b5d4e3f2a1b",
    "harbour-bakery.example/account/login",
    "mail.harbour-bakery.example/login",
    "bäckerei-müller.example/kontakt.php",
    "пекарня.рф/",
    "anna-gardens.github.io/blog/",
  ]) {
    assert.ok(score(address) < 0, `${address} scores ${score(address)}`);
  }
});

test("each kind of phishing link is flagged, with its own reason", () => {
  for (const [address, code] of [
    ["paypa1.example/", "lookalike-domain"],
    ["pаypal.example/", "lookalike-domain"],
    ["paypal.com.review-case.example/", "lookalike-domain"],
    ["198.51.100.7/", "link-ip-address"],
    ["[2001:db8::7]/pay", "link-ip-address"],
    ["www.harbour-bank.example@bakery.example/", "link-disguised"],
    ["mailbox-verify-secure-7731.pages.dev/", "link-shared-hosting"],
    ["qzkxv7-made-up.top/", "link-odd-ending"],
    ["secure-account-update.example/", "link-odd-name"],
    ["pay-secure.example/login", "link-sign-in-words"],
  ]) {
    assert.ok(score(address) > 0, `${address} scores ${score(address)}`);
    assert.ok(
      against(address).some((reason) => reason.code === code),
      `${address} lacks ${code}`,
    );
  }
});

test("the site's own domains are clean, and their look-alikes are not", () => {
  const own = ["Acme-Tools.example"];
  assert.ok(score("acrne-tools.example/") < 0);
  assert.ok(score("acrne-tools.example/", own) > Math.log(9));
  assert.deepEqual(against("acrne-tools.example/", own)[0].evidence, {
    host: "acrne-tools.example",
    brand: "acme-tools.example",
  });
  assert.ok(score("acrne-tools.example/") < 0, "one caller's domains are not remembered for the next");
  assert.ok(score("x7q-verify-login.acme-tools.example:8443/secure/login.php", own) < 0);
});

test("scheme, www, a final slash and a reserved ending change nothing", () => {
  const plain = model.score("https://harbour-bakery-7731.com/menu");
  for (const variant of [
    "http://harbour-bakery-7731.com/menu",
    "https://www.harbour-bakery-7731.com/menu/",
    "https://harbour-bakery-7731.example/menu",
    "https://harbour-bakery-7731.test/menu",
  ]) {
    assert.equal(model.score(variant), plain, variant);
  }
});

test("a platform's popularity is not lent to what strangers put on it", () => {
  assert.equal(model.reputation("www.google.com").linkPopularity, 7);
  for (const host of ["sites.google.com", "made-up-7731.weebly.com", "made-up-7731.github.io"]) {
    const { linkPopularity, sharedHosting } = model.reputation(host);
    assert.deepEqual({ linkPopularity, sharedHosting }, { linkPopularity: 0, sharedHosting: true }, host);
  }
  assert.equal(model.reputation("made-up-7731.weebly.com").popularity, 0);
  assert.equal(model.reputation("bit.ly").shortener, true);
  assert.equal(model.reputation("shop.us4.list-manage.com").tracker, true);
  assert.equal(model.reputation("GMail.com").freeMail, true);
  assert.equal(model.reputation("paypal.com").freeMail, false);
  assert.ok(model.reputation("bakery.top").suffixRisk > model.reputation("bakery.de").suffixRisk);
});

test("every reason is true of its link, and the weights add up to the score", () => {
  const addresses = fc
    .tuple(
      fc.constantFrom("", "", "guest@", "bank.com@"),
      fc.oneof(
        fc.domain(),
        fc.ipV4(),
        fc.constantFrom("bit.ly", "paypa1.com", "paypal.com", "x7.pages.dev", "login-verify.top", "wikipedia.org"),
      ),
      fc.constantFrom("", "", ":8081"),
      fc.oneof(fc.webPath(), fc.constantFrom("/", "/Secure/login.php?id=1")),
    )
    .map((parts) => target(parts.join("")))
    .filter(Boolean);
  const holds = {
    "link-ip-address": (url) => /^[\d.]+$/.test(url.hostname),
    "link-unusual-port": (url, { port }) => port !== "" && url.port === port,
    "link-shortener": (url) => model.reputation(url.hostname).shortener,
    "link-shared-hosting": (url) => model.reputation(url.hostname).sharedHosting,
    "link-sign-in-words": (url, { word }) => url.href.includes(word),
    "link-odd-ending": (url, { ending }) => url.hostname.endsWith(ending),
    "link-odd-path": (url) => url.pathname !== "/",
    "link-odd-name": (url) => /[a-z]/.test(url.hostname),
    "link-disguised": (url) => url.username !== "",
    "link-unknown-site": (url) => model.reputation(url.hostname).popularity === 0,
    "lookalike-domain": (url) => url.hostname !== "paypal.com",
    "link-well-known": (url, _, weight) => weight < 0 && model.reputation(url.hostname).linkPopularity > 0,
    "link-ordinary": (_url, _, weight) => weight < 0,
  };
  fc.assert(
    fc.property(addresses, fc.constantFrom("explain", "explainRoughly"), (address, method) => {
      const reasons = model[method](address);
      for (const { code, evidence, weight } of reasons)
        assert.ok(holds[code](new URL(address), evidence, weight), code);
      const sum = reasons.reduce((total, { weight }) => total + weight, model.baseline);
      assert.ok(Math.abs(sum - model.score(address)) < 1e-9);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("huge and odd targets get a score and reasons", () => {
  for (const address of [
    `shop.example/${"a/".repeat(50_000)}`,
    `shop.example/?${"%41".repeat(35_000)}`,
    `${"a.".repeat(50_000)}example/`,
    `${"a".repeat(100_000)}@shop.example/`,
    "[::1]:8080/",
    "intranet/",
    "shop.nosuchending/",
    "co.uk/",
    "github.io/",
    "a..b/",
  ]) {
    assert.ok(Number.isFinite(score(address)), address.slice(0, 30));
    assert.ok(model.explain(target(address)).length > 0);
  }
  for (const host of ["", ".", "ü.example", "a".repeat(100_000)]) {
    assert.ok(Number.isFinite(model.reputation(host).nameScore));
  }
});

test("a missing, cut or outdated model is refused with its cause", (t) => {
  const copy = mkdtempSync(join(tmpdir(), "link-model-"));
  t.onTestFinished(() => rmSync(copy, { recursive: true }));
  assert.throws(() => loadLinkModel(copy), { name: "UserError", message: /model\.json/ });
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, "model.json"), readFileSync(join(folder, "model.json"), "utf8").replace("tenant", "other"));
  assert.throws(() => loadLinkModel(copy), { name: "UserError", message: /another version/ });
  truncateSync(join(copy, "link-trees.bin"), 64);
  assert.throws(() => loadLinkModel(copy), { name: "UserError", message: /link-trees\.bin has the wrong size/ });
});
