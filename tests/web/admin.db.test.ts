import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { formsOn } from "../support/forms.js";
import { sample } from "../support/samples.js";
import { openWeb } from "../support/web-site.js";

const POLICY = { thresholds: { suspicious: 0.5, phishing: 0.9 }, userReleaseBelow: 0.9 };

test("a threshold is previewed, saved for its scope alone, applies at once, and can be reset", async (t) => {
  const site = await openWeb(t, { policy: POLICY });
  for (const risk of [0.1, 0.6, 0.75, 0.8, 0.95]) await site.receive({ risk });
  const admin = await site.admin();
  const form = { scope: "ann@example.org", "thresholds.phishing": "70.1" };
  const actions = async () =>
    (await site.receive({ risk: 0.75, to: ["ann@example.org", "bob@example.org"] })).outcomes.map(
      ({ action }) => action,
    );

  assert.match(
    (await admin.post("/settings", form)).text,
    /2 of 5 recent messages would change outcome.*Delivered with a banner → Held: 2/s,
  );
  assert.deepEqual(await actions(), ["rewrite", "rewrite"]);
  const saved = await admin.submit("/settings", { ...form, save: "yes" });
  assert.deepEqual(await actions(), ["quarantine", "rewrite"]);
  assert.equal(site.policy.setting("ann@example.org", "thresholds.phishing").value, 0.701);
  assert.deepEqual([saved.text.match(/Set here/g)?.length, saved.text.match(/File or default/g)?.length], [1, 5]);
  await admin.submit("/settings", { ...form, reset: "thresholds.phishing" });
  assert.deepEqual(await actions(), ["rewrite", "rewrite"]);
  assert.match(
    (await admin.get("/audit?search=thresholds")).text,
    /thresholds\.phishing reset.*thresholds\.phishing = 0\.701/s,
  );
});

test("thresholds out of order are refused with what was typed, and monitor-only mode holds nothing", async (t) => {
  const site = await openWeb(t, { policy: POLICY });
  const admin = await site.admin();
  for (const risk of [0.1, 0.6, 0.75]) await site.receive({ risk });
  assert.match(
    (await admin.post("/settings", { "thresholds.suspicious": "70" })).text,
    /thresholds move about 1 of 3 to another band/,
  );
  const refused = await admin.post("/settings", { "thresholds.suspicious": "95", save: "yes" });
  assert.equal(refused.status, 400);
  assert.match(refused.body, /above the phishing one.*value="95"/s);
  await admin.submit("/settings", { monitorOnly: "true", save: "yes" });
  assert.equal((await site.receive()).hold, undefined);
  assert.match((await admin.get("/overview")).text, /Monitor-only mode is on/);
});

test("entries are added, imported, exported and removed; a bad row adds nothing and is named", async (t) => {
  const site = await openWeb(t, { policy: { block: ["file.example"] } });
  const admin = await site.admin();
  await admin.submit("/lists", {
    list: "allow",
    sender: "billing@shop.example",
    network: "192.0.2.0/24",
    for: "",
    note: "=cmd",
  });
  assert.equal((await site.receive({ aligned: false })).outcomes[0].rule, "allowed");
  const bad = await admin.post("/lists", { unnamed: "block", file: new Blob(["good.example\nnot an address\n"]) });
  assert.match(bad.text, /Nothing was saved\. Line 2/);
  assert.match(
    (
      await admin.submit("/lists", {
        unnamed: "block",
        file: new Blob(["\uFEFFSender;Note\r\na.example;x\r\nb.example;y\r\n"]),
      })
    ).text,
    /New entries: 2/,
  );
  assert.match((await admin.get("/lists/export")).body, /allow,billing@shop\.example,192\.0\.2\.0\/24,,'=cmd/);
  assert.doesNotMatch((await admin.get("/lists?search=B.EXAMPLE")).text, /a\.example/);

  const [fromFile, stored] = site.policy.entries;
  assert.equal((await admin.post("/lists/remove", { id: fromFile.id })).status, 400);
  await admin.submit("/lists/remove", { id: stored.id });
  assert.deepEqual(
    site.policy.entries.map(({ sender }) => sender),
    ["file.example", "a.example", "b.example"],
  );
});

test("exempt recipients, reviewers and protected names are read as people paste them", async (t) => {
  const site = await openWeb(t, { domains: ["example.org", "sub.example.org"] });
  const admin = await site.admin();
  const save = (name: string, text: string) => admin.submit("/lists/people", { name, [name]: text });
  await save("exempt", "Ann@Example.org; sub.example.org\r\n\r\n");
  await save("reviewers", "sales@example.org: ann@example.org, bob@example.org");
  const page = await save("protectedNames", "Whitfield, Dana <dana@home.example>\r\nLi Wei");
  const { exempt, reviewers, protectedNames } = site.policy.settingsFor("");
  assert.deepEqual(exempt, ["ann@example.org", "sub.example.org"]);
  assert.deepEqual(reviewers, { "sales@example.org": ["ann@example.org", "bob@example.org"] });
  assert.deepEqual(protectedNames, [
    { name: "Whitfield, Dana", addresses: ["dana@home.example"] },
    { name: "Li Wei", addresses: [] },
  ]);
  assert.match(page.text, /Whitfield, Dana, dana@home\.example\nLi Wei/);
  assert.match(
    (await admin.post("/lists/people", { name: "reviewers", reviewers: "sales: ann" })).text,
    /reviewers cannot be.*sales: ann/s,
  );
});

test("a name with a comma stays one name, in the file and in two tabs of the form", async (t) => {
  const site = await openWeb(t, { policy: { protectedNames: ["Dana Whitfield, CEO", "Gone Away"] } });
  const admin = await site.admin();
  const [form] = formsOn((await admin.get("/lists/people")).body, "/lists/people");
  await admin.submit("/lists/people", { ...form, protectedNames: "Dana Whitfield, CEO\r\nLi Wei (CFO)" });
  const protectedNames = `${form.protectedNames}\r\nOmar Haddad, Head of IT, omar@home.example`;
  await admin.submit("/lists/people", { ...form, protectedNames });
  assert.deepEqual(site.policy.protectedNames, [
    { name: "Dana Whitfield, CEO", addresses: [] },
    { name: "Omar Haddad, Head of IT", addresses: ["omar@home.example"] },
    { name: "Li Wei (CFO)", addresses: [] },
  ]);
});

test("preferences that were open in another tab undo nothing, and what was saved outlasts the site's default", async (t) => {
  const site = await openWeb(t);
  const ann = await site.user("ann@example.org");
  const [form] = formsOn((await ann.get("/preferences")).body, "/preferences");
  await ann.submit("/preferences", { ...form, "reports.frequency": "never" });
  await ann.submit("/preferences", { ...form, timeZone: "Asia/Tokyo" });
  await site.policy.set("", { language: "de" }, "test");
  const { "reports.frequency": frequency, timeZone, language } = site.policy.settingsFor("ann@example.org");
  assert.deepEqual([frequency, timeZone, language], ["never", "Asia/Tokyo", "en"]);
});

test("the log finds a message by Message-ID, queue ID or address, and tells each recipient's fate", async (t) => {
  const site = await openWeb(t, { policy: { exempt: ["bob@example.org"] } });
  await site.receive({ subject: "Other", risk: 0.1, to: ["cy@example.org"] });
  const { id } = await site.receive({
    subject: "Wanted",
    messageId: "<Abc@shop.example>",
    queueId: "4XyZ12",
    to: ["ann@example.org", "bob@example.org"],
  });
  const admin = await site.admin();
  for (const search of ["<Abc@shop.example>", "4XyZ12", "ann@example.org", "wanted"]) {
    const { text } = await admin.get(`/log?${new URLSearchParams({ search })}`);
    assert.deepEqual([/Wanted.*Held for some/s.test(text), text.includes("Other")], [true, false], search);
  }
  await admin.submit("/quarantine", { action: "release", id });
  const { text } = await admin.get(`/log/${(await site.store.log.search()).items[0].id}`);
  assert.match(text, /ann@example\.orgHeldThe thresholdsReleased.*bob@example\.orgDeliveredThe recipient is exempt/s);
});

test("the overview counts verdicts, lures and targets within its period", async (t) => {
  const site = await openWeb(t);
  for (const risk of [0.1, 0.1, 0.6, 0.99]) await site.receive({ risk });
  await site.receive({ lure: "crypto", to: ["bob@example.org"], at: Date.now() - 3 * 86_400_000 });
  await site.store.log.flush();
  const admin = await site.admin();
  assert.match((await admin.get("/overview?period=day")).text, /Scanned4Suspicious1Phishing1In quarantine now3/);
  assert.match(
    (await admin.get("/overview")).text,
    /Scanned5.*False bill or fee2Cryptocurrency scam1.*ann@example\.org2bob@example\.org1/s,
  );
});

test("a pasted link and a dropped message are judged, and nothing is stored", async (t) => {
  const site = await openWeb(t, { limits: { messageSize: "100KB" } });
  const admin = await site.admin();
  const before = await site.dump();
  assert.match(
    (await admin.post("/check", { url: "hxxp://paypa1-login[.]example/signin" })).text,
    /Leads tohttp:\/\/paypa1-login\.example\/signin/,
  );
  assert.match(
    (await admin.post("/check", { message: new Blob([sample("phishing")]) })).text,
    /Your account has been limited.*Log in to PayPal/s,
  );
  assert.equal((await admin.post("/check", { url: "no address" })).status, 400);
  assert.equal((await admin.post("/check", { message: new Blob([Buffer.alloc(110_000)]) })).status, 413);
  assert.equal(await site.dump(), before);
});

test("decisions download as a labelled folder, and what a release taught can be forgotten", async (t) => {
  const site = await openWeb(t);
  const [bad, good] = [await site.receive(), await site.receive({ aligned: true }), await site.receive()];
  const admin = await site.admin();
  await admin.submit("/quarantine", { action: "confirm", id: bad.id });
  await admin.submit("/quarantine", { action: "not-phishing", id: good.id });
  execFileSync("tar", ["-xzC", site.folder], { input: (await admin.post("/lists/feedback/export")).bytes });
  const mailIn = (label: string) =>
    readdirSync(join(site.folder, "decisions", label)).map((name) =>
      readFileSync(join(site.folder, "decisions", label, name)),
    );
  assert.deepEqual([mailIn("phishing"), mailIn("legit")], [[bad.raw], [good.raw]]);

  assert.match((await admin.get("/lists/feedback")).text, /billing@shop\.example.*Everyone/s);
  await admin.submit("/lists/feedback/forget", { id: site.policy.releasedSenders[0].id });
  assert.equal((await site.receive({ aligned: true })).outcomes[0].action, "quarantine");
});
