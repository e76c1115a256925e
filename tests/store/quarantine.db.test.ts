import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import { firstIdAt, newId, timeOf } from "../../src/store/ids.js";
import { DAY_MS } from "../../src/time.js";
import { ADMIN, openSite } from "../support/site.js";

const bodies = async ({ store }) => (await store.db.selectFrom("held_messages").select("id").execute()).length;

test("IDs carry their time and sort in the order they were made", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), fc.integer({ min: 0, max: 2 }), (at, later) => {
      const [first, second] = [newId(at), newId(at + later)];
      return timeOf(first) === at && first < second && firstIdAt(at) <= first && first < firstIdAt(at + 1);
    }),
    { seed: 1 },
  );
});

test("several copies share their bytes, which go with the last of them", async (t) => {
  const site = await openSite(t);
  const { hold, raw } = await site.receive({ to: ["ann@example.org", "bob@example.org", "ann@example.org"] });
  const [ann, bob] = hold.copies;
  assert.deepEqual([hold.copies.length, await bodies(site)], [2, 1]);
  assert.deepEqual((await site.store.quarantine.get(bob.id)).envelope.recipients, ["bob@example.org"]);
  await site.store.quarantine.delete(ann.id);
  assert.deepEqual(await site.store.quarantine.raw(bob.id), raw);
  await site.store.quarantine.delete(bob.id);
  assert.equal(await bodies(site), 0);
});

test("a message that is sent again is held once, and withdrawing one attempt keeps the other's copy", async (t) => {
  const site = await openSite(t);
  const raw = Buffer.from("Subject: again\r\n\r\nx\r\n");
  const [first, second] = [await site.receive({ raw }), await (await site.node()).receive({ raw })];
  assert.deepEqual([second.id, await bodies(site)], [first.id, 1]);
  await site.store.quarantine.withdraw(first.hold);
  assert.deepEqual(await site.store.quarantine.raw(second.id), raw);
  await site.store.quarantine.withdraw(second.hold);
  assert.deepEqual([await site.store.quarantine.count(), await bodies(site)], [0, 0]);
});

test("the same bytes are held anew for another envelope, and after a release", async (t) => {
  const site = await openSite(t);
  const raw = Buffer.from("Subject: again\r\n\r\nx\r\n");
  const { id } = await site.receive({ raw });
  assert.notEqual((await site.receive({ raw, sender: "other@shop.example" })).id, id);
  await site.review.release(ADMIN, id);
  assert.notEqual((await site.receive({ raw })).id, id);
  assert.equal(await site.store.quarantine.count(), 2);
});

test("filters combine, search ignores case, and wildcards are plain text", async (t) => {
  const site = await openSite(t);
  await site.receive({ subject: "ÜBERWEISUNG 100% fällig", at: Date.now() - DAY_MS });
  await site.receive({ subject: "Prize\0", lure: "reward", to: ["Bob+x@Example.org"], queueId: "4AB12" });
  const subjects = async (query) =>
    (await site.store.quarantine.list(query)).items.map(({ subject }) => subject.slice(0, 5));
  assert.deepEqual(await subjects({}), ["Prize", "ÜBERW"]);
  assert.deepEqual(await subjects({ search: "überweisung SHOP" }), ["ÜBERW"]);
  assert.deepEqual(await subjects({ search: "%" }), ["ÜBERW"]);
  assert.deepEqual(await subjects({ search: "pr_ze" }), []);
  assert.deepEqual(await subjects({ search: "4ab12", lure: "reward", mailboxes: ["bob@example.org"] }), ["Prize"]);
  assert.deepEqual(await subjects({ until: Date.now() - 1000, reason: "link-odd-name" }), ["ÜBERW"]);
  assert.deepEqual(await subjects({ reason: "link-odd-path" }), []);
  assert.deepEqual(await subjects({ mailboxes: [] }), []);
});

test("paging gives every match once, also across the windows of a long search", async (t) => {
  const site = await openSite(t);
  for (let n = 0; n < 6; n++)
    await site.receive({ to: Array.from({ length: 1000 }, (_, i) => `u${i}-${n}@example.org`) });
  const seen: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await site.store.quarantine.list({ search: "u999-", limit: 4, cursor });
    seen.push(...page.items.map(({ recipient }) => recipient));
    cursor = page.next;
  } while (cursor);
  assert.deepEqual(
    seen,
    [5, 4, 3, 2, 1, 0].map((n) => `u999-${n}@example.org`),
  );
});

test("retention deletes old mail and records, but no release that is waiting and no key", async (t) => {
  const site = await openSite(t);
  const { store, hop } = site;
  const key = await store.keys.secret("click");
  for (let n = 0; n < 45; n++) await site.receive({ at: Date.now() - 32 * DAY_MS });
  const waiting = await site.receive({ at: Date.now() - 32 * DAY_MS });
  const young = await site.receive({ at: Date.now() - 29 * DAY_MS });
  await store.clicks.record({
    target: "https://a.example/x",
    logId: "",
    recipient: "",
    client: "",
    risk: 1,
    step: "shown",
  });
  hop.script = (command) => (command === "." ? "451 4.3.0 Later" : undefined);
  await site.review.release(ADMIN, waiting.id);

  await site.run("retention");
  const left = await store.quarantine.list({ state: "any" });
  assert.deepEqual(
    left.items.map(({ id }) => id),
    [young.id, waiting.id],
  );
  assert.deepEqual([await bodies(site), (await store.log.search()).items.length], [2, 1]);
  assert.deepEqual(await store.counts.totals("verdict", { since: 0 }), [{ key: "phishing", count: 1 }]);
  assert.equal((await store.clicks.search({ search: "A.example" })).items.length, 1);

  await site.run("retention", Date.now() + 40 * DAY_MS);
  assert.deepEqual(await store.quarantine.raw(waiting.id), waiting.raw);
  for (const table of ["log", "log_details", "log_keys", "counts", "clicks"] as const) {
    assert.deepEqual(await store.db.selectFrom(table).selectAll().execute(), [], table);
  }
  assert.deepEqual(await (await site.node()).store.keys.secret("click"), key);
});
