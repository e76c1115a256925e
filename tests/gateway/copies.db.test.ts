// Recipients' own copies, on the real pipeline, store and outbox. The test stands in for the front.
import assert from "node:assert/strict";
import { pino } from "pino";
import { type TestContext, test } from "vitest";
import { subjectTag } from "../../src/catalogue/catalogue.js";
import { MailError } from "../../src/delivery/mail-error.js";
import { applyEdits } from "../../src/edit/apply-edits.js";
import { BANNER_RULE } from "../../src/edit/banner.js";
import { verifyClick } from "../../src/edit/click-link.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import type { Arrival, HandOver } from "../../src/gateway/pipeline.js";
import { headerValue } from "../../src/mail/header-block.js";
import { readMessage } from "../../src/mail/read-message.js";
import { openFilter } from "../../src/service/open-filter.js";
import { DAY_MS, MINUTE_MS } from "../../src/time.js";
import { ADMIN, mail, openSite } from "../support/site.js";

const at = (...names: string[]) => names.map((name) => `${name}@example.org`);
const message = (text = "See https://pay.odd.example/1\r\n") =>
  Buffer.from(
    `From: billing@shop.example\r\nSubject: Invoice\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n${text}`,
  );
const SETTINGS = {
  web: { publicUrl: "https://review.example.org" },
  policy: {
    headersOnly: at("forwarder"),
    users: {
      "watcher@example.org": { monitorOnly: true },
      "greta@example.org": { language: "de" },
      "strict@example.org": { actions: { suspicious: "quarantine" } },
    },
  },
};

async function openGateway(t: TestContext, settings = {}, risk = 0.7) {
  const site = await openSite(t, { ...SETTINGS, ...settings });
  const { store, hop } = site;
  const scanner = {
    scan: async () => mail({ risk }).scan,
    planEdits: async (...input: Parameters<typeof planEdits>) => planEdits(...input),
  };
  const { pipeline, services } = await openFilter({ ...site, scanner, logger: pino({ enabled: false }) });
  const key = await store.keys.secret("click");
  const passed: { recipients: readonly string[]; raw: Buffer }[] = [];
  const begin = (to: string[], handOver: HandOver, more: Partial<Arrival> = {}) => {
    const envelope = { sender: "billing@shop.example", recipients: to, client: { address: "192.0.2.1" } };
    return pipeline.process({ front: "smtp", envelope, raw: message(), trace: () => "", ...more }, handOver);
  };
  return {
    ...site,
    passed,
    begin,
    /** Resolves when the outbox has made its first attempts. */
    async send(to: string[], more: Partial<Arrival> = {}) {
      const pass: HandOver = async ({ recipients, edits }) => {
        if (recipients.length > 0)
          passed.push({ recipients, raw: Buffer.concat(applyEdits(more.raw ?? message(), edits)) });
        return "accepted";
      };
      await begin(to, pass, more);
      await services.post.idle();
    },
    /** Gets as far as the front, and no further, as when the process dies. */
    killed: (to: string[]) => new Promise<void>((reached) => void begin(to, () => new Promise(() => reached()))),
    outboxAfter: (ms: number) => services.post.sendDue(Date.now() + ms),
    copiesFor: (name: string) =>
      [...passed, ...hop.deliveries].flatMap(({ recipients, raw }) => (recipients.includes(at(name)[0]) ? [raw] : [])),
    clickIn: (raw: Buffer) => verifyClick(/click\/(\S+)/.exec(readMessage(raw).text)?.[1] ?? "", key),
    stored: async () => (await store.db.selectFrom("held_messages").select("id").execute()).length,
    entry: async () => store.log.get((await store.log.search()).items[0].id),
  };
}

test("each recipient gets their own edit, language and click links, under one ID, and nothing stays behind", async (t) => {
  const site = await openGateway(t);
  const names = ["ann", "greta", "watcher", "forwarder", "bob"];
  await site.send(at(...names));
  const { id } = await site.entry();
  for (const name of names) {
    const [raw, ...more] = site.copiesFor(name);
    const { subject, headers } = readMessage(raw);
    assert.deepEqual([more, headerValue(headers, "x-mailweir-id")], [[], id]);
    if (["watcher", "forwarder"].includes(name)) assert.ok(raw.toString().endsWith(message().toString()));
    else {
      assert.equal(subject, `${subjectTag("suspicious", name === "greta" ? "de" : "en")} Invoice`);
      assert.deepEqual(site.clickIn(raw), { url: "https://pay.odd.example/1", message: id, recipient: at(name)[0] });
    }
  }
  assert.deepEqual(site.passed[0].recipients, at("watcher", "forwarder"));
  assert.deepEqual([await site.stored(), await site.store.quarantine.count({ state: "any" })], [0, 0]);
});

test("clean mail, and edited mail for one recipient, never touch the outbox", async (t) => {
  const [clean, risky] = [await openGateway(t, {}, 0.1), await openGateway(t)];
  await clean.send(at("ann", "greta", "watcher"));
  await risky.send(at("greta"));
  for (const { passed, hop } of [clean, risky]) assert.deepEqual([passed.length, hop.connections], [1, []]);
});

test("a recipient elsewhere, to whom one of the site's clients writes too, gets it unedited through the front", async (t) => {
  const site = await openGateway(t, { ownNetworks: ["192.0.2.0/24"] });
  await site.send([...at("ann"), "customer@other.example"]);
  assert.deepEqual(
    [site.passed[0].recipients, site.hop.deliveries[0].recipients],
    [["customer@other.example"], at("ann")],
  );
  assert.doesNotMatch(site.passed[0].raw.toString(), /suspicious/i);
});

test("own copies are stored before the front may answer, and withdrawn if it does not accept", async (t) => {
  const site = await openGateway(t);
  const defer = async () => {
    assert.equal((await site.store.outbox.list("queued", 0, 9)).length, 2);
    await site.outboxAfter(0);
    throw new MailError(452, "4.3.1", "Disk full");
  };
  await assert.rejects(site.begin(at("watcher", "ann", "bob", "strict"), defer), /Disk full/);
  await site.outboxAfter(DAY_MS);
  assert.deepEqual([site.hop.deliveries, await site.stored()], [[], 0]);
});

for (const retry of ["before they are sent", "after they are sent", "never"]) {
  test(`after a kill, own copies arrive once if the client retries: ${retry}`, async (t) => {
    const site = await openGateway(t);
    const to = at("watcher", "ann", "bob");
    await site.killed(to);
    if (retry === "after they are sent") await site.outboxAfter(2 * MINUTE_MS);
    await assert.rejects(site.begin(to, () => Promise.reject(new Error("The next hop is away"))));
    if (retry !== "never") await site.send(to);
    await site.outboxAfter(DAY_MS);
    assert.deepEqual([site.copiesFor("ann").length, site.copiesFor("bob").length, await site.stored()], [1, 1, 0]);
  });
}

test("a message that is sent again after its 250 is delivered again, even while the first copies wait", async (t) => {
  const site = await openGateway(t);
  await site.hop.stop();
  for (const _ of [1, 2]) await site.send(at("watcher", "ann"));
  assert.match((await site.entry()).outcomes[1].waiting, /^451 /);
  await site.hop.listen();
  await site.outboxAfter(2 * MINUTE_MS);
  assert.equal(site.copiesFor("ann").length, 2);
});

test("a copy that is refused, or deferred for five days, is held; the rest of its batch arrives once", async (t) => {
  const site = await openGateway(t, { web: undefined });
  const replies = { "RCPT TO:<gone@example.org>": "550 5.1.1 Unknown", "RCPT TO:<full@example.org>": "452 4.2.2 Full" };
  site.hop.script = (command) => replies[command];
  await site.send(at("watcher", "gone", "ann", "bob", "full"));
  await site.outboxAfter(6 * DAY_MS);
  assert.deepEqual(
    site.hop.deliveries.map(({ sender, recipients }) => [sender, recipients]),
    [["billing@shop.example", at("ann", "bob")]],
  );
  const entry = await site.entry();
  const [full, gone] = (await site.store.quarantine.list()).items;
  assert.deepEqual([gone.reply, full.reply, gone.logId], [...Object.values(replies), entry.id]);
  assert.deepEqual(
    entry.outcomes.map(({ heldId }) => heldId),
    [undefined, gone.id, undefined, undefined, full.id],
  );
  site.hop.script = () => undefined;
  assert.equal((await site.review.release(ADMIN, gone.id)).status, "delivered");
  assert.ok(site.copiesFor("gone")[0].includes(BANNER_RULE));
});

test("deleting a held copy leaves the bytes that a waiting one needs", async (t) => {
  const site = await openGateway(t);
  await site.hop.stop();
  await site.send(at("watcher", "strict", "ann"));
  assert.ok(await site.review.delete(ADMIN, (await site.store.quarantine.list()).items[0].id));
  await site.hop.listen();
  await site.outboxAfter(2 * MINUTE_MS);
  assert.deepEqual([site.copiesFor("ann").length, await site.stored()], [1, 0]);
});

test("a delivery is not made again because the store was away when it ended", async (t) => {
  const site = await openGateway(t);
  const { outbox } = site.store;
  const { settle } = outbox;
  outbox.settle = () => {
    outbox.settle = settle;
    return Promise.reject(new Error("The disk is full"));
  };
  await site.send(at("watcher", "ann"));
  await site.outboxAfter(DAY_MS);
  assert.equal(site.copiesFor("ann").length, 1);
});

test("1,000 recipients cost one stored message and a dozen transactions, and each gets the right edit once", async (t) => {
  const site = await openGateway(t);
  const to = at("watcher", "greta", ...Array.from({ length: 998 }, (_, number) => `user${number}`));
  let stored = 0;
  site.hop.script = async (command) => {
    if (command === "DATA") stored = Math.max(stored, await site.stored());
    return undefined;
  };
  await site.send(to);
  assert.deepEqual([...site.passed, ...site.hop.deliveries].flatMap(({ recipients }) => recipients).sort(), to.sort());
  assert.deepEqual([site.hop.deliveries.length, stored], [11, 1]);
  assert.equal(readMessage(site.copiesFor("greta")[0]).subject, `${subjectTag("suspicious", "de")} Invoice`);
  assert.equal(site.clickIn(site.copiesFor("user7")[0]).recipient, undefined);
});

const MANY_LINKS = message(Array.from({ length: 400 }, (_, number) => `https://a.example/${number}\r\n`).join(""));
const marksOf = (raw: Buffer) =>
  ["/click/", BANNER_RULE, "Reason-For-Risk", "[Suspicious]"].filter((mark) => raw.includes(mark));

test("a copy that is too large loses its click links, then its banner, then its reasons, and is then held", async (t) => {
  const site = await openGateway(t);
  const offered: number[] = [];
  site.hop.script = (_, delivery) =>
    delivery && offered.push(marksOf(delivery.raw).length) ? "552 5.3.4 Too big" : undefined;
  await site.send(at("watcher", "ann"), { raw: MANY_LINKS });
  assert.deepEqual(offered, [4, 3, 2, 1]);
  assert.equal((await site.store.quarantine.list()).items[0].reply, "552 5.3.4 Too big");
});

test("mail that Postfix has queued is held, not bounced, if even its smallest edit is too large", async (t) => {
  const site = await openGateway(t);
  const refuse: HandOver = async ({ recipients }) => {
    if (recipients.length > 0) throw new MailError(552, "5.3.4", "Too big");
    return "accepted";
  };
  await site.begin(at("ann"), refuse, { queued: true });
  assert.deepEqual([await site.store.quarantine.count(), (await site.entry()).action], [1, "quarantine"]);
});

test("a milter's edits stay within Postfix's limit, and a message padded to leave no room keeps its warning", async (t) => {
  const messageSizeLimit = 30_000;
  const site = await openGateway(t, { milter: { messageSizeLimit } });
  await site.send(at("ann"), { front: "milter", raw: MANY_LINKS });
  assert.deepEqual([marksOf(site.passed[0].raw).length, site.passed[0].raw.length < messageSizeLimit], [3, true]);
  const padded = message("https://a.example/\r\n".padEnd(messageSizeLimit - 200, "Dear customer,\r\n"));
  await site.send(at("bob"), { front: "milter", raw: padded });
  assert.deepEqual([site.passed.length, marksOf(site.hop.deliveries[0].raw).length], [1, 4]);
});

test("a milter without a relay keeps all recipients in the mail server, and logs the edit that they share", async (t) => {
  const site = await openGateway(t, { relay: undefined, maildir: "Maildir", milter: {} });
  await site.send(at("watcher", "ann"), { front: "milter" });
  assert.deepEqual(site.passed[0].recipients, at("watcher", "ann"));
  assert.deepEqual(
    (await site.entry()).outcomes.map(({ action }) => action),
    ["rewrite", "rewrite"],
  );
});

test("a release keeps its banner and click links, unless it is not phishing or is passed on outside", async (t) => {
  const site = await openGateway(t, {}, 0.95);
  await site.send(at("greta", "ann", "forwarder"));
  const { id } = await site.entry();
  for (const copy of (await site.store.quarantine.list()).items) {
    await site.review.release(ADMIN, copy.id, { notPhishing: copy.recipient.startsWith("ann") });
  }
  const [warned] = site.copiesFor("greta");
  assert.ok(warned.includes(BANNER_RULE));
  assert.equal(readMessage(warned).subject, `${subjectTag("phishing", "de")} Invoice`);
  assert.deepEqual(site.clickIn(warned), { url: "https://pay.odd.example/1", message: id, recipient: at("greta")[0] });
  for (const name of ["ann", "forwarder"]) assert.ok(site.copiesFor(name)[0].toString().endsWith(message().toString()));
  for (const { raw } of site.hop.deliveries) assert.ok(raw.includes(`X-Mailweir-ID: ${id}\r\n`));
});
