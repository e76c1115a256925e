// Erasing a person. The store is filled so that every table names her, and then every table and file is searched.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { inject, type TestContext, test } from "vitest";
import { TABLE_RULES } from "../../src/erasure/tables.js";
import { today } from "../../src/history/history.js";
import { Lesson } from "../../src/history/lesson.js";
import { openHistory } from "../../src/history/open-history.js";
import { Audit } from "../../src/store/access/audit.js";
import { raiseMark } from "../../src/store/marks.js";
import { issueLink } from "../../src/web/access/links.js";
import { filesNaming } from "../support/files-naming.js";
import { runCli } from "../support/gateway.js";
import { link } from "../support/site.js";
import { WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const [HER, ALIAS, BOB] = ["zofia@example.org", "quillon@example.org", "bob@example.org"];
/** Her address in any form, her alias, her name, and what her mail says. */
const ANY_TRACE = /zofia|quillon|hersecret/i;

async function siteWithHer(t: TestContext) {
  const site = await openWeb(t, { events: {}, aliases: `${ALIAS} ${HER}` });
  const { store, policy } = site;
  const raw = (text: string) => Buffer.from(`Subject: x\r\n\r\n${text}\r\n`);
  const about = { risk: 0.7, subject: "hersecret", raw: raw("hersecret ".repeat(3000)), messageId: "<hersecret@x>" };
  await site.receive({ ...about, to: ["Zofia+shop@example.org"], links: [link("https://hersecret.example/", 0.9)] });
  await site.receive({ ...about, to: [BOB], from: HER, name: "Zofia Quillon" });
  const released = await site.receive({ ...about, to: [ALIAS] });
  const shared = await site.receive({ risk: 0.7, subject: "For both", to: [HER, BOB] });
  const mention = { risk: 0.1, subject: `Ask ${HER}`, links: [link("https://x.example/?u=zofia%40example.org", 0.1)] };
  await site.receive({ ...mention, to: [BOB] });

  const her = await site.user(HER);
  await her.submit("/quarantine", { action: "release", id: released.id });
  const [{ id: logId }] = (await store.log.search({ search: "For both" })).items;
  const click = { target: "https://x.example/", logId, client: "192.0.2.44", risk: 0.5, step: "continued" } as const;
  for (const recipient of [HER, BOB]) await store.clicks.record({ ...click, recipient });
  await new Audit(store).record({ holder: "admin", client: "" }, "download", `${logId} to ${HER}: hersecret`, {
    recipient: HER,
  });
  await policy.set(HER, { language: "de" }, HER);
  const protectedNames = [{ name: "Zofia Quillon", addresses: [HER] }, { name: "Bob Hale" }];
  await policy.set("", { exempt: [ALIAS, "abuse@example.org"], protectedNames }, HER);
  const entry = { list: "block", network: "", note: "" } as const;
  await policy.addEntries([{ ...entry, sender: "hersecret.example", for: HER }], HER, "user");
  await policy.addEntries([{ ...entry, sender: "bad.example", for: "", note: `Seen by ${HER}` }], HER);
  await policy.rememberReleased({
    sender: "a@b.example",
    scope: HER,
    authority: "user",
    lure: null,
    hosts: [],
    codes: [],
  });
  await raiseMark(store.db, `report ${HER}`, 1);
  await store.directory.replace([], [{ address: HER, aliases: [ALIAS], name: "Zofia", nameKeys: [], groups: [] }]);
  const rule = JSON.stringify({ name: "iso", when: "false", says: "x", weight: 1 });
  await store.db.insertInto("site_rules").values({ id: "1", rule, changed_by: HER }).execute();
  await store.retractions.request([{ log_id: logId, account: HER }], "admin", null);
  const taken = { held_id: released.id, log_id: logId, account: HER, digest: "", place: "{}", top: Buffer.from(HER) };
  await store.db.insertInto("retracted_copies").values(taken).execute();
  const kept = { id: logId, action: "quarantine", assessment: "{}", raw: raw(`To ${HER}`) } as const;
  await store.db.insertInto("trial_mail").values(kept).execute();
  const thanks = { sender: "", recipient: HER, messageId: "", raw: raw("Thanks") };
  for (const reporter of [HER, BOB])
    await store.reports.add({ reporter, logId, state: "open", mail: { subject: "x" }, raw: raw(`To ${HER}`) }, thanks);

  const history = await openHistory(store);
  const lesson = new Lesson(today());
  for (const [name, address] of [
    ["Zofia Quillon", HER],
    ["Bob Hale", BOB],
  ])
    lesson.notePerson({ name, address, party: "example.org" }, "from", true);
  lesson.note(history.hashed.message("<1@x>"), "sent", history.hashed.hash(HER));
  history.teach(lesson);
  await history.close();
  return { ...site, shared, her, herHash: history.hashed.hash(HER) };
}

async function tablesNaming({ store }: Pick<Awaited<ReturnType<typeof openWeb>>, "store">, trace: RegExp) {
  await store.log.flush();
  const tables = (await store.db.introspection.getTables()).map(({ name }) => name).sort();
  const naming: string[] = [];
  for (const table of tables) {
    const { rows } = await sql<object>`select * from ${sql.table(table)}`.execute(store.db);
    if (rows.some((row) => trace.test(Object.values(row).join("\n")))) naming.push(table);
  }
  return { tables, naming };
}

test("nothing of her is left in any table or file, and other people keep their mail and settings", async (t) => {
  const site = await siteWithHer(t);
  const { store, policy, config } = site;
  const before = await tablesNaming(site, ANY_TRACE);
  assert.deepEqual(before.tables, Object.keys(TABLE_RULES).sort(), "give each table its rule in src/erasure/tables.ts");
  const personal = before.tables.filter((table) => TABLE_RULES[table] !== "impersonal");
  assert.deepEqual(before.naming, personal, "give her a row in each table, in siteWithHer");
  if (!inject("postgres")) {
    // As the first release deleted mail.
    await sql`pragma secure_delete = off`.execute(store.db);
    const long = Buffer.from("hersecret ".repeat(50_000));
    await store.quarantine.delete((await site.receive({ to: [BOB], raw: long })).id);
    await store.log.flush();
    assert.notEqual(filesNaming(config.dataDir, ANY_TRACE), "");
  }

  const admin = await site.admin();
  const dump = await site.dump();
  const shown = await admin.post("/erase", { address: HER });
  assert.match(shown.text, /held copies3To be deleted/);
  assert.match(shown.text, /held copies from them to others1To be deleted/);
  assert.equal(await site.dump(), dump);

  const file = join(site.folder, "her.jsonl");
  const { stdout, stderr, code } = await runCli(["erase", HER, "--export", file, "--yes", "--config", site.configFile]);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /Erased\.\n$/);
  assert.deepEqual((await tablesNaming(site, ANY_TRACE)).naming, []);
  assert.ok(!(await site.dump()).includes(site.herHash));
  if (!inject("postgres")) assert.equal(filesNaming(config.dataDir, ANY_TRACE), "");

  assert.equal(statSync(file).mode & 0o077, 0);
  const records = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(records.filter(({ raw }) => raw?.includes("hersecret")).length, 3);
  const both = records.filter(({ subject }) => subject === "For both");
  assert.equal(both.length, 2);
  assert.doesNotMatch(JSON.stringify(both), /bob@/);
  assert.ok(!records.some(({ subject, hash }) => hash || subject?.startsWith("Ask")));

  await policy.refresh();
  assert.equal((await site.her.get("/quarantine")).status, 303);
  assert.deepEqual(policy.settingsFor("").exempt, ["abuse@example.org"]);
  assert.deepEqual(policy.settingsFor("").protectedNames, [{ name: "Bob Hale", addresses: [] }]);
  assert.deepEqual(
    policy.entries.map(({ sender, note }) => [sender, note]),
    [["bad.example", "Seen by erased"]],
  );
  assert.deepEqual((await site.audited()).slice(0, 1).join().split(" ").at(-1), "erase");
  assert.ok((await site.audited()).includes("erased release"));
  assert.deepEqual(
    (await store.clicks.search()).items.map(({ recipient }) => recipient),
    [BOB],
  );
  const [entry] = (await store.log.search({ search: `${BOB} For both` })).items;
  assert.deepEqual([entry.envelope.recipients, entry.outcomes.length], [[BOB], 1]);
  await admin.submit("/quarantine", { action: "release", id: entry.outcomes[0].heldId });
  assert.deepEqual(site.hop.deliveries.at(-1).recipients, [BOB]);
  assert.ok(site.hop.deliveries.at(-1).raw.includes("Pay."));
});

test("mail that has yet to reach others stays whole, is reported, and goes once they have it", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  const raw = Buffer.from(`To: ${HER}, ${BOB}\r\n\r\nPay.\r\n`);
  const { hold } = await site.receive({ to: [HER, BOB], raw });
  const bobs = hold.copies.find(({ recipient }) => recipient === BOB).id;
  const first = await admin.post("/erase/confirm", { address: HER });
  assert.match(first.text, /Erased, except what is kept.*held messages for others that name them1Kept/s);
  assert.deepEqual(await site.store.quarantine.raw(bobs), raw);
  assert.deepEqual((await tablesNaming(site, ANY_TRACE)).naming, ["held_messages"]);

  await admin.submit("/quarantine", { action: "release", id: bobs });
  assert.match(
    (await admin.post("/erase/export", { address: HER })).body,
    /^\{"about":\["zofia@example.org"\][^\n]*\n$/,
  );
  assert.match((await admin.post("/erase/confirm", { address: HER })).text, /Erased\./);
  assert.deepEqual((await tablesNaming(site, ANY_TRACE)).naming, []);
});

test("a correspondent's mail and block entry go, and their export does not say who blocked them", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  const address = "zofia@shop.example";
  await site.receive({ to: [BOB], from: address, subject: "hersecret" });
  await site.policy.addEntries(
    [{ list: "block", sender: address, network: "", for: "ann@example.org", note: "Rude" }],
    "ann@example.org",
    "user",
  );
  const { body } = await admin.post("/erase/export", { address });
  assert.match(body, /hersecret.*allow and block entries/s);
  assert.doesNotMatch(body, /ann@|Rude/);
  await admin.post("/erase/confirm", { address });
  assert.deepEqual([(await tablesNaming(site, ANY_TRACE)).naming, site.policy.entries], [[], []]);
});

test("a stopped campaign leaves no subject of her report, and her export tells nothing of mail that she handled", async (t) => {
  const site = await openWeb(t, { events: {} });
  const [admin, program] = [await site.admin(), await site.program()];
  for (const hasExpired of [true, false]) {
    const body = `From: a@odd.example\r\nSubject: hersecret ${hasExpired}\r\n\r\nPay.\r\n`;
    const { id } = (await program.request(`/api/v1/reports?reporter=${HER}`, { method: "POST", body })).json;
    assert.equal((await program.request(`/api/v1/campaigns/${id}/stop`, { method: "POST" })).status, 200);
    if (hasExpired) await site.store.db.deleteFrom("phishing_reports").execute();
  }
  const { id } = await site.receive({ to: [BOB], subject: "Bob's own" });
  const desk = await issueLink(site.passes, site.web.url, HER, "command line", "help-desk");
  await (await new WebClient(site.web.url).signIn(desk())).submit("/quarantine", { action: "confirm", id });
  await site.post.idle();

  const { body } = await admin.post("/erase/export", { address: HER });
  assert.match(body, new RegExp(`"action":"confirm","detail":"${id}"`));
  assert.doesNotMatch(body, /bob/i);
  await admin.post("/erase/confirm", { address: HER });
  assert.deepEqual((await tablesNaming(site, ANY_TRACE)).naming, []);
});

test("nothing goes without --yes, after a failed export, or by an administrator's own hand", async (t) => {
  const site = await openWeb(t);
  const { id } = await site.receive({ to: [HER] });
  await site.store.log.flush();
  const cli = (...args: string[]) => runCli(["erase", HER, ...args, "--config", site.configFile]);
  assert.match((await cli()).stdout, /held copies +1 +To be deleted.*Nothing was removed/s);
  assert.match((await cli("--yes", "--export", site.configFile)).stderr, /EEXIST.*nothing was removed/);
  assert.ok(existsSync(site.configFile));
  const herself = await new WebClient(site.web.url).signIn(
    (await issueLink(site.passes, site.web.url, HER, "command line", "admin"))(),
  );
  assert.match((await herself.post("/erase/confirm", { address: HER })).text, /cannot erase yourself/);
  assert.ok(await site.store.quarantine.get(id));
});
