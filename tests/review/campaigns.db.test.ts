import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type TestContext, test } from "vitest";
import { fingerprintOf } from "../../src/scan/fingerprint.js";
import { newId } from "../../src/store/ids.js";
import { DAY_MS, MINUTE_MS } from "../../src/time.js";
import { compose } from "../support/compose.js";
import { link, type MailOptions, mail } from "../support/site.js";
import { elementsOf } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const LETTER =
  "Your mailbox is almost full and will stop receiving mail tonight unless you confirm your password at once";
const OTHER = "The drawings for the second floor are attached and we would like to go through them with you next week";
const BAIT = "https://mailbox-desk.example/in";
const TERMS = { name: "terms.pdf", type: "application/pdf", size: 900, sha256: "a".repeat(64) };
const LOGO = { name: "logo.png", type: "image/png", size: 900, sha256: "b".repeat(64) };
const PAYLOAD = { name: "bill.html", type: "text/html", size: 900, sha256: "c".repeat(64) };

type Options = MailOptions & { text?: string; urls?: string[]; files?: (typeof TERMS)[] };

async function openDesk(t: TestContext, settings: Record<string, unknown> = {}) {
  const site = await openWeb(t, settings);
  const api = await site.program();
  const names = new Map<string, string>();
  /** Logs a message that passed as clean, unless it is given a risk. */
  async function log(name: string, { text = "", urls = [], files = [], ...options }: Options) {
    const made = mail({
      risk: 0.1,
      reasons: [],
      links: urls.map((url, place) => link(url, 0.4 - place / 10)),
      ...options,
    });
    const message = { ...made, scan: { ...made.scan, attachments: files, fingerprint: fingerprintOf(text) } };
    const [id, outcomes] = [newId(options.at ?? Date.now() - 1), site.policy.decide(message)];
    const held = outcomes.filter(({ action }) => action === "quarantine");
    const hold =
      held.length > 0 ? await site.store.quarantine.hold({ ...message, logId: id, outcomes: held }) : undefined;
    site.store.log.add({ ...message, id, size: 900, result: "accepted", outcomes, hold });
    names.set(id, name);
    return id;
  }
  async function trace(id: string) {
    const { json } = await api.get(`/api/v1/campaigns/${id}`);
    const named = (likely: boolean) => {
      const copies = json.groups.filter((group) => group.likely === likely).flatMap((group) => group.copies);
      return [...new Set(copies.map(({ logId }) => names.get(logId)))].sort();
    };
    const blocks = Object.fromEntries(json.blocks.map(({ name, standing }) => [name, standing]));
    return { ...json, likely: named(true), unlikely: named(false), blocks };
  }
  const post = (path: string, body: object | Buffer = {}) =>
    api.request(`/api/v1${path}`, { method: "POST", body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });
  return { ...site, log, trace, call: post };
}

test("a campaign is found by sender, link, file and text, and by one step only", async (t) => {
  const { log, trace } = await openDesk(t);
  const seed = await log("seed", { from: "desk@one.example", text: LETTER, urls: [BAIT], files: [PAYLOAD, LOGO] });
  await log("sender", { from: "desk@one.example", text: OTHER });
  await log("link", { from: "a@two.example", urls: [`${BAIT}/other?user=7`] });
  await log("file", { from: "b@three.example", files: [PAYLOAD] });
  await log("text", { from: "c@four.example", text: `Dear Bob 17, ${LETTER}`, risk: 0.99 });
  await log("like one of them", { from: "d@five.example", text: OTHER });
  await log("same logo", { from: "e@six.example", files: [LOGO] });
  await log("long before", { from: "f@seven.example", text: LETTER, at: Date.now() - 9 * DAY_MS });
  const { likely, unlikely } = await trace(seed);
  assert.deepEqual([likely, unlikely], [["file", "link", "seed", "sender", "text"], []]);
});

test("what a phish borrows from honest mail neither takes that mail back nor gets its sender blocked", async (t) => {
  const { log, trace } = await openDesk(t);
  const supplier = { from: "ana@supplier.example", aligned: true, urls: ["https://supplier.example/"], files: [TERMS] };
  await log("last week", { ...supplier, at: Date.now() - 6 * DAY_MS });
  await log("today", { ...supplier, text: OTHER });
  await log("a colleague quotes it", { from: "bob@example.org", text: LETTER });
  const takenOver = { ...supplier, subject: "Full", text: LETTER, urls: [BAIT, ...supplier.urls] };
  const seed = await log("seed", takenOver);
  // Being known is no shelter for the same letter or the same link.
  await log("same letter", { ...takenOver, urls: [] });
  await log("same link", { ...supplier, urls: [BAIT] });
  const { likely, unlikely, blocks } = await trace(seed);
  assert.deepEqual(likely, ["same letter", "same link", "seed"]);
  assert.deepEqual(unlikely, ["a colleague quotes it", "last week", "today"]);
  assert.deepEqual(blocks, {
    "ana@supplier.example": "in-use",
    "mailbox-desk.example": "advised",
    "supplier.example": "in-use",
  });
});

test("on a site that knows nobody yet, the owner of a forged address or a copied link is still spared", async (t) => {
  const { log, trace } = await openDesk(t);
  await log("genuine", {
    from: "ana@supplier.example",
    aligned: true,
    text: OTHER,
    urls: ["https://supplier.example/"],
  });
  const forged = await trace(await log("forged", { from: "ana@supplier.example", aligned: false, files: [PAYLOAD] }));
  assert.deepEqual(
    [forged.likely, forged.unlikely, forged.blocks],
    [["forged"], ["genuine"], { "ana@supplier.example": "in-use" }],
  );
  const copied = await trace(
    await log("copied", { from: "ana@supp1ier.example", text: LETTER, urls: ["https://supplier.example/"] }),
  );
  assert.deepEqual([copied.likely, copied.unlikely], [["copied"], ["genuine"]]);
  assert.deepEqual(copied.blocks, { "ana@supp1ier.example": "advised", "supplier.example": "in-use" });
});

test("no shared host, free-mail domain or own domain can be blocked, even by asking for it, but a page on one can", async (t) => {
  const site = await openDesk(t);
  const shared = [
    "docs.google.com",
    "bit.ly",
    "storage.googleapis.com",
    "lh3.googleusercontent.com",
    "pages.dev",
    "weebly.com",
    "www.dropbox.com",
    "gmail.com",
    "t.co",
  ];
  for (const host of [...shared, "www.paypal.com", "portal.example.org", "192.0.2.9"]) {
    const id = await site.log(host, { from: "x1@gmail.com", urls: [`https://${host}/a/b`] });
    for (const name of [host, "gmail.com"])
      assert.equal((await site.call(`/campaigns/${id}/stop`, { block: [name] })).status, 400, name);
    assert.equal((await site.call(`/campaigns/${id}/stop`)).status, 200);
  }
  const tenant = await site.log("tenant", { from: "x2@gmail.com", urls: ["https://mailbox-desk-77.pages.dev/"] });
  await site.call(`/campaigns/${tenant}/stop`);
  const pages = [...shared, "192.0.2.9"].map((host) => `https://${host}/a/b`);
  const blocked = site.policy.entries.map(({ sender }) => sender);
  assert.deepEqual(blocked.sort(), [...pages, "mailbox-desk-77.pages.dev", "x1@gmail.com", "x2@gmail.com"].sort());
  const ruleFor = (url: string) =>
    site.policy.decide(mail({ from: "x3@gmail.com", risk: 0.1, links: [link(url, 0.1)] }))[0].rule;
  assert.deepEqual(
    ["http://docs.google.com/a/b#c", "https://docs.google.com/a/c", "https://docs.google.com/"].map(ruleFor),
    ["blocked-link", "threshold", "threshold"],
  );
  for (const entry of [
    { list: "allow", sender: pages[0] },
    { list: "block", sender: "https://docs.google.com/" },
    { list: "block", sender: pages[0], network: "192.0.2.1" },
  ])
    assert.equal((await site.call("/lists", { entries: [entry] })).status, 400);
  const admin = await site.admin();
  await admin.submit("/lists", { file: new Blob([(await admin.get("/lists/export")).body]) });
  assert.deepEqual(site.policy.entries.map(({ sender }) => sender).sort(), blocked);
});

test("the page's action touches what it showed and what was ticked, and tells each reporter once", async (t) => {
  const site = await openDesk(t, { aliases: "all@example.org ann@example.org, bob@example.org" });
  const phish = { from: "desk@one.example", subject: "Full", text: LETTER, urls: [BAIT] };
  const seed = await site.log("seed", { ...phish, to: ["all@example.org"], messageId: "<m@one.example>" });
  await site.log("held", { ...phish, risk: 0.99 });
  const raw = compose({ ...phish, more: [`X-Mailweir-ID: ${seed}`, "Message-ID: <m@one.example>"] });
  const { json: report } = await site.call("/reports?reporter=ann", raw);
  assert.equal(report.logId, seed);
  assert.equal((await site.call("/reports?reporter=Ann%2Bx@example.org", raw)).json.id, report.id);
  assert.equal((await site.call("/reports?reporter=ann@elsewhere.example", raw)).status, 400);
  await site.call("/reports?reporter=bob@example.org", raw);
  assert.deepEqual([site.policy.entries, await site.store.quarantine.count()], [[], 1]);

  const admin = await site.admin();
  assert.match((await admin.get("/campaigns")).text, /Full.*1.*2 2 waiting/s);
  const page = await admin.get(`/campaigns/${report.id}`);
  assert.match(page.text, /Delivered2Held1.*answers 2 reports/s);
  const inputs = elementsOf(page.body).filter(({ attribs }) => attribs.name === "asOf" || "checked" in attribs);
  const fields = (name: string) => inputs.flatMap(({ attribs }) => (attribs.name === name ? attribs.value : []));
  assert.deepEqual(fields("block"), ["desk@one.example", "mailbox-desk.example"]);
  await site.log("later", { ...phish, risk: 0.99, at: Number(fields("asOf")) });
  for (const _ of ["once", "twice"])
    await admin.submit(`/campaigns/${report.id}/stop`, {
      asOf: fields("asOf"),
      groups: fields("groups"),
      block: "mailbox-desk.example",
    });

  assert.deepEqual(
    site.policy.entries.map(({ sender }) => sender),
    ["mailbox-desk.example"],
  );
  assert.deepEqual((await site.store.quarantine.list({ state: "any" })).items.map(({ label }) => label).sort(), [
    null,
    "phishing",
  ]);
  assert.equal((await site.store.log.get(seed))?.label, "phishing");
  assert.ok((await admin.get(`/log/${seed}`)).body.includes(`href="/campaigns/${seed}"`));
  await site.post.idle();
  assert.deepEqual((await site.letters()).map(({ recipients, subject }) => `${recipients} ${subject}`).sort(), [
    "admin@example.org A user has reported phishing",
    "ann@example.org Thank you for your report",
    "ann@example.org The message that you reported is phishing",
    "bob@example.org Thank you for your report",
    "bob@example.org The message that you reported is phishing",
  ]);
  assert.match((await site.call(`/log/${seed}/retract`)).json.error, /section mailboxes/);
  await site.run("retention", Date.now() + 31 * DAY_MS);
  assert.equal(await site.store.reports.get(report.id), undefined);
});

test("a reporter hears that a message is harmless, or was a simulation, in their own language", async (t) => {
  const policy = { simulation: [{ network: "198.51.100.0/24" }], users: { "ann@example.org": { language: "de" } } };
  const site = await openDesk(t, { policy });
  const drill = { from: "drill@one.example", subject: "Übung", text: LETTER };
  await site.log("drill", { ...drill, client: "198.51.100.7" });
  await site.call("/reports?reporter=ann", compose(drill));
  const { json } = await site.call("/reports?reporter=ann", compose({ subject: "Unknown", text: OTHER }));
  assert.equal(json.logId, null);
  assert.match(
    (await (await site.admin()).submit(`/reports/${json.id}/dismiss`)).text,
    /not found in the log.*Not phishing/s,
  );
  await site.post.idle();
  assert.deepEqual(
    (await site.letters())
      .flatMap(({ recipients, subject }) => (recipients[0] === "ann@example.org" ? subject : []))
      .sort(),
    ["Danke für Ihre Meldung", "Die gemeldete Nachricht ist kein Phishing", "Gut erkannt: Das war eine Phishing-Übung"],
  );
});

test("an account's bare name reports for its address, although Postfix's origin is no domain of the site", async (t) => {
  const site = await openDesk(t, { origin: "mx.example.org" });
  await site.call("/reports?reporter=bob", compose({ subject: "Odd" }));
  assert.equal((await site.store.reports.list({})).items[0]?.reporter, "bob@example.org");
});

test("the administrators hear once of delivered mail whose link a block list comes to name", async (t) => {
  const feed = join(mkdtempSync(join(tmpdir(), "mailweir-")), "feed.txt");
  t.onTestFinished(() => rmSync(dirname(feed), { recursive: true }));
  writeFileSync(feed, "other.example\n");
  const site = await openDesk(t, { plugins: { blockLists: [feed] } });
  await site.log("listed", { subject: "Listed", urls: [BAIT], to: ["ann@example.org", "bob@example.org"] });
  await site.log("held", { subject: "Held", urls: [BAIT], risk: 0.99 });
  await site.log("old", { subject: "Old", urls: [BAIT], at: Date.now() - 3 * DAY_MS });
  await site.log("other", { subject: "Other", urls: ["https://supplier.example/"] });
  writeFileSync(feed, `${BAIT}\n`);
  for (const minutes of [0.1, 0.2, 1.2]) await site.run("listed", Date.now() + minutes * MINUTE_MS);
  const [letter, ...others] = await site.letters();
  assert.deepEqual([letter.recipients, others], [["admin@example.org"], []]);
  assert.match(
    letter.text ?? "",
    /Messages\W+1\s+Copies delivered\W+2\s+Being taken back\W+0.*Listed.*mailbox-desk\[\.\]example.*\/campaigns\/\w{20}/s,
  );
});

test("a released copy can still be taken back once the quarantine has forgotten it", async (t) => {
  const { store, review, log, trace } = await openDesk(t);
  const id = await log("seed", { risk: 0.99, to: ["ann@example.org", "bob@example.org"] });
  const admin = { name: "admin", administrator: true };
  for (const copy of (await store.quarantine.list()).items) {
    if (copy.recipient === "ann@example.org") await review.release(admin, copy.id);
    await review.delete(admin, copy.id);
  }
  assert.deepEqual(
    (await trace(id)).groups[0].copies.map(({ mailbox, state }) => `${mailbox} ${state}`),
    ["ann@example.org delivered", "bob@example.org deleted"],
  );
});

test("a copy that is taken twice is held once, and its mailboxes share its bytes", async (t) => {
  const { store, log } = await openDesk(t);
  const log_id = await log("seed", {});
  await store.retractions.request(
    ["ann", "bob"].map((account) => ({ log_id, account })),
    "admin",
    null,
  );
  const message = mail();
  for (const account of await store.retractions.due(Date.now(), 10)) {
    const [row] = await store.retractions.lease(account, Date.now());
    assert.deepEqual(await store.retractions.lease(account, Date.now()), []);
    const outcomes = [
      { recipient: account, mailbox: account, verdict: "phishing", action: "quarantine", rule: "retracted" } as const,
    ];
    const place = { login: account, folder: "INBOX", flags: [], arrivedAt: 0 };
    for (const _ of ["once", "after a crash"])
      await store.retractions.keep(row, {
        held: { ...message, logId: log_id, outcomes },
        top: Buffer.from(account),
        place,
      });
    await store.retractions.settle(row, { state: "retracted", reply: "", due_at: null });
  }
  const { items } = await store.quarantine.list();
  assert.deepEqual([items.length, items[0].message], [2, items[1].message]);
  assert.deepEqual(
    (await store.retractions.of([log_id])).map(({ state, copies }) => `${state} ${copies}`),
    ["retracted 1", "retracted 1"],
  );
});
