// Everything in a store of the last release is still there after the migrations, and can be worked with.

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { Client } from "pg";
import { inject, type TestContext, test, vi } from "vitest";
import { verifyClick } from "../../src/edit/click-link.js";
import { addressKey } from "../../src/history/keys.js";
import { openHistory } from "../../src/history/open-history.js";
import { installedPath } from "../../src/installation.js";
import { readMessage } from "../../src/mail/read-message.js";
import { Audit } from "../../src/store/access/audit.js";
import { Passes } from "../../src/store/access/passes.js";
import { targetKey } from "../../src/store/log-keys.js";
import { readMark } from "../../src/store/marks.js";
import { storeFile } from "../../src/store/sqlite.js";
import { newDatabase } from "../support/postgres.js";
import { ADMIN, openSite } from "../support/site.js";

const SOON_AFTER = new Date("2027-01-02T19:00Z");
const LOG_ID = "1kbbq2tus5p4cjn854og";
const LINK = "http://pay-secure.example/signin/verify.php?id=8841";
const HASH_AS_SENT = "3e342e9c7e6aebffeedb32455046867cfa0ad2c886c2384afc748ff0d3668ef1";
const COOKIE = "ed4387fa4c7fce52f6721309625769b3907be2a81f703732b663fa21c83e4ffd";
const CLICK_TOKEN =
  "MWtiYnEydHVzNXA0Y2puODU0b2cKd2FybmVkQGV4YW1wbGUub3JnCmh0dHA6Ly9wYXktc2VjdXJlLmV4YW1wbGUvc2lnbmluL3ZlcmlmeS5waHA_aWQ9ODg0MQ.qpagLEGAja6voQXFNUTonQz";

const dump = (name: string) => readFileSync(installedPath(`test-fixtures/store-2ba2a98/${name}.sql`), "utf8");

async function upgraded(t: TestContext) {
  vi.useFakeTimers({ toFake: ["Date"], now: SOON_AFTER, shouldAdvanceTime: true });
  const dataDir = mkdtempSync(join(tmpdir(), "mailweir-"));
  t.onTestFinished(() => {
    vi.useRealTimers();
    rmSync(dataDir, { recursive: true });
  });
  const postgres = inject("postgres");
  if (!postgres) {
    new Sqlite(storeFile(dataDir)).exec(dump("sqlite")).close();
    return openSite(t, { dataDir });
  }
  const url = await newDatabase(postgres);
  const client = new Client(url);
  await client.connect();
  await client.query(dump("postgres")).finally(() => client.end());
  return openSite(t, { store: { url } });
}

test("held copies keep their state, bytes and reasons, learn their log ID, and can be released", async (t) => {
  const { store, review, hop } = await upgraded(t);
  const copies = (await store.quarantine.list({ state: "any" })).items.toReversed();
  assert.deepEqual(
    copies.map(({ recipient, state, label, requestedAt, reply }) => [
      recipient,
      state,
      label,
      requestedAt !== null,
      reply,
    ]),
    [
      ["held@example.org", "held", null, false, null],
      ["Asked+x@example.org", "held", null, true, null],
      ["waiting@example.org", "releasing", null, false, "452 4.2.2 Mailbox full"],
      ["released@example.org", "released", "legitimate", false, "250 Ok: queued as Q3"],
      ["confirmed@example.org", "confirmed", "phishing", false, null],
      ["refused@example.org", "held", null, false, "550 5.1.1 No such user"],
    ],
  );
  for (const { id } of copies) {
    const { logId, subject, assessment, envelope } = await store.quarantine.get(id);
    assert.deepEqual(
      [logId, subject, assessment.reasons[0].code, assessment.links[0].target, envelope.sender],
      [LOG_ID, "Prüfen Sie Ihr Konto", "wording-credential", LINK, "alert@sender.example"],
    );
    assert.equal(hash("sha256", await store.quarantine.raw(id)), HASH_AS_SENT);
  }
  assert.equal(
    (await store.quarantine.list({ search: "prufen pay-secure.example", mailboxes: ["asked@example.org"] })).items
      .length,
    1,
  );

  assert.equal((await review.release(ADMIN, copies[0].id, { notPhishing: true })).status, "delivered");
  const [{ raw }] = hop.deliveries;
  assert.equal(hash("sha256", raw.subarray(-copies[0].size)), HASH_AS_SENT);
  assert.match(raw.toString(), new RegExp(`^Received: from client.example.*^X-Mailweir-ID: ${LOG_ID}`, "ms"));
});

test("what waited in the outbox goes out once, each to its own recipient", async (t) => {
  const { store, run, hop } = await upgraded(t);
  for (const _ of [1, 2]) await run("outbox");
  assert.deepEqual(
    hop.deliveries.map(({ recipients, raw }) => [...recipients, readMessage(raw).subject]),
    [
      ["one@example.org", "Report one"],
      ["two@example.org", "Report two"],
      ["waiting@example.org", "[Phishing] Prüfen Sie Ihr Konto"],
    ],
  );
  assert.equal((await store.outbox.list("failed", 0, 9))[0].recipient, "refused@example.org");
});

test("the log, counters, clicks and report marks are there, and old click links work", async (t) => {
  const { store } = await upgraded(t);
  for (const search of [
    "<sample-phishing@pay-secure.example>",
    "warned@example.org",
    "Q1",
    "prufen",
    "link:pay-secure.example",
    "from:sender.example",
    "lure:credential",
  ]) {
    assert.deepEqual(
      (await store.log.search({ search })).items.map(({ id }) => id),
      [LOG_ID],
    );
  }
  assert.equal((await store.log.search({ verdict: "clean" })).items[0].subject, "Notes from Tuesday's meeting");
  const { outcomes, links, lure } = await store.log.get(LOG_ID);
  assert.deepEqual(
    [outcomes.filter(({ heldId }) => heldId).length, outcomes[6].action, links, lure],
    [6, "rewrite", [LINK], "credential"],
  );
  const verdicts = await store.counts.totals("verdict", { since: 0 });
  assert.deepEqual(verdicts.map(({ key, count }) => `${count} ${key}`).sort(), ["1 clean", "1 phishing"]);
  const targets = await store.counts.totals("target", { since: 0 });
  assert.ok(targets.length > 0);
  for (const { key, count } of targets)
    assert.equal((await store.log.search({ keys: [targetKey(key)], counted: true })).items.length, count);
  const [{ target, logId, recipient }] = (await store.clicks.search({ search: "pay-secure.example" })).items;
  assert.deepEqual([target, logId, recipient], [LINK, LOG_ID, "warned@example.org"]);
  assert.deepEqual(verifyClick(CLICK_TOKEN, await store.keys.secret("click")), {
    url: LINK,
    message: LOG_ID,
    recipient,
  });
  assert.equal(await readMark(store.db, "report held@example.org"), 1798827615989);
});

test("settings, lists and feedback are in force", async (t) => {
  const { policy } = await upgraded(t);
  const own = policy.settingsFor("held@example.org");
  assert.deepEqual([own["thresholds.suspicious"], own["actions.suspicious"], own.language], [0.4, "tag", "de"]);
  assert.deepEqual(
    policy.protectedNames.map(({ name, addresses }) => [name, addresses]),
    [["Dana Whitfield", ["dana@example.org"]]],
  );
  assert.deepEqual(
    policy.entries.map(({ list, sender, network, scope, authority, note }) => [
      list,
      sender,
      network,
      scope,
      authority,
      note,
    ]),
    [
      ["block", "bad.example", "", "", "administrator", "Seen in May"],
      ["allow", "news@shop.example", "192.0.2.0/24", "", "administrator", ""],
      ["allow", "friend@post.example", "", "you@example.org", "user", ""],
    ],
  );
  assert.deepEqual(
    policy.releasedSenders.map(({ sender, lure, hosts }) => [sender, lure, hosts]),
    [["billing@shop.example", "payment", ["pay.shop.example"]]],
  );
});

test("known senders stay known", async (t) => {
  const history = await openHistory((await upgraded(t)).store);
  const addresses = ["regular@supplier.example", "customer@other.example", "stranger@other.example"];
  const records = await history.read(addresses.map(addressKey));
  const known = addresses.map((address) => records.get(addressKey(address))?.mail.map(([how]) => how));
  assert.deepEqual(known, [["earlier"], ["earlier"], undefined]);
});

test("people stay signed in, and tokens and the audit log are kept", async (t) => {
  const { store } = await upgraded(t);
  const passes = new Passes(store);
  assert.equal((await passes.find("cookie", COOKIE)).holder, "held@example.org");
  assert.equal((await passes.list("token", { holder: "helpdesk" }, 9))[0].role, "scanner");
  const [{ holder, action }] = (await new Audit(store).search({ search: "192.0.2.9" })).items;
  assert.deepEqual([holder, action], [ADMIN.name, "release"]);
});
