import assert from "node:assert/strict";
import { test } from "vitest";
import { newId } from "../../src/store/ids.js";
import { DAY_MS, HOUR_MS } from "../../src/time.js";
import { link, mail } from "../support/site.js";
import { elementsOf } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const rowsOn = ({ body }) => elementsOf(body).filter(({ attribs }) => attribs.class?.includes("subject")).length;
const FILE = { name: "Überweisung.pdf", type: "application/pdf", size: 3000, sha256: "ab".repeat(32) };

function logged({ store, policy }, options = {}, input = {}) {
  const message = mail(options);
  const id = newId(message.at);
  const scan = { ...message.scan, attachments: options.attachments };
  store.log.add({ ...message, scan, id, size: 1, result: "accepted", outcomes: policy.decide(message), ...input });
  return id;
}

test("each number on the overview opens just so many rows", async (t) => {
  const site = await openWeb(t, {
    timeZone: "Asia/Kolkata",
    aliases: "a.smith@example.org ann@example.org\n",
    policy: { users: { "bob@example.org": { thresholds: { suspicious: 1, phishing: 1 } } } },
  });
  for (const hours of [0, 5, 22, 25, 30, 100, 300]) {
    const at = Date.now() - hours * HOUR_MS;
    logged(site, { at, risk: 0.999, to: ["ann@example.org", "ann+b@example.org", "bob@example.org"] });
    logged(site, { at, risk: 0.6, lure: "crypto", to: [hours % 2 ? "a.smith@example.org" : "bob@example.org"] });
    logged(site, { at, risk: 0.999 }, { result: "deferred" });
    logged(site, { at, risk: 0.999 }, { outgoing: true });
    logged(site, { at }, { scan: undefined, outcomes: [] });
  }
  const admin = await site.admin();
  for (const [period, phishing] of [
    ["day", 3],
    ["week", 6],
  ]) {
    const { body, text } = await admin.get(`/overview?period=${period}`);
    assert.match(text, new RegExp(`Phishing${phishing}In quarantine`));
    const numbers = [...body.matchAll(/href="(\/log\?.*?)">.*?>(\d+)</g)];
    assert.equal(numbers.length, 7);
    for (const [, href, count] of numbers)
      assert.equal(rowsOn(await admin.get(href.replaceAll("&amp;", "&"))), Number(count), href);
  }
});

test("the log says where mail is now, and deferred mail was not delivered", async (t) => {
  const site = await openWeb(t);
  const { hold } = await site.receive({ to: ["ann@example.org", "bob@example.org"] });
  logged(site, { risk: 0, at: Date.now() - DAY_MS }, { result: "deferred" });
  const admin = await site.admin();
  const fate = async () => /<td class="nowrap small"><span>(.*?)</.exec((await admin.get("/log")).body)?.[1];
  assert.equal(await fate(), "Held");
  await admin.submit("/quarantine", { action: "release", id: hold.copies[0].id });
  assert.equal(await fate(), "Held for some");
  await admin.submit("/quarantine", { action: "release", id: hold.copies[1].id });
  assert.equal(await fate(), "Released");
  assert.equal(rowsOn(await admin.get("/log?action=deliver")), 0);
  assert.equal(rowsOn(await admin.get("/log?action=deferred")), 1);
});

test("any entry shows its links and files, and can be marked as phishing and blocked", async (t) => {
  const site = await openWeb(t);
  const links = [link("https://login.pay.example/in", 0.1)];
  const path = `/log/${logged(site, { risk: 0, links, attachments: [FILE] })}`;
  const admin = await site.admin();
  const { text, body } = await admin.get(path);
  assert.match(text, /login\.pay\.example\/in.*Überweisung\.pdf.*3 KB(ab){32}/s);
  const { id } = await site.receive({ from: "a@other.example" });
  const searches = elementsOf(body).flatMap(({ attribs: { href } }) => (href?.startsWith("/log?search") ? href : []));
  assert.deepEqual(await Promise.all(searches.map(async (href) => rowsOn(await admin.get(href)))), [1, 1]);

  assert.match((await admin.submit(path, { action: "phishing" })).text, /Marked as phishing/);
  assert.match((await admin.submit(path, { action: "block" })).text, /Senders blocked: 1/);
  assert.equal((await site.receive({ risk: 0 })).outcomes[0].rule, "blocked");

  const [held] = (await site.store.log.search({ search: "a@other.example" })).items;
  for (const [action, state] of [
    ["phishing", "confirmed"],
    ["unmark", "held"],
  ]) {
    await admin.submit(`/log/${held.id}`, { action });
    assert.equal((await site.store.quarantine.get(id))?.state, state);
  }
});

test("the log, the quarantine and the clicks find a user by their alias, and clicks are paged", async (t) => {
  const site = await openWeb(t, { aliases: "a.smith@example.org ann@example.org\n" });
  await site.receive({ to: ["A.Smith@example.org"], lure: "crypto" });
  await site.receive({ to: ["bob@example.org"] });
  const admin = await site.admin();
  for (const page of ["/log", "/quarantine"]) {
    for (const query of ["search=ann@example.org", "search=to:ann[at]example[.]org", "lure=crypto"])
      assert.equal(rowsOn(await admin.get(`${page}?${query}`)), 1, `${page}?${query}`);
  }

  const click = { logId: "", client: "192.0.2.1", risk: 0.9, step: "continued" } as const;
  await site.store.clicks.record({
    ...click,
    target: "https://login.pay.example/in?a=1",
    recipient: "a.smith+x@example.org",
  });
  for (let count = 0; count < 50; count++)
    await site.store.clicks.record({ ...click, target: "https://repay.example/in", recipient: "bob@example.org" });
  const clicksOn = async (path: string) => (await admin.get(path)).text.match(/192\.0\.2\.1/g)?.length;
  for (const search of ["ann@example.org", "pay[.]example", "hxxps://login.pay.example/in"])
    assert.equal(await clicksOn(`/clicks?${new URLSearchParams({ search })}`), 1, search);
  const next = elementsOf((await admin.get("/clicks")).body).find(({ attribs }) => attribs.rel === "next");
  assert.equal(await clicksOn(next?.attribs.href ?? ""), 1);
});
