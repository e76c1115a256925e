import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { clientIn, receivedLine, signedInUser } from "../../src/gateway/received.js";

test("the client is read from the lines of Postfix and Exim, whatever address it greets with", () => {
  const address = "203.0.113.5";
  for (const [line, client] of [
    ["from a.example (mx.a.example [203.0.113.5]) by b", { address, helo: "a.example", name: "mx.a.example" }],
    ["from [10.0.0.1] (unknown [203.0.113.5]) by b", { address, helo: "[10.0.0.1]" }],
    ["from a (unknown [IPv6:2001:db8::5]) by b", { address: "2001:db8::5", helo: "a" }],
    ["from [203.0.113.5] (helo=[10.0.0.1]) by b", { address, helo: "[10.0.0.1]" }],
    ["from mx.a.example ([203.0.113.5]:4711 helo=a) by b", { address, helo: "a" }],
    ["by b (Postfix, from userid 0) id 1", undefined],
  ] as const) {
    assert.deepEqual(clientIn(line), client);
  }
});

test("nothing that a client chooses changes what our line says", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a ()[]<>;@\r\n\té1.") });
  const property = fc.property(text, text, text, (helo, name, recipient) => {
    const client = { address: "203.0.113.5", helo, name };
    const line = receivedLine({ client, by: "us.example", protocol: "ESMTP", recipients: [recipient] });
    assert.match(line, /^Received: [ -~]+(\r\n\t[ -~]+)+\r\n$/);
    assert.match(line, /^Received: from [^\s()]+ \([^\s()]+ \[203\.0\.113\.5\]\)\r\n\tby us\.example /);
  });
  fc.assert(property, { seed: 1 });
});

test("only Postfix's own words say that a client signed in", () => {
  const end = "id 4F1\r\n\tfor <you@example.org>; Mon,  4 Jan 2027 09:10:00 +0000 (UTC)";
  const user = (middle: string) =>
    signedInUser(Buffer.from(`Received: from a (a [203.0.113.5])\r\n\t${middle} ${end}\r\n\r\n`));
  assert.equal(user("(Authenticated sender: ann)\r\n\tby mx (Postfix) with ESMTPSA"), "ann");
  assert.equal(user("by mx (Postfix) with ESMTPS"), undefined);
  assert.equal(user('(Client CN " by mx (Postfix) with ESMTPSA id 1; 1")\r\n\tby mx (Postfix) with ESMTPS'), undefined);
});
