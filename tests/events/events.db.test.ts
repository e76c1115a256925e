// The stream of events: what each says, that a cursor misses none, and that the webhook gets each until it takes it.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "vitest";
import { configOf } from "../../src/config/load-config.js";
import { ecsEvent } from "../../src/events/ecs.js";
import { signature, webhookStatus } from "../../src/events/webhook.js";
import { checkWebhook } from "../../src/setup/checks/webhook.js";
import { Audit } from "../../src/store/access/audit.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/time.js";
import { startHttpStub } from "../support/http-stub.js";
import { link, mail, openSite } from "../support/site.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const SECRET = Buffer.alloc(32, 7).toString("base64");

test("verdicts, clicks and releases say what the message was and who acted", async (t) => {
  const site = await openWeb(t, { events: {} });
  const token = await site.passes.issue(
    "token",
    { holder: "siem", role: "scoped", scopes: ["events"], origin: "" },
    DAY_MS,
  );
  const siem = new WebClient(site.web.url, { authorization: `Bearer ${token}` });
  const { id } = await site.receive({
    risk: 0.7,
    subject: "Pay\nnow",
    links: [link("https://pay.odd.example/a", 0.9)],
  });
  const [{ id: logId }] = (await site.store.log.search()).items;
  await site.store.db.updateTable("held_copies").set({ log_id: logId }).execute();
  await (await site.user("ann@example.org")).submit("/quarantine", { action: "release", id });
  const click = { target: "https://pay.odd.example/a", logId, risk: 0.9, step: "continued" } as const;
  await site.store.clicks.record({ ...click, recipient: "ann@example.org", client: "unknown" });
  const outgoing = mail({ from: "ann@example.org" });
  const attachments = [{ name: "a.pdf", type: "application/pdf", size: 3, sha256: "ab".repeat(32) }];
  for (const result of ["deferred", "accepted"] as const)
    site.store.log.add({ ...outgoing, scan: { ...outgoing.scan, attachments }, size: 1, result, outgoing: true });

  const { items, next, more } = (await siem.get("/api/v1/events")).json;
  for (const item of items) assert.deepEqual(ecsEvent.parse(item), item);
  assert.deepEqual(
    items.map(({ event }) => event.action),
    ["verdict", "sign-in", "release", "click", "verdict"],
  );
  const [verdict, , release, clicked, sent] = items;
  assert.deepEqual([verdict.event.kind, verdict.event.risk_score, verdict.source.ip], ["alert", 70, "192.0.2.1"]);
  assert.deepEqual([verdict.mailweir.action, verdict.mailweir.outcomes[0].held_id], ["quarantine", id]);
  for (const { email, mailweir } of [verdict, release, clicked]) {
    assert.deepEqual(
      [email.local_id, email.from.address, email.subject],
      [logId, ["billing@shop.example"], "Pay\nnow"],
    );
    assert.deepEqual(mailweir.links, [click.target]);
  }
  assert.deepEqual(
    [release.user.email, release.mailweir.status, release.mailweir.held_id],
    ["ann@example.org", "delivered", id],
  );
  assert.deepEqual(
    [clicked.user.email, clicked.url.domain, clicked.source],
    ["ann@example.org", "pay.odd.example", undefined],
  );
  assert.deepEqual([sent.email.direction, sent.email.attachments[0].file.hash.sha256], ["outbound", "ab".repeat(32)]);

  assert.deepEqual([more, (await siem.get(`/api/v1/events?cursor=${next}`)).json], [false, { items: [], next, more }]);
  assert.equal((await siem.get("/api/v1/events?since=2999-01-01T00:00:00Z")).json.items.length, 0);
  assert.equal((await siem.get("/api/v1/events?since=2020-01-31")).json.items.length, 5);
  assert.match((await siem.get("/api/v1/events?since=2020-01-31T08:00:00+01:00")).json.error, /\+ is %2B/);
  assert.equal((await siem.get("/api/v1/events?cursor=1e99")).status, 400);
  assert.equal((await siem.get("/api/v1/quarantine")).status, 403);
  await site.run("retention", Date.now() + 31 * DAY_MS);
  assert.deepEqual(await site.store.events.after(0, 10), []);
});

test("the events of a report describe a message that is not in the log", async (t) => {
  const program = await (await openWeb(t, { events: {} })).program();
  const body = "From: a@odd.example\r\nSubject: Pay\r\n\r\nhttps://pay.odd.example/a\r\n";
  const { id } = (await program.request("/api/v1/reports?reporter=ann", { method: "POST", body })).json;
  await program.request(`/api/v1/campaigns/${id}/stop`, { method: "POST" });
  const { items } = (await program.get("/api/v1/events")).json;
  for (const action of ["report", "close-report", "stop-campaign"]) {
    const { event, email, mailweir } = ecsEvent.parse(items.find(({ event }) => event.action === action));
    assert.deepEqual(
      [event.category, email?.from?.address, email?.subject, mailweir.links],
      [["email"], ["a@odd.example"], "Pay", ["https://pay.odd.example/a"]],
    );
  }
});

test("a poller gets each event once, although nodes write at once and late", async (t) => {
  const site = await openWeb(t, { events: {} });
  const [other, siem] = [await site.node(), await site.program()];
  const seen: string[] = [];
  let cursor = "";
  async function poll() {
    const { items, next, more } = (await siem.get(`/api/v1/events?limit=7&cursor=${cursor}`)).json;
    seen.push(...items.map(({ event }) => event.id));
    cursor = next;
    return more;
  }
  for (let round = 1; round <= 8; round++) {
    const writes = [site, other].flatMap((node) => [
      node.receive({ risk: 0.1, at: Date.now() - round * HOUR_MS }).then(() => node.store.log.flush()),
      new Audit(node.store).record({ holder: "a", client: "" }, "retry-job"),
    ]);
    await Promise.all([...writes, poll()]);
  }
  while (await poll());
  assert.deepEqual([seen.length, new Set(seen).size], [32, 32]);
});

test("without the section, no event is written and the API says why", async (t) => {
  const site = await openWeb(t);
  await site.receive();
  await site.admin();
  await site.run("events");
  assert.deepEqual(await site.store.events.after(0, 10), []);
  assert.match((await (await site.program()).get("/api/v1/events")).json.error, /add "events: \{\}"/);
});

test("the webhook gets a refused batch again, later and from one node, and then the rest in order", async (t) => {
  const receiver = await startHttpStub(t);
  const site = await openSite(t, { events: { webhook: { url: receiver.url, secret: SECRET, token: "abc" } } });
  const other = await site.node();
  const { requests } = receiver;
  await site.receive({ risk: 0.1, subject: "0" });
  receiver.answer = (response) => response.writeHead(302, { location: "/sign-in" }).end();
  await site.run("events");
  const subjects = Array.from({ length: 250 }, (_, index) => String(index + 1));
  for (const subject of subjects) await site.receive({ risk: 0.1, subject });
  await site.run("events", Date.now() - MINUTE_MS);
  assert.equal(requests.length, 1);
  assert.match(JSON.stringify(await checkWebhook(site)), /FAIL.*answered 302/);

  receiver.answer = (response) => response.destroy();
  await site.run("events", Date.now() + HOUR_MS);
  assert.match((await site.letters())[0].text ?? "", /webhook takes no events/);

  receiver.answer = (response) => response.writeHead(204).end();
  await Promise.all([site, other].map((node) => node.run("events", Date.now() + 2 * HOUR_MS)));
  assert.equal(new Set(requests.slice(0, 3).map(({ headers, body }) => headers["webhook-id"] + body)).size, 1);
  const taken = requests.slice(2).flatMap(({ body }) => JSON.parse(body).map(({ email }) => email.subject));
  assert.deepEqual(taken, ["0", ...subjects]);
  for (const { headers, body } of requests) {
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const expected = createHmac("sha256", Buffer.from(SECRET, "base64")).update(signed).digest("base64");
    assert.deepEqual([headers["webhook-signature"], headers.authorization], [`v1,${expected}`, "Bearer abc"]);
  }
  assert.deepEqual(await webhookStatus(site.store), { lagMs: 0, cause: "" });
});

test("a secret may have its prefix, and events go nowhere in the clear", () => {
  assert.equal(signature(`whsec_${SECRET}`, "a", 1, "[]"), signature(SECRET, "a", 1, "[]"));
  const read = (webhook: object) => () => configOf({ events: { webhook } }, undefined, {});
  assert.throws(read({ url: "http://siem.example/", secret: SECRET }), /write an https/);
  assert.throws(read({ url: "https://siem.example/", secret: "hunter2" }), /secret is not valid; write what "openssl/);
});
