import assert from "node:assert/strict";
import { test } from "vitest";
import { JOBS } from "../../src/jobs/jobs.js";
import { DAY_MS } from "../../src/time.js";
import { link } from "../support/site.js";
import { until } from "../support/until.js";
import { elementsOf } from "../support/web-client.js";
import { HOLD_DOUBTFUL, openWeb } from "../support/web-site.js";

const idsOn = (html: string) =>
  elementsOf(html)
    .filter(({ attribs }) => attribs.name === "id")
    .map(({ attribs }) => attribs.value);
const buttonsOn = (html: string) =>
  elementsOf(html)
    .filter(({ attribs }) => attribs.name === "action")
    .map(({ attribs }) => attribs.value);

test("an owner sees plus-addresses, aliases and any letter case; a shared address goes to its reviewers", async (t) => {
  const aliases = "a.smith@example.org ann@example.org\nteam@example.org ann@example.org, bob@example.org\n";
  const site = await openWeb(t, { aliases, policy: { reviewers: { "sales@example.org": ["bob@example.org"] } } });
  const ids: string[] = [];
  for (const to of [
    "ANN@Example.org",
    "ann+shop@example.org",
    "a.smith@example.org",
    "sales@example.org",
    "team@example.org",
  ])
    ids.unshift((await site.receive({ to: [to] })).id);
  const seenBy = async (user: string) => idsOn((await (await site.user(user)).get("/quarantine")).body);
  assert.deepEqual(await seenBy("ann@example.org"), ids.slice(2));
  assert.deepEqual(await seenBy("bob@example.org"), [ids[1]]);
  assert.deepEqual(await seenBy("admin@example.org"), [ids[0]]);
});

test("a blind copy names nobody else, and two clicks release it once, with its warning, to its recipient alone", async (t) => {
  const site = await openWeb(t);
  const raw = Buffer.from("To: list@lists.example\r\nSubject: x\r\n\r\n\xff\xfe caf\xe9\r\n.dot\r\n", "latin1");
  const { hold } = await site.receive({ to: ["ann@example.org", "hidden@example.org"], risk: 0.6, raw });
  const id = hold?.copies.find(({ recipient }) => recipient === "ann@example.org")?.id ?? "";
  const ann = await site.user("ann@example.org");
  for (const path of ["/quarantine?state=any", `/quarantine/${id}`, `/quarantine/${id}/preview`])
    assert.doesNotMatch((await ann.get(path)).body, /hidden@/);
  assert.deepEqual(idsOn((await ann.get("/quarantine?search=hidden")).body), []);
  const download = await ann.post(`/quarantine/${id}/download`);
  assert.deepEqual(
    [download.bytes, download.headers.get("content-disposition")],
    [raw, `attachment; filename="${id}.eml"`],
  );

  const pages = await Promise.all([1, 2].map(() => ann.submit("/quarantine", { action: "release", id })));
  assert.equal(pages.filter(({ text }) => text.includes("Messages released: 1.")).length, 1);
  assert.deepEqual(
    site.hop.deliveries.map(({ recipients }) => recipients),
    [["ann@example.org"]],
  );
  assert.match(site.hop.deliveries[0].raw.toString(), /^Subject: \[Suspicious\] x/m);
  assert.deepEqual((await site.audited()).slice(0, 2), ["ann@example.org release", "ann@example.org download"]);
});

test("high-risk mail can only be asked for, which mails the administrator a link to it", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive({ risk: 0.99 });
  const ann = await site.user("ann@example.org");
  assert.deepEqual(buttonsOn((await ann.get(`/quarantine/${id}`)).body), ["request", "confirm", "delete", "block"]);
  for (const action of ["release", "not-phishing", "allow"])
    assert.match((await ann.submit("/quarantine", { action, id })).text, /Left unchanged: 1/);
  assert.equal((await ann.post(`/quarantine/${id}/download`)).status, 403);
  assert.deepEqual(site.hop.deliveries, []);

  assert.match(
    (await ann.submit("/quarantine", { action: "request", id, single: "true" })).text,
    /has been asked.*Release requested/s,
  );
  await until("the request", () => site.hop.deliveries.length);
  const [letter] = await site.letters();
  assert.deepEqual(letter.recipients, ["admin@example.org"]);
  assert.equal(/http\S+/.exec(letter.text ?? "")?.[0], `${site.web.url}/quarantine/${id}`);
  const signIn = (await site.stranger().get(`/quarantine/${id}`)).location;
  assert.match((await site.stranger().get(signIn)).text, /mailweir sign-in/);
  assert.match((await (await site.user("admin@example.org")).get(`/quarantine/${id}`)).text, /mailweir sign-in/);
  assert.doesNotMatch((await ann.get("/overview")).text, /mailweir sign-in/);
  const admin = await site.admin();
  const own = new URL((await site.web.links("admin@example.org")).review());
  assert.equal((await admin.get(own.pathname + own.search)).location, "/quarantine", "an administrator stays one");
  assert.deepEqual(idsOn((await admin.get("/quarantine?state=requested")).body), [id]);
  assert.match((await admin.submit("/quarantine", { action: "release", id })).text, /Messages released: 1/);
});

test("a release that the next hop refuses stays held, and the page shows the reply", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive();
  site.hop.script = (command) => (command.startsWith("RCPT") ? "550 5.1.1 No such <b>user" : undefined);
  const page = await (await site.admin()).submit("/quarantine", { action: "release", id, single: "true" });
  assert.match(page.text, /stays here.*550 5.1.1 No such <b>user/s);
  assert.ok(buttonsOn(page.body).includes("release"));
});

test("search, filters and paging find every message once, and a bulk decision returns to the same view", async (t) => {
  const site = await openWeb(t);
  const ids: string[] = [];
  for (let n = 0; n < 60; n++) ids.unshift((await site.receive({ subject: `Parcel 100% no. ${n}` })).id);
  const odd = await site.receive({ subject: "Größe", lure: "crypto", risk: 0.6, at: Date.now() - 3 * 86_400_000 });
  const admin = await site.admin();
  const found = async (query: string) => idsOn((await admin.get(`/quarantine?${query}`)).body);
  const first = await admin.get("/quarantine?search=100%25+parcel");
  const older = elementsOf(first.body).find(({ attribs }) => attribs.rel === "next")?.attribs.href ?? "";
  assert.deepEqual([...idsOn(first.body), ...idsOn((await admin.get(older)).body)], ids);
  for (const query of ["search=GR%C3%96", "lure=crypto&search=&days=", "verdict=suspicious"])
    assert.deepEqual(await found(query), [odd.id]);
  assert.deepEqual(await found("lure=crypto&days=1"), []);
  assert.equal((await admin.get("/quarantine?lure=nonsense")).status, 400);

  const after = await admin.submit("/quarantine", {
    action: "delete",
    id: ids.slice(1),
    back: "/quarantine?search=parcel",
  });
  assert.match(after.text, /Messages deleted: 59/);
  assert.deepEqual(idsOn(after.body), [ids[0]]);
  assert.match((await admin.submit("/quarantine", { action: "delete" })).text, /Choose at least one/);
});

test("the message page shows reasons, a link's text beside its target, the checks, and why an entry missed", async (t) => {
  const site = await openWeb(t, { policy: { ...HOLD_DOUBTFUL, allow: ["shop.example"] } });
  const { id } = await site.receive({
    aligned: false,
    links: [{ ...link("https://bank.example@xn--bnk-qla.example/in", 0.99), text: "www.bank.example" }],
  });
  const { text } = await (await site.admin()).get(`/quarantine/${id}`);
  assert.match(text, /pay\.odd\.example.*\+2\.0/s);
  assert.match(text, /www\.bank\.example\s*https:\/\/xn--bnk-qla\.example\/in99%/);
  assert.match(text, /\(SPF\)Failed/);
  assert.match(text, /allow entry for shop\.example does not match this message: neither SPF nor DKIM/);
});

test("a user's feedback and entries hold for them alone, and they can take an entry back", async (t) => {
  const site = await openWeb(t);
  const doubtful = { risk: 0.6, aligned: true, to: ["ann@example.org", "bob@example.org"] };
  const actions = async () => (await site.receive(doubtful)).outcomes.map(({ rule }) => rule);
  const { id } = await site.receive({ ...doubtful, to: ["ann@example.org"] });
  const ann = await site.user("ann@example.org");
  await ann.submit("/quarantine", { action: "not-phishing", id });
  assert.deepEqual(await actions(), ["released-before", "threshold"]);
  await ann.submit("/quarantine", { action: "block", id });
  assert.deepEqual(await actions(), ["blocked", "threshold"]);
  await ann.submit("/preferences/remove", { id: idsOn((await ann.get("/preferences")).body)[0] });
  assert.deepEqual(site.policy.entries, []);

  const unverified = await site.receive({ risk: 0.6, aligned: false });
  assert.match((await ann.submit("/quarantine", { action: "allow", id: unverified.id })).text, /could not be verified/);
});

test("a user can stop reports and change language and time zone, and nothing else", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive({ at: Date.now() - 1000 });
  const ann = await site.user("ann@example.org");
  const page = await ann.submit("/preferences", {
    "reports.frequency": "never",
    language: "de",
    timeZone: "Asia/Tokyo",
    userReleaseBelow: "1",
  });
  assert.match(page.body, /lang="de".*Gespeichert/s);
  assert.match((await ann.get(`/quarantine/${id}`)).text, /Gründe für das Risiko/);
  assert.deepEqual(
    [site.policy.settingsFor("ann@example.org").userReleaseBelow, site.policy.settingsFor("bob@example.org").language],
    [0.98, "en"],
  );
  assert.equal((await ann.post("/preferences", { timeZone: "Mars/Olympus" })).status, 400);
  await site.run("reports", Date.now() + 2 * 86_400_000);
  assert.deepEqual(site.hop.deliveries, []);
});

test("an address that has become shared shows its mail to its reviewers alone, who can undo their entries", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive();
  const [ann, bob] = [await site.user("ann@example.org"), await site.user("bob@example.org")];
  await site.policy.set("", { reviewers: { "ann@example.org": ["bob@example.org"] } }, "test");
  assert.deepEqual(idsOn((await ann.get("/quarantine")).body), []);
  await bob.submit("/quarantine", { action: "block", id });
  const [entry] = idsOn((await bob.get("/preferences")).body);
  assert.match((await ann.submit("/preferences/remove", { id: entry })).text, /Left unchanged: 1/);
  await bob.submit("/preferences/remove", { id: entry });
  assert.deepEqual(site.policy.entries, []);
});

test('a release as "not phishing" says so when it teaches nothing', async (t) => {
  const site = await openWeb(t);
  const ann = await site.user("ann@example.org");
  for (const aligned of [false, true]) {
    const { text } = await ann.submit("/quarantine", {
      action: "not-phishing",
      id: (await site.receive({ aligned })).id,
    });
    assert.equal(/Similar mail may be held again/.test(text), !aligned);
  }
});

test("with no admins, postmaster gets requests and the reports of shared addresses, and no sign-in link", async (t) => {
  const site = await openWeb(t, {
    admins: [],
    aliases: "info@example.org ann, bob",
    web: { publicUrl: "http://review.example.org" },
  });
  const { id } = await site.receive({ risk: 0.99, to: ["ann@example.org", "info@example.org"] });
  await (await site.user("ann@example.org")).submit("/quarantine", { action: "request", id });
  await JOBS.reports.run({ ...site.services, links: site.web.links }, Date.now() + 2 * DAY_MS);
  await site.run("outbox");
  await until("three letters", () => site.hop.deliveries.length === 3);
  const letters = (await site.letters()).map(({ recipients, text }) => `${recipients} ${/token=/.test(text ?? "")}`);
  assert.deepEqual(letters.sort(), [
    "ann@example.org true",
    "postmaster@example.org false",
    "postmaster@example.org false",
  ]);
  assert.match((await (await site.admin()).get("/overview")).text, /Set "admins"/);
});

test("without publicUrl, a report has no link to the reader's own computer, and the overview says why", async (t) => {
  const site = await openWeb(t);
  await site.receive();
  await site.run("reports", Date.now() + 2 * DAY_MS);
  const [{ text = "" }] = await site.letters();
  assert.deepEqual([/https?:/.test(text), /ask your mail administrator/.test(text)], [false, true]);
  assert.match((await (await site.admin()).get("/overview")).text, /Set "web.publicUrl"/);
});
