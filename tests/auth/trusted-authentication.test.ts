import assert from "node:assert/strict";
import { createRequire } from "node:module";
import fc from "fast-check";
import { test } from "vitest";
import { createAuthenticator } from "../../src/auth/authenticator.js";
import { parseResults } from "../../src/auth/results-header.js";
import { trustedAuthentication } from "../../src/auth/trusted-authentication.js";
import { dnsSection } from "../../src/config/sections/dns.js";

const read = (...values: string[]) => {
  const headers = values.map((value) => `Authentication-Results: ${value}\r\n`).join("");
  return trustedAuthentication(Buffer.from(`${headers}From: a@shop.example\r\n\r\n`), "MX.example.org");
};

test("reads the named author's results, and nobody else's", () => {
  assert.equal(read("evil.example; dmarc=pass (mx.example.org)"), undefined);
  assert.deepEqual(
    read(
      "evil.example; dmarc=pass",
      'mx.example.org 1;\r\n dkim=fail; DKIM = Pass (ok; spf=pass) header.i="@mail.shop.example"; spf=softfail',
    ),
    { spf: "fail", dkim: "pass", dmarc: "unknown", arc: "unknown", alignedDomain: "shop.example" },
  );
});

test("a site's several headers are joined, and the topmost of each method counts", () => {
  const found = read(
    "mx.example.org; dmarc=fail",
    "mx.example.org; spf=temperror",
    "mx.example.org; dmarc=pass; spf=pass",
  );
  assert.deepEqual(found, { spf: "unknown", dkim: "unknown", dmarc: "fail", arc: "unknown" });
});

test("a pass vouches only for the domain that the reader sees", () => {
  const elsewhere = read(
    "mx.example.org; dmarc=pass header.from=evil.example; spf=pass smtp.mailfrom=shop.example=x@evil.example",
  );
  assert.deepEqual([elsewhere.dmarc, elsewhere.alignedDomain], ["none", undefined]);
  assert.equal(read("mx.example.org; spf=pass smtp.mailfrom=SRS0=a=b@shop.example").alignedDomain, "shop.example");
});

test("nothing in a comment or a quoted string becomes a result", () => {
  const text = fc.array(fc.constantFrom(";", " dmarc=pass", "(", ")", '"', "\\", "=")).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, (inner) => {
      const escaped = inner.replace(/[()"\\]/g, "\\$&");
      const { results } = parseResults(`mx; spf=fail (${escaped}) reason="${escaped}"; dkim=none`);
      assert.deepEqual(
        results.map(({ method, result }) => `${method}=${result}`),
        ["spf=fail", "dkim=none"],
      );
    }),
    { seed: 6 },
  );
});

test("mailauth is not loaded for this, nor while DNS is off", async () => {
  assert.equal(await createAuthenticator(dnsSection.dns.parse({ enabled: false }), "us.example"), undefined);
  assert.deepEqual(
    Object.keys(createRequire(import.meta.url).cache).filter((file) => file.includes("mailauth")),
    [],
  );
});
