import assert from "node:assert/strict";
import { test } from "vitest";
import { newId } from "../../src/store/ids.js";
import { everyItem } from "../../src/store/paging.js";
import { DAY_MS, HOUR_MS } from "../../src/time.js";
import { link, mail, openSite } from "../support/site.js";

test("a message is found by Message-ID, queue ID, sender, recipient and words", async (t) => {
  const site = await openSite(t);
  const { log } = site.store;
  const wanted = {
    subject: "Quarterly Figures",
    messageId: "<Ab.1@x.example>",
    queueId: "4F2A1",
    from: "cfo@x.example",
  };
  const { id } = await site.receive({
    ...wanted,
    sender: "bounce@esp.example",
    to: ["Bob+tax@example.org"],
    at: Date.now() - 20 * DAY_MS,
  });
  await site.receive({ risk: 0.1 });
  const searches = [
    "<Ab.1@x.example>",
    "ab.1@x.example",
    "4f2a1",
    "CFO@x.example",
    "bounce@esp.example",
    "bob@example.org",
    "bob+tax@example.org",
    "figures x.example",
    "cfo@x.example quarterly",
  ];
  for (const search of searches) {
    const { items } = await log.search({ search });
    assert.deepEqual(
      items.map(({ subject }) => subject),
      [wanted.subject],
      search,
    );
    assert.equal(items[0].outcomes[0].heldId, id);
  }
  assert.deepEqual((await log.search({ search: "cfo@x.example invoice" })).items, []);
  assert.equal((await log.search({ action: "deliver" })).items.length, 1);

  log.add({ ...mail(), size: 1, result: "accepted", reply: "250 2.0.0 Ok: queued as 9ZZ9" });
  assert.match((await log.search({ search: "9ZZ9" })).items[0].reply, /^250/);
});

test("a user's view holds neither other people's mail nor the other recipients of their own", async (t) => {
  const site = await openSite(t);
  await site.receive({ to: ["ann@example.org", "secret@example.org"] });
  await site.receive({ to: ["bob@example.org"], from: "ann@example.org", queueId: "B0B" });
  const search = async (text?: string) =>
    (await site.store.log.search({ mailboxes: ["ann@example.org"], search: text })).items;
  assert.equal((await search()).length, 1);
  assert.doesNotMatch(JSON.stringify(await search()), /secret/);
  for (const text of ["B0B", "bob@example.org", "secret", "secret@example.org"])
    assert.deepEqual(await search(text), [], text);
  assert.deepEqual((await site.store.log.search({ mailboxes: [] })).items, []);
});

test("paging by key gives every entry once across days and windows", async (t) => {
  const site = await openSite(t);
  for (let n = 0; n < 2300; n++) await site.receive({ risk: 0.1, at: Date.now() - n * 200_000 });
  const ids: string[] = [];
  for await (const { id } of everyItem((page) => site.store.log.search({ ...page, search: "ann@example.org" })))
    ids.push(id);
  assert.equal(new Set(ids).size, 2300);
  assert.deepEqual(ids, ids.toSorted().reverse());
});

test("the riskiest link is kept whole, and every host is kept", async (t) => {
  const site = await openSite(t);
  const tracked = Array.from({ length: 60 }, (_, n) => link(`https://h${n % 30}.example/${"x".repeat(300)}${n}`, 0.1));
  await site.receive({ links: [...tracked, link("https://bad.example/login?a=1", 0.9)] });
  const [{ links }] = (await site.store.log.search()).items;
  assert.equal(links[0], "https://bad.example/login?a=1");
  assert.equal(new Set(links.map((target) => new URL(target).host)).size, 31);
  assert.ok(links.join("").length < 2500);
});

test("counters add up across nodes, and leave out deferred mail", async (t) => {
  const site = await openSite(t);
  const other = await site.node();
  const at = Date.parse("2026-05-04T10:30Z");
  await site.receive({ at, risk: 0.29 });
  await site.receive({ at, risk: 1, to: ["ann@example.org", "bob@example.org"] });
  await other.receive({ at: at + HOUR_MS, risk: 1 });
  const deferred = mail();
  site.store.log.add({
    ...deferred,
    id: newId(at),
    size: 1,
    result: "deferred",
    outcomes: site.policy.decide(deferred),
  });
  await Promise.all([site.store.log.flush(), other.store.log.flush()]);

  const { counts } = site.store;
  const period = { since: at - DAY_MS, until: at + DAY_MS };
  assert.deepEqual(await counts.totals("verdict", period), [
    { key: "phishing", count: 2 },
    { key: "clean", count: 1 },
  ]);
  assert.deepEqual(await counts.totals("target", period, 1), [{ key: "ann@example.org", count: 2 }]);
  assert.deepEqual(
    (await counts.byHour("lure", period)).map((row) => new Date(row.at).getUTCHours()),
    [10, 11],
  );
  const histogram = await counts.riskHistogram(period);
  assert.deepEqual([histogram[29], histogram[99]], [1, 2]);
});
