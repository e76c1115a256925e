// Which recipients make mail from Postfix's own networks outgoing. No spelling of a colleague's address may.
import assert from "node:assert/strict";
import { test } from "vitest";
import { configSchema } from "../../src/config/schema.js";
import { Direction } from "../../src/policy/direction.js";

const SITE = {
  domains: ["example.org", "bücher.example"],
  localDomains: ["mx.host.example"],
  ownNetworks: ["10.0.0.0/8"],
  trustedRelays: ["10.0.0.25"],
};
const isOutgoing = (address: string, recipients: string[], site: object = SITE) =>
  new Direction(configSchema.parse(site)).isOutgoing({ sender: "shop@example.org", client: { address }, recipients });

test("mail from an own network is outgoing if all of it goes elsewhere, also from a backup MX", () => {
  for (const client of ["10.0.0.7", "10.0.0.25"]) {
    assert.ok(isOutgoing(client, ["a@customer.example", "b@notexample.org"]));
    assert.ok(!isOutgoing(client, ["a@customer.example", "you@example.org"]));
  }
  assert.ok(!isOutgoing("203.0.113.5", ["a@customer.example"]));
  assert.ok(!isOutgoing("10.0.0.7", ["a@customer.example"], { ...SITE, domains: [] }));
});

test("what a backup MX brings for the site is incoming, however the recipient is written", () => {
  const spellings = [
    "You@EXAMPLE.org.",
    "you@sub.example.org",
    "you@BÜCHER.example",
    "you@mx.host.example",
    "you@localhost",
    "you@[10.0.0.1]",
    "postmaster",
    '"a@customer.example"@example.org',
  ];
  for (const recipient of spellings) assert.ok(!isOutgoing("10.0.0.7", [recipient]), recipient);
});
