import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "vitest";
import { parse, stringify } from "yaml";
import { Gateway } from "../support/gateway.js";
import { FakeNextHop } from "../support/next-hop.js";
import { sample } from "../support/samples.js";

test("held mail outlives a killed gateway, and a release into the filter is told as a loop", async (t) => {
  const hop = await FakeNextHop.start();
  t.onTestFinished(() => hop.stop());
  const gateway = await Gateway.start({ relay: { to: hop.address }, policy: { block: ["bad.example"] } });
  t.onTestFinished(() => gateway.stop());
  const raw = sample("clean");
  assert.match(await gateway.send({ from: "x@bad.example", to: ["ann@example.org"], raw }), /^250/);
  gateway.process.kill("SIGKILL");
  await gateway.exited;
  const [{ id }] = await gateway.held();
  await gateway.run();

  const right = readFileSync(gateway.configFile, "utf8");
  writeFileSync(
    gateway.configFile,
    stringify({ ...parse(right), relay: { to: hop.address, reinject: gateway.addresses.smtp } }),
  );
  const looped = await gateway.cli("quarantine", "release", id);
  assert.match(looped.stderr, /held anew; mailweir doctor/);
  assert.deepEqual([looped.code, hop.deliveries.length], [1, 0]);

  writeFileSync(gateway.configFile, right);
  const [again] = await gateway.held();
  assert.equal((await gateway.cli("quarantine", "release", again.id)).code, 0);
  assert.equal(hop.deliveries.length, 1);
  assert.match(hop.deliveries[0].raw.toString(), /^Subject: \[Phishing\] Notes.*Best wishes from all of us\r\n$/ms);
  assert.equal(hop.deliveries[0].raw.toString().match(/^X-Mailweir-Verdict/gm).length, 1);
});
