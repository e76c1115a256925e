import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { siteOf } from "../../src/detect/links/site.js";

test("a host is split where ownership changes", () => {
  const parts = (host) => ["subdomain", "domain", "name", "suffix"].map((part) => siteOf(host)[part]);
  assert.deepEqual(parts("WWW.Shop.co.uk."), ["www", "shop.co.uk", "shop", "co.uk"]);
  assert.deepEqual(parts("docs.anna.github.io"), ["docs", "anna.github.io", "anna", "github.io"]);
  assert.deepEqual(parts("a.b.nosuchending"), ["a", "b.nosuchending", "b", "nosuchending"]);
  assert.deepEqual(parts("192.0.2.7"), ["", "192.0.2.7", "192.0.2.7", ""]);
  assert.equal(siteOf("intranet").domain, "intranet");
});

test("IP addresses, private suffixes and reserved names are told apart", () => {
  assert.equal(siteOf("[2001:db8::1]").isIp, true);
  assert.equal(siteOf("192.0.2.7.nip.io").isIp, false);
  assert.equal(siteOf("anna.github.io").isPrivateSuffix, true);
  assert.equal(siteOf("github.com").isPrivateSuffix, false);
  assert.equal(siteOf("mail.example.org").isReserved, true);
  assert.equal(siteOf("shop.test").isReserved, true);
  assert.equal(siteOf("myexample.org").isReserved, false);
});

test("any string has a site, whose domain ends its host", () => {
  const hosts = fc.oneof(fc.domain(), fc.string(), fc.stringMatching(/^[a.]{0,8}(com|co\.uk)?$/));
  fc.assert(
    fc.property(hosts, (host) => siteOf(host).host.endsWith(siteOf(host).domain)),
    { seed: 1, numRuns: 500 },
  );
});
