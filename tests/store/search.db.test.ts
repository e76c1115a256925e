// The log and the quarantine find mail by what it carries, and as people type.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { test } from "vitest";
import { notesOn } from "../../src/scan/attachments.js";
import { areAlike, fingerprintOf } from "../../src/scan/fingerprint.js";
import { newId } from "../../src/store/ids.js";
import { hostKey, hostsUnder, textKeys } from "../../src/store/log-keys.js";
import { expireRecords } from "../../src/store/retention.js";
import { DAY_MS } from "../../src/time.js";
import { link, mail, openSite } from "../support/site.js";

const letter = (name, number) =>
  `Dear ${name},\nyour parcel ${number} could not be delivered today, because nobody was at home to sign for it.\n` +
  `Please confirm your address at https://p${number}.example/x and pay the small fee within two days, ` +
  "or we must send the parcel back to its sender.\nKind regards, your delivery team";
const file = (filename, contentType = "application/pdf") => ({
  filename,
  contentType,
  content: () => Buffer.from(filename),
});
const SUBJECT = "Ihre Überweisung ist fällig";

async function siteWithPhish(t) {
  const site = await openSite(t);
  const at = Date.now() - 9 * DAY_MS;
  const phish = mail({
    subject: SUBJECT,
    from: "service@pay.example",
    sender: "b-17@mta.bulk.example",
    to: ["sales@example.org"],
    links: [link("https://ann@login.evil.example:8443/a", 0.9), link("http://xn--bcher-kva.example/", 0.2)],
    lure: "payment",
  });
  Object.assign(phish.scan, {
    attachments: notesOn([file("Rechnung März.pdf")]),
    fingerprint: fingerprintOf(letter("Ann", 1)),
  });
  const outcomes = site.policy.decide(phish);
  await site.store.quarantine.hold({ ...phish, raw: Buffer.from("x"), trace: "", outcomes, at });
  site.store.log.add({ ...phish, id: newId(at), size: 1, result: "accepted", outcomes });
  await site.receive({ subject: "Ist Ihre Post da?", lure: "credential", links: [link("https://notevil.test/", 0.9)] });
  return site;
}

test("the log and the quarantine find the same message by each thing that it carries", async (t) => {
  const { store } = await siteWithPhish(t);
  const mailboxesOf = (address) => (address === "bob@example.org" ? [address, "sales@example.org"] : []);
  const found = async (search) =>
    [await store.log.search({ search, mailboxesOf }), await store.quarantine.list({ search, mailboxesOf })].map(
      ({ items }) => items.map(({ subject }) => subject),
    );
  for (const search of [
    "login.evil.example",
    "evil.example",
    "*.evil.example",
    "link:Evil.Example",
    "link:bücher.example",
    "hxxps://login[.]evil[.]example/a",
    "service@pay[.]example",
    "<service[at]pay(.)example>",
    "bulk.example",
    "from:mta.bulk.example",
    "@pay.example",
    'file:"rechnung märz.pdf"',
    "rechnung",
    hash("sha256", "Rechnung März.pdf").toUpperCase(),
    "lure:payment",
    "uberweisung",
    "ueberweisung",
    "ÜBERWEISUNG",
    '"ist fallig"',
    "„Ihre Überweisung“ evil.example pay.example",
    "bob@example.org",
    "to:bob@example.org",
  ])
    assert.deepEqual(await found(search), [[SUBJECT], [SUBJECT]], search);
  for (const search of [
    '"ihre ist"',
    "from:evil.example",
    "lure:credential evil.example",
    "to:service@pay.example",
    "%",
  ])
    assert.deepEqual(await found(search), [[], []], search);
});

test("an entry keeps its files, is found by key and similar text, and leaves no key behind", async (t) => {
  const { store } = await siteWithPhish(t);
  const count = async (...keys) => (await store.log.search({ keys })).items.length;
  assert.deepEqual(
    [
      await count(hostKey("evil.example")),
      await count(hostsUnder("evil.example")),
      await count(hostsUnder("vil.example")),
    ],
    [0, 1, 0],
  );
  const other = fingerprintOf(letter("Bob", 88123));
  const [entry] = (await store.log.search({ keys: textKeys(other) })).items;
  assert.ok(areAlike(entry.fingerprint, other));
  assert.deepEqual(entry.attachments, [
    { name: "Rechnung März.pdf", type: "application/pdf", size: 18, sha256: hash("sha256", "Rechnung März.pdf") },
  ]);
  await expireRecords(store.db, Date.now() + DAY_MS, Date.now());
  assert.deepEqual(await store.db.selectFrom("log_keys").selectAll().execute(), []);
});

test("other texts are not alike, and pictures do not push a document out of the log", () => {
  const other = "Dear Ann, the minutes of today's meeting are on the shared drive. Kind regards, your delivery team";
  assert.ok(!areAlike(fingerprintOf(letter("Ann", 1)), fingerprintOf(other)));
  assert.ok(!areAlike(fingerprintOf("See attached"), fingerprintOf("See attached")));
  const notes = notesOn([
    ...Array.from({ length: 50 }, (_, n) => file(`${n}.png`, "image/png")),
    file(`${"x".repeat(900)}.exe`),
  ]);
  assert.deepEqual([notes.length, notes[0].name.length, notes[0].name.slice(-4)], [20, 150, ".exe"]);
});
