import assert from "node:assert/strict";
import { test } from "vitest";
import { JOBS } from "../../src/jobs/jobs.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/time.js";
import { elementsOf } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const valuesOn = (html: string, name: string) =>
  elementsOf(html).flatMap(({ attribs }) => (attribs.name === name ? attribs.value : []));
const toldTo = async (site, address: string) =>
  (await site.letters()).flatMap(({ recipients, subject }) => (recipients.includes(address) ? subject : []));

test("a request that is declined, deleted, confirmed or left to expire is answered, once", async (t) => {
  const site = await openWeb(t);
  const [ann, admin] = [await site.user("ann@example.org"), await site.admin()];
  const ids: string[] = [];
  for (let count = 0; count < 5; count++) ids.push((await site.receive({ risk: 0.99 })).id);
  await ann.submit("/quarantine", { action: "request", id: ids });
  await site.post.idle();
  assert.match((await ann.submit("/quarantine", { action: "decline", id: ids[0] })).text, /Left unchanged: 1/);
  await ann.submit("/quarantine", { action: "delete", id: ids[4] });
  for (const _twice of [1, 2]) {
    for (const [at, action] of ["decline", "delete", "confirm"].entries())
      await admin.submit("/quarantine", { action, id: ids[at] });
  }
  const declined = await ann.submit("/quarantine", { action: "request", id: ids[0], single: "true" });
  assert.match(declined.text, /Left unchanged: 1.*Request declined/s);
  assert.deepEqual(valuesOn((await admin.get("/quarantine?state=requested")).body, "id"), [ids[3]]);

  await site.run("retention", Date.now() + 40 * DAY_MS);
  assert.equal(await site.store.quarantine.count({ state: "any" }), 0);
  assert.deepEqual(await toldTo(site, "ann@example.org"), [
    ...Array(3).fill("Your request for release was declined"),
    "Nobody answered your request for release",
  ]);
});

test("a release that is put off is not counted as released, and its later refusal is mailed once", async (t) => {
  const site = await openWeb(t);
  const [{ id }, ann] = [await site.receive(), await site.user("ann@example.org")];
  site.hop.script = (command) => (command === "." ? "451 4.3.0 Later" : undefined);
  const { text } = await ann.submit("/quarantine", { action: "release", id });
  assert.deepEqual([/Not delivered yet: 1/.test(text), /Messages released/.test(text)], [true, false]);

  site.hop.script = (command) => (command === "." ? "554 5.7.1 Refused" : undefined);
  await JOBS.outbox.run(site.services, Date.now() + HOUR_MS);
  site.hop.script = () => undefined;
  for (const minutes of [1, 2]) await site.run("refusals", Date.now() + HOUR_MS + minutes * MINUTE_MS);
  assert.deepEqual(await toldTo(site, "ann@example.org"), ["A released message could not be delivered"]);
  assert.match((await ann.get("/quarantine")).text, /Refused by the mail server/);
});

test("a confirmation can be undone, by a user only if it was their own", async (t) => {
  const site = await openWeb(t);
  const [own, other] = [await site.receive(), await site.receive()];
  const [ann, admin] = [await site.user("ann@example.org"), await site.admin()];
  const confirmed = await ann.submit("/quarantine", { action: "confirm", id: own.id, single: "true" });
  assert.ok(valuesOn(confirmed.body, "action").includes("unconfirm"));
  await admin.submit("/quarantine", { action: "confirm", id: other.id });
  assert.match(
    (await ann.submit("/quarantine", { action: "unconfirm", id: [own.id, other.id] })).text,
    /Back among the held mail: 1\. Left unchanged: 1\./,
  );
  const { items } = await site.store.quarantine.list({ state: "any" });
  assert.deepEqual(
    items.map(({ state, label }) => `${state} ${label}`),
    ["confirmed phishing", "held null"],
  );
});

test("emptying the last page leads to the first, and twelve messages of one sender block one", async (t) => {
  const site = await openWeb(t);
  for (let count = 0; count < 62; count++) await site.receive({ risk: count === 61 ? 0.99 : 0.6 });
  const admin = await site.admin();
  const first = await admin.get("/quarantine");
  assert.equal(first.text.match(/Needs an administrator/g)?.length, 1);
  const back = elementsOf(first.body).find(({ attribs }) => attribs.rel === "next")?.attribs.href ?? "";
  const id = valuesOn((await admin.get(back)).body, "id");
  const blocked = await admin.submit("/quarantine", { action: "block", id, back, recipientOnly: "true" });
  assert.deepEqual([id.length, /Senders blocked: (\d+)/.exec(blocked.text)?.[1]], [12, "1"]);
  assert.match((await admin.get("/audit")).text, /Block: billing@shop\.example, for ann@example\.org/);

  const { location } = await admin.submit("/quarantine", { action: "delete", id, back });
  const { text, body } = await admin.get(location);
  assert.match(text, /Messages deleted: 12/);
  assert.equal(valuesOn(body, "id").length, 50);
});

test("harmless mail of a blocked sender is not called phishing, and is in no report", async (t) => {
  const site = await openWeb(t, { policy: { block: ["shop.example"] } });
  const { id } = await site.receive({ risk: 0.001, lure: null, reasons: [], action: "none" });
  await site.receive({ risk: 0.001, to: ["bob@example.org"] });
  await site.receive({ risk: 0.999, to: ["bob@example.org"], from: "a@other.example" });
  const ann = await site.user("ann@example.org");
  for (const path of ["/quarantine", `/quarantine/${id}`]) {
    const { text } = await ann.get(path);
    assert.deepEqual([/Blocked sender/.test(text), /Phishing · /.test(text)], [true, false], path);
  }
  await site.run("reports", Date.now() + 2 * DAY_MS);
  assert.deepEqual(await toldTo(site, "ann@example.org"), []);
  assert.deepEqual(await toldTo(site, "bob@example.org"), ["1 message was held for you"]);
});
