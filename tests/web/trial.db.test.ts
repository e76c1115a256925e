import assert from "node:assert/strict";
import { test } from "vitest";
import { decisions } from "../../src/review/decisions.js";
import { newId } from "../../src/store/ids.js";
import { DAY_MS } from "../../src/time.js";
import { link, mail } from "../support/site.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const TRIAL = { monitorOnly: true, thresholds: { suspicious: 0.5, phishing: 0.9 } };
const newest = async ({ store }) => (await store.log.search({ limit: 1 })).items[0].id;
const subjectsOn = ({ text }) => text.match(/Subject \w/g) ?? [];

test("a trial keeps what would have been held or tagged, for staff alone, and its marks are exported", async (t) => {
  const site = await openWeb(t, { policy: { ...TRIAL, exempt: ["cy@example.org"] } });
  const ids: Record<string, string> = {};
  const raws: Record<string, Buffer> = {};
  const kinds = {
    a: { risk: 0.99 },
    b: { risk: 0.6 },
    c: { risk: 0.95 },
    d: { risk: 0.1 },
    e: { to: ["cy@example.org"] },
  };
  for (const [name, options] of Object.entries(kinds)) {
    raws[name] = (await site.receive({ subject: `Subject ${name}`, ...options })).raw;
    ids[name] = await newest(site);
  }
  const admin = await site.admin();
  const first = await admin.get("/trial");
  assert.match(first.text, /Would have been held2Would have been given a banner1Marked as right0/);
  assert.deepEqual(subjectsOn(first), ["Subject c", "Subject b", "Subject a"]);
  assert.deepEqual(subjectsOn(await admin.get("/trial?spared=rewrite&mark=any")), ["Subject b"]);
  assert.match((await admin.get(`/log/${ids.a}`)).text, /Delivered, and would have been held/);
  assert.match((await admin.get(`/log/${ids.a}/preview`)).text, /Pay\./);
  assert.equal((await admin.get(`/log/${ids.d}/preview`)).status, 404);

  await admin.submit(`/log/${ids.a}`, { action: "phishing" });
  await admin.submit(`/log/${ids.d}`, { action: "phishing" });
  const marked = await admin.submit(`/log/${ids.b}`, { action: "legitimate", page: "/trial" });
  assert.match(marked.text, /Similar mail may be held again.*Marked as right1Marked as wrong1/s);
  assert.deepEqual(subjectsOn(marked), ["Subject c"]);
  assert.deepEqual(subjectsOn(await admin.get("/trial?mark=phishing")), ["Subject a"]);
  const exported = [];
  for await (const { label, raw } of decisions(site.store)) exported.push([label, raw]);
  assert.deepEqual(exported, [
    ["phishing", raws.a],
    ["legitimate", raws.b],
  ]);

  assert.deepEqual(subjectsOn(await (await site.user("ann@example.org")).get("/quarantine?state=any")), []);
  const [invitation] = /http\S+token=\w+/.exec(
    (await admin.submit("/access/links", { person: "Li", role: "read-only" })).body,
  ) ?? [""];
  const reader = await new WebClient(site.web.url).signIn(invitation);
  assert.doesNotMatch((await reader.get(`/log/${ids.c}`)).body, /<iframe|name="action"/);
  await site.run("reports", Date.now() + 2 * DAY_MS);
  assert.deepEqual(site.hop.deliveries, []);
  await site.run("retention", Date.now() + 40 * DAY_MS);
  assert.equal(await site.store.trial.raw(ids.a), undefined);
});

test("wrong lets a verified sender's similar mail through, never a forgery, and can be undone", async (t) => {
  const site = await openWeb(t, { policy: TRIAL });
  const admin = await site.admin();
  const actionOn = async (options) => (await site.receive(options)).outcomes[0].action;
  await site.receive({ aligned: true });
  const path = `/log/${await newest(site)}`;
  await admin.submit(path, { action: "legitimate" });
  assert.match((await admin.submit("/trial/enforce")).text, /Monitor-only mode is off/);
  assert.equal(await actionOn({ aligned: true }), "deliver");
  assert.equal(await actionOn({ aligned: false }), "quarantine");
  assert.equal(await actionOn({ aligned: true, links: [link("https://new.example/", 0.9)] }), "quarantine");
  await admin.submit(path, { action: "unmark" });
  assert.equal(await actionOn({ aligned: true }), "quarantine");
});

test("the pages say where the trial is on, and each place has its switch", async (t) => {
  const domains = { "a.example": { monitorOnly: false }, "b.example": { monitorOnly: true } };
  const site = await openWeb(t, { domains: ["example.org", "a.example", "b.example"], policy: { ...TRIAL, domains } });
  const admin = await site.admin();
  const { text } = await admin.get("/overview");
  assert.deepEqual([/except for a\.example/.test(text), /nothing is held/.test(text)], [true, false]);
  assert.match((await admin.submit("/trial/enforce")).text, /is on for b\.example.*Start enforcing for b\.example/s);
  await admin.submit("/trial/enforce", { scope: "b.example" });
  assert.equal((await site.receive({ to: ["ann@b.example"] })).outcomes[0].action, "quarantine");
});

test("deferred mail is not kept, and a store that falls behind gets entries without their bytes", async (t) => {
  const { store, policy } = await openWeb(t, { policy: TRIAL });
  const message = mail({ raw: Buffer.alloc(17 * 2 ** 20) });
  const ids = (["deferred", "accepted", "accepted", "accepted"] as const).map((result) => {
    const id = newId();
    store.log.add({ ...message, id, size: 1, result, outcomes: policy.decide(message) });
    return id;
  });
  await store.log.flush();
  assert.equal(await store.trial.count("quarantine", 0), 3);
  const kept = await Promise.all(ids.map(async (id) => (await store.trial.raw(id)) !== undefined));
  assert.deepEqual(kept, [false, true, true, false]);
});
