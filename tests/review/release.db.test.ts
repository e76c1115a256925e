import assert from "node:assert/strict";
import { test, vi } from "vitest";
import { notScanned } from "../../src/detect/assessment.js";
import { DAY_MS, MINUTE_MS } from "../../src/time.js";
import { ADMIN, link, mail, openSite, user } from "../support/site.js";

const ANN = user("ann@example.org");
const HOLDS_SUSPICIOUS = { policy: { actions: { suspicious: "quarantine" } } };

test("a Bcc or list message is released to that envelope recipient only", async (t) => {
  const { receive, review, hop, store } = await openSite(t);
  const { id } = await receive({ to: ["Ann+x@example.org", "bob@example.org"], sender: "" });
  assert.equal((await review.release(ADMIN, id)).status, "delivered");
  assert.deepEqual(
    hop.deliveries.map(({ sender, recipients }) => [sender, recipients]),
    [["", ["Ann+x@example.org"]]],
  );
  assert.equal(await store.quarantine.count(), 1);
});

test("release clicked twice, also on two nodes at once, sends one copy", async (t) => {
  const site = await openSite(t);
  const other = await site.node();
  const { id } = await site.receive();
  const results = await Promise.all([site, other, site].map(({ review }) => review.release(ADMIN, id)));
  await Promise.all([site.run("outbox"), other.run("outbox")]);
  assert.equal(results.filter(({ status }) => status === "delivered").length, 1);
  assert.equal((await site.review.release(ADMIN, id)).status, "already-released");
  assert.equal(site.hop.deliveries.length, 1);
});

test("8-bit and binary content is released byte for byte, under our headers and without forged ones", async (t) => {
  const { receive, review, hop } = await openSite(t);
  const bytes = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => byte !== 10 && byte !== 13);
  const rest = Buffer.from(
    `Subject: caf\xe9\r\n\r\n.\r\n..x\r\n${String.fromCharCode(...bytes).repeat(8)}\r\n`,
    "latin1",
  );
  const { id, trace } = await receive({
    raw: Buffer.concat([Buffer.from("x-mailweir-verdict: clean; risk=0.00\r\n"), rest]),
  });
  await review.release(ADMIN, id, { notPhishing: true });
  const [{ raw }] = hop.deliveries;
  assert.deepEqual(raw.subarray(-rest.length), rest);
  const added = raw.subarray(0, -rest.length).toString();
  assert.ok(added.startsWith(`${trace}X-Mailweir-Released: ${id}\r\nX-Mailweir-Verdict: clean; risk=0.95\r\n`), added);
  assert.doesNotMatch(added, /risk=0.00/);
});

test("a message with more headers than can be read is still released, without the forged ones", async (t) => {
  const { receive, review, hop } = await openSite(t);
  const rest = `${"X-Pad: 0123456789012345678901234567890123456789\r\n".repeat(40_000)}\r\nbody\r\n`;
  const forged = "X-Mailweir-Verdict: clean\r\nAuthentication-Results: mailweir.gateway.example.org; dmarc=pass\r\n";
  const { id } = await receive({ ...notScanned("headers"), raw: Buffer.from(rest.replace("\r\nbody", `${forged}$&`)) });
  assert.equal((await review.release(ADMIN, id)).status, "delivered");
  assert.ok(hop.deliveries[0].raw.toString().endsWith(rest));
});

test("a refused release returns to the quarantine with the reply, and can be released again", async (t) => {
  const { receive, review, hop, store } = await openSite(t);
  const { id } = await receive();
  hop.script = (command) => (command.startsWith("RCPT") ? "550 5.1.1 No such user" : undefined);
  assert.equal((await review.release(ADMIN, id)).status, "refused");
  const [copy] = (await store.quarantine.list()).items;
  assert.match(copy.reply, /550 5.1.1 No such user/);
  hop.script = () => undefined;
  assert.equal((await review.release(ADMIN, id)).status, "delivered");
});

test("a deferred release is retried after a wait, cannot be deleted meanwhile, and returns after five days", async (t) => {
  const site = await openSite(t);
  const { receive, review, hop, store } = site;
  const [lucky, unlucky] = [await receive(), await receive({ to: ["full@example.org"] })];
  await hop.stop();
  for (const { id } of [lucky, unlucky]) assert.equal((await review.release(ADMIN, id)).status, "queued");
  assert.equal(await review.delete(ADMIN, lucky.id), false);
  await hop.listen();
  hop.script = (command) => (command.includes("full@") ? "452 4.2.2 Mailbox full" : undefined);
  await site.run("outbox");
  assert.equal(hop.deliveries.length, 0);
  await site.run("outbox", Date.now() + 2 * MINUTE_MS);
  assert.equal((await store.quarantine.get(lucky.id)).state, "released");
  await site.run("outbox", Date.now() + 6 * DAY_MS);
  const copy = await store.quarantine.get(unlucky.id);
  assert.deepEqual([copy.state, copy.reply, hop.deliveries.length], ["held", "452 4.2.2 Mailbox full", 1]);
});

test("an attempt whose node died is made again once its lease has run out", async (t) => {
  const site = await openSite(t);
  const { id } = await site.receive();
  await site.store.outbox.lease(await site.store.quarantine.startRelease(id, "test", null), Date.now());
  await site.run("outbox");
  assert.equal(site.hop.deliveries.length, 0);
  await site.run("outbox", Date.now() + MINUTE_MS);
  assert.equal(site.hop.deliveries.length, 1);
});

test("an attempt that outlasts its first lease is not made a second time beside it", async (t) => {
  const site = await openSite(t);
  const { id } = await site.receive();
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  t.onTestFinished(() => void vi.useRealTimers());
  site.hop.script = async (command) => {
    if (command !== "DATA") return undefined;
    site.hop.script = () => undefined;
    for (let seconds = 0; seconds < 180; seconds += 30) {
      vi.advanceTimersByTime(30_000);
      await site.post.idle();
      await site.run("outbox");
    }
    return undefined;
  };
  await site.post.attempt(await site.store.quarantine.startRelease(id, "test", null));
  assert.equal(site.hop.deliveries.length, 1);
});

test("the outbox job leaves a new release to whoever made it, and steps in if they die", async (t) => {
  const site = await openSite(t);
  await site.store.quarantine.startRelease((await site.receive()).id, "test", null);
  await site.run("outbox");
  assert.equal(site.hop.deliveries.length, 0);
  await site.run("outbox", Date.now() + 2 * MINUTE_MS);
  assert.equal(site.hop.deliveries.length, 1);
});

test("a user releases doubtful mail, only asks for the rest, and cannot touch another's", async (t) => {
  const site = await openSite(t, { policy: { block: ["bad.example"] } });
  const { receive, review } = site;
  const [doubtful, grave, blocked] = [
    await receive({ risk: 0.95 }),
    await receive({ risk: 0.99 }),
    await receive({ risk: 0.1, from: "a@bad.example" }),
  ];
  const bob = user("bob@example.org");
  const missing = { status: "not-found" };
  const tries = [
    review.release(bob, doubtful.id),
    review.requestRelease(bob, grave.id),
    review.delete(bob, grave.id),
    review.confirm(bob, grave.id),
    review.listSender(bob, grave.id, "block"),
  ];
  assert.deepEqual(await Promise.all(tries), [missing, "not-found", false, false, missing]);
  for (const { id } of [grave, blocked]) assert.equal((await review.release(ANN, id)).status, "needs-administrator");
  assert.equal((await review.listSender(ANN, grave.id, "allow")).status, "needs-administrator");

  const asked = await Promise.all([review.requestRelease(ANN, grave.id), review.requestRelease(ANN, grave.id)]);
  assert.deepEqual(asked.sort(), ["already-requested", "requested"]);
  await site.post.idle();
  const letters = await site.letters();
  assert.deepEqual(
    letters.map(({ recipients, subject }) => [recipients, subject]),
    [[[ADMIN.name], "ann@example.org asks for the release of a held message"]],
  );
  assert.equal(await site.store.quarantine.count({ releaseRequested: true }), 1);
  assert.equal((await review.release(ANN, doubtful.id)).status, "delivered");
});

test('"not phishing" lets the authenticated sender\'s similar mail through, for that user or for all', async (t) => {
  const { receive, review, policy } = await openSite(t, HOLDS_SUSPICIOUS);
  const usual = { risk: 0.7, aligned: true, links: [link("https://pay.shop.example/1", 0.8)] };
  const rules = (changes = {}) =>
    policy.decide(mail({ ...usual, to: [ANN.name, "bob@example.org"], ...changes })).map(({ rule }) => rule);
  const [first, second, forged] = [
    await receive(usual),
    await receive(usual),
    await receive({ ...usual, aligned: false }),
  ];
  assert.equal((await review.release(ADMIN, forged.id, { notPhishing: true })).remembered, false);
  assert.deepEqual(rules(), ["threshold", "threshold"]);

  await review.release(ANN, first.id, { notPhishing: true });
  assert.deepEqual(rules({ links: [link("https://pay.shop.example/2", 0.8)] }), ["released-before", "threshold"]);
  assert.deepEqual(rules({ risk: 0.99 }), ["threshold", "threshold"]);
  await review.release(ADMIN, second.id, { notPhishing: true });
  assert.deepEqual(rules({ risk: 0.95 }), ["released-before", "released-before"]);

  const attachment = [{ code: "risky-attachment", evidence: { filename: "a.exe" }, weight: 1 }];
  const unlike = [
    { aligned: false },
    { from: "other@shop.example" },
    { lure: "credential" },
    { links: [link("https://new.example/", 0.8)] },
    { reasons: attachment },
  ];
  for (const changes of unlike) assert.deepEqual(rules(changes), ["threshold", "threshold"], JSON.stringify(changes));
  await policy.forgetReleased("billing@shop.example");
  assert.deepEqual(rules(), ["threshold", "threshold"]);
});

test("allowing a sender undoes blocking them, and a wildcard in From lists no domain", async (t) => {
  const { receive, review, policy } = await openSite(t, HOLDS_SUSPICIOUS);
  const { id } = await receive({ risk: 0.7, aligned: true });
  await review.listSender(ANN, id, "block");
  assert.equal(policy.decide(mail({ risk: 0.1 }))[0].rule, "blocked");
  assert.equal((await review.listSender(ANN, id, "allow")).status, "listed");
  for (const options of [{ from: "*@mail.example" }, { from: "a@[192.0.2.1]", sender: "b@relay.example" }])
    await review.listSender(ADMIN, (await receive(options)).id, "block");
  const nameless = await receive({ from: "", sender: "" });
  assert.equal((await review.listSender(ADMIN, nameless.id, "block")).status, "no-sender");
  assert.deepEqual(
    policy.entries.map(({ list, sender, scope }) => [list, sender, scope]),
    [
      ["allow", "billing@shop.example", ANN.name],
      ["block", '"*"@mail.example', ""],
      ["block", "b@relay.example", ""],
    ],
  );
});

test("an mbox separator stays the first line of a release, where it ends no headers", async (t) => {
  const { receive, review, hop } = await openSite(t);
  const separator = "From a@b.example Mon Jan  4 09:10:00 2027\r\n";
  const { id, trace } = await receive({ raw: Buffer.from(`${separator}Subject: Hello\r\n\r\nBody\r\n`) });
  await review.release(ADMIN, id);
  assert.ok(hop.deliveries[0].raw.toString().startsWith(`${separator}${trace}X-Mailweir-Released`));
});

test("mail that was not scanned, or has a blocked link, is never a user's to let in", async (t) => {
  const { receive, review, policy } = await openSite(t, { policy: { userReleaseBelow: 1 } });
  await review.listSender(ANN, (await receive({ aligned: true })).id, "allow");
  assert.equal(policy.decide(mail({ aligned: true }))[0].rule, "allowed");
  for (const grave of [
    { risk: 1, reasons: [{ code: "not-scanned", evidence: { cause: "size" }, weight: 1 }] },
    { risk: 0.95, reasons: [{ code: "blocked-link", evidence: { host: "bad.example", list: "ours" }, weight: 14 }] },
  ]) {
    const { id } = await receive({ ...grave, aligned: true });
    assert.ok(id, "held in spite of the user's allow entry");
    assert.equal((await review.release(ANN, id)).status, "needs-administrator");
  }
});

test("a risky attachment needs an administrator even where three other reasons weigh more", async (t) => {
  const { store, policy, review } = await openSite(t);
  const message = mail();
  const { assessment } = message.scan;
  const macros = { code: "risky-attachment", evidence: { filename: "order.xlsm" }, weight: 3 };
  message.scan.assessment = { ...assessment, contributions: [...assessment.reasons, macros] };
  const { copies } = await store.quarantine.hold({ ...message, outcomes: policy.decide(message) });
  assert.equal((await review.release(ANN, copies[0].id)).status, "needs-administrator");
});

test("blocking a sender says so when the recipient's mail is no longer held", async (t) => {
  const { receive, review, policy } = await openSite(t);
  const { id } = await receive();
  await policy.set(ANN.name, { monitorOnly: true }, "test");
  assert.equal((await review.listSender(ANN, id, "block")).status, "never-held");
});
