// The main process, on which all mail depends, reads only a bounded part of any header.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { startDnsStub } from "../support/dns-stub.js";
import { relaying } from "../support/relaying.js";
import { sample } from "../support/samples.js";

// The gateway inherits this, and dies if it needs more. Its scanners set their own.
process.env.NODE_OPTIONS = "--max-old-space-size=200";
const dns = await startDnsStub();
afterAll(() => dns.close());
const site = relaying({ dns: { servers: [dns.address] } });

const FLOODS = {
  "millions of fields": "a:\r\n".repeat(3_000_000),
  "millions of authors": `From: a\r\n${" a@b,\r\n".repeat(1_500_000)}`,
  "millions of results": `Authentication-Results: a\r\n${" ;a=b\r\n".repeat(1_500_000)}`,
};
for (const [name, flood] of Object.entries(FLOODS)) {
  test(`a header of ${name} reaches the postmaster whole`, async () => {
    const raw = flood + sample("clean");
    assert.match(await site.gateway.send({ raw, to: ["postmaster@example.org"] }), /^250/);
    assert.ok(site.hop.deliveries[0].raw.toString().endsWith(raw));
  });
}
