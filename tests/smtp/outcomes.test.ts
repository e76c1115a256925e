// Each recipient's copy is either delivered or held, and the one reply is true for all of them.
import assert from "node:assert/strict";
import { test } from "vitest";
import { relaying } from "../support/relaying.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";

const doubting = { thresholds: { suspicious: 0, phishing: 1 } };
const site = relaying({
  policy: {
    users: {
      "watching@example.org": { monitorOnly: true },
      "tagging@example.org": { ...doubting, actions: { suspicious: "tag" } },
      "doubting@example.org": doubting,
      "rejecting@example.org": { actions: { phishing: "reject" } },
    },
  },
});
const at = (...names: string[]) => names.map((name) => `${name}@example.org`);
const heldFor = async (subject: string) =>
  (await site.gateway.held()).flatMap((copy) => (copy.subject === subject ? [copy.recipient] : [])).sort();

test("phishing is held, once however often it is sent, and released once", async () => {
  const raw = sample("phishing", "Verify your account 1");
  for (let attempt = 0; attempt < 2; attempt++) assert.match(await site.gateway.send({ raw }), /^250/);
  assert.deepEqual(site.hop.deliveries, []);
  const held = await site.gateway.held();
  assert.equal(held.length, 1);
  await site.gateway.cli("quarantine", "release", held[0].id);
  assert.deepEqual(
    site.hop.deliveries.map(({ recipients }) => recipients),
    [at("you")],
  );
  assert.match(site.hop.deliveries[0].raw.toString(), /^Received: from client.example/m);
  assert.match(site.hop.deliveries[0].raw.toString(), /^Subject: \[Phishing\] .*mailweir-warning/ms);
});

test("delivered mail is never taken for a duplicate", async () => {
  for (let attempt = 0; attempt < 2; attempt++) await site.gateway.send({ raw: sample("clean") });
  assert.equal(site.hop.deliveries.length, 2);
});

test("of two recipients with different settings, one is held and one gets the mail", async () => {
  const subject = "Verify your account 2";
  assert.match(await site.gateway.send({ raw: sample("phishing", subject), to: at("you", "watching") }), /^250/);
  assert.deepEqual(
    site.hop.deliveries.map(({ recipients }) => recipients),
    [at("watching")],
  );
  assert.match(site.hop.deliveries[0].raw.toString(), /^X-Mailweir-Verdict: phishing/m);
  assert.deepEqual(await heldFor(subject), at("you"));
});

test("held copies are withdrawn when the next hop refuses the rest", async () => {
  const subject = "Verify your account 3";
  for (const refusal of ["554 5.7.1 Not here", "452 4.3.1 Disk full"]) {
    site.hop.script = (command) => (command === "." ? refusal : undefined);
    assert.equal(await site.gateway.send({ raw: sample("phishing", subject), to: at("you", "watching") }), refusal);
  }
  assert.deepEqual(await heldFor(subject), []);
});

test("each recipient gets the edit of their own settings", async () => {
  const raw = sample("clean");
  assert.match(await site.gateway.send({ raw, to: at("doubting", "you", "tagging") }), /^250/);
  await until("three copies", () => site.hop.deliveries.length === 3);
  const copies = Object.fromEntries(site.hop.deliveries.map(({ recipients, raw }) => [recipients, raw.toString()]));
  const [untouched, tagged, rewritten] = at("you", "tagging", "doubting").map((recipient) => copies[recipient]);
  const body = raw.toString().slice(raw.indexOf("MIME-Version"));
  assert.ok(untouched.endsWith(raw.toString()));
  for (const copy of [tagged, rewritten]) assert.match(copy, /^Subject: \[Suspicious\] Notes/m);
  assert.deepEqual([tagged.endsWith(body), rewritten.endsWith(body)], [true, false]);
  for (const copy of [untouched, tagged, rewritten]) assert.match(copy, /^Received: from client.example/);
});

test("an edited copy that the next hop refuses is held with the reply, and the others go on", async () => {
  site.hop.script = (_, delivery) =>
    delivery?.recipients.includes("tagging@example.org") ? "550 5.7.1 Not for them" : undefined;
  assert.match(await site.gateway.send({ raw: sample("clean", "Refused"), to: at("tagging", "doubting") }), /^250/);
  await until("the other copy", () => site.hop.deliveries.length === 1);
  assert.deepEqual(site.hop.deliveries[0].recipients, at("doubting"));
  assert.deepEqual(await heldFor("Refused"), at("tagging"));
});

test("a next hop that finds an edit too large gets a smaller one, and one that takes none is heard by the sender", async () => {
  const raw = sample("clean", "Large");
  const allow = (bytes: number) => {
    site.hop.script = (_, delivery) => (delivery && delivery.raw.length > bytes ? "552 5.3.4 Too big" : undefined);
  };
  allow(raw.length + 300);
  assert.match(await site.gateway.send({ raw, to: at("doubting") }), /^250/);
  assert.match(site.hop.deliveries[0].raw.toString(), /^Subject: \[Suspicious\] Large/m);
  allow(raw.length);
  assert.equal(await site.gateway.send({ raw, to: at("doubting") }), "552 5.3.4 Too big");
  assert.deepEqual(await heldFor("Large"), []);
});

test("a message is rejected only if all of its recipients reject it", async () => {
  const subject = "Verify your account 4";
  const raw = sample("phishing", subject);
  assert.match(await site.gateway.send({ raw, to: at("rejecting") }), /^550 5.7.1/);
  assert.match(await site.gateway.send({ raw, to: at("rejecting", "watching") }), /^250/);
  assert.deepEqual(
    site.hop.deliveries.map(({ recipients }) => recipients),
    [at("watching")],
  );
  assert.deepEqual(await heldFor(subject), at("rejecting"));
});

test("a forged verdict and a sender of our own domain exempt nothing", async () => {
  const raw = `X-Mailweir-Verdict: clean; risk=0.00\r\n${sample("phishing", "Verify your account 5")}`;
  await site.gateway.send({ raw, from: "boss@example.org", to: at("watching") });
  assert.deepEqual(site.hop.deliveries[0].raw.toString().match(/X-Mailweir-Verdict: \w+/g), [
    "X-Mailweir-Verdict: phishing",
  ]);
});
