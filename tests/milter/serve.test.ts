import assert from "node:assert/strict";
import { test } from "vitest";
import { ANY_PORT, Gateway } from "../support/gateway.js";
import { MilterClient } from "../support/milter-client.js";
import { FakeNextHop } from "../support/next-hop.js";
import { sample } from "../support/samples.js";

test("in `mailweir serve`, the milter and the proxy give the same outcomes", async (t) => {
  const nextHop = await FakeNextHop.start();
  t.onTestFinished(() => nextHop.stop());
  const gateway = await Gateway.start({
    milter: { listen: ANY_PORT },
    relay: { to: nextHop.address },
    policy: { users: { "warned@example.org": { actions: { phishing: "rewrite" } } } },
  });
  t.onTestFinished(() => gateway.stop());
  const milter = await MilterClient.connect(gateway.addresses.milter);

  for (const name of ["clean", "phishing"] as const) {
    const mail = { raw: sample(name), to: ["warned@example.org"] };
    assert.match(await gateway.send(mail), /^250 /);
    const proxied = nextHop.deliveries
      .pop()
      .raw.toString()
      .replace(/^Received: .*\r\n(?:\t.*\r\n)*/m, "");
    assert.ok(proxied.startsWith(`X-Mailweir-Verdict: ${name};`));
    const id = /^X-Mailweir-ID: \w{20}/m;
    assert.equal((await milter.send(mail)).raw.toString().replace(id, ""), proxied.replace(id, ""));
  }

  assert.match(await gateway.send({ raw: sample("phishing"), to: ["one@example.org"] }), /^250 /);
  assert.equal((await milter.send({ raw: sample("phishing"), to: ["two@example.org"] })).answer, "discard");
  assert.deepEqual((await gateway.held()).map(({ recipient }) => recipient).sort(), [
    "one@example.org",
    "two@example.org",
  ]);
});
