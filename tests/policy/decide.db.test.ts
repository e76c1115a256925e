import assert from "node:assert/strict";
import { test } from "vitest";
import { notScanned } from "../../src/detect/assessment.js";
import { readEntry } from "../../src/policy/list-entry.js";
import { ADMIN, link, type MailOptions, mail, openSite } from "../support/site.js";
import { until } from "../support/until.js";

const decided = ({ policy }, options: MailOptions = {}) =>
  policy
    .decide(mail(options))
    .map(({ action, rule }) => `${action} ${rule}`)
    .join(", ");
const entry = (list, fields) => ({ ...(readEntry(fields) as object), list });

test("by default clean mail is delivered, suspicious mail rewritten and phishing held", async (t) => {
  const site = await openSite(t);
  const actions = [0.1, 0.7, 0.99].map((risk) => decided(site, { risk }));
  assert.deepEqual(actions, ["deliver threshold", "rewrite threshold", "quarantine threshold"]);
});

test("two recipients with different settings: held for one and delivered to the other", async (t) => {
  const policy = {
    domains: { "Branch.example": { actions: { phishing: "reject" } } },
    users: { "BOB@example.org": { thresholds: { phishing: 0.99 }, actions: { suspicious: "tag" } } },
  };
  const site = await openSite(t, { policy, aliases: "robert@example.org bob@example.org" });
  const to = ["ann@example.org", "Bob+x@example.org", "robert@example.org", "cy@branch.example"];
  assert.equal(decided(site, { to }), "quarantine threshold, tag threshold, tag threshold, reject threshold");
  assert.deepEqual(
    (await site.receive({ to })).hold.copies.map(({ recipient }) => recipient),
    ["ann@example.org"],
  );
});

test("an allow-listed sender is spoofed: the entry needs an aligned pass or its network, and says so", async (t) => {
  const site = await openSite(t, {
    policy: { allow: ["shop.example", { sender: "scan@printer.example", network: "198.51.100.0/24" }] },
  });
  const why = (options: MailOptions) => {
    const { scan, ...rest } = mail(options);
    return [decided(site, options), ...site.policy.missedEntries({ ...rest, from: scan.from }).map((miss) => miss.why)];
  };
  assert.deepEqual(why({ aligned: true }), ["deliver allowed"]);
  assert.deepEqual(why({ aligned: true, from: "a@mail.shop.example" }), ["deliver allowed"]);
  assert.deepEqual(why({ aligned: true, from: "a@notshop.example" }), ["quarantine threshold"]);
  assert.deepEqual(why({ aligned: false }), ["quarantine threshold", "not-authenticated"]);
  assert.deepEqual(why({}), ["quarantine threshold", "not-checked"]);
  assert.deepEqual(why({ aligned: true, from: "a@evil.example", sender: "a@shop.example" }), [
    "quarantine threshold",
    "envelope-only",
  ]);
  assert.deepEqual(why({ from: "scan@printer.example", client: "::ffff:198.51.100.9" }), ["deliver allowed"]);
  assert.deepEqual(why({ from: "scan@printer.example" }), ["quarantine threshold", "other-network"]);
  assert.deepEqual(why({ from: "other@printer.example", client: "198.51.100.9" }), ["quarantine threshold"]);
});

test("a block needs no authentication, names itself as the reason, and yields to a more specific allow entry", async (t) => {
  const site = await openSite(t, {
    policy: { block: ["shop.example", "203.0.113.0/24"], allow: ["good@shop.example"] },
  });
  assert.equal(decided(site, { risk: 0.1, from: "a@b.example", sender: "X@Shop.example" }), "quarantine blocked");
  assert.equal(decided(site, { risk: 0.1, from: "a@b.example", client: "203.0.113.5" }), "quarantine blocked");
  assert.equal(decided(site, { from: "good@shop.example", aligned: true }), "deliver allowed");
  const { id } = await site.receive({ risk: 0.1 });
  assert.equal((await site.store.quarantine.get(id)).assessment.reasons[0].code, "blocked-sender");
});

test("a user's allow entry is theirs alone, and beats neither a block nor high risk", async (t) => {
  const site = await openSite(t, { policy: { block: ["bad.example"] } });
  const own = ["billing@shop.example", "x@bad.example"].map((sender) =>
    entry("allow", { sender, for: "ann@example.org" }),
  );
  await site.policy.addEntries(own, "ann@example.org", "user");
  assert.equal(
    decided(site, { risk: 0.7, aligned: true, to: ["ann@example.org", "bob@example.org"] }),
    "deliver allowed, rewrite threshold",
  );
  assert.equal(decided(site, { risk: 0.99, aligned: true }), "quarantine threshold");
  assert.equal(decided(site, { risk: 0.7, aligned: true, from: "x@bad.example" }), "quarantine blocked");
});

test("complaints and exempt mail are delivered as they are; forwarded and list mail is held or left unedited", async (t) => {
  const policy = { exempt: ["lab@example.org"], headersOnly: ["all@example.org"] };
  const site = await openSite(t, { policy, aliases: "away@example.org me@elsewhere.example" });
  assert.equal(
    decided(site, { to: ["Postmaster", "abuse+x@example.org", "lab@example.org"] }),
    "deliver headers-only, deliver headers-only, deliver exempt",
  );
  const to = ["all@example.org", "away@example.org"];
  assert.equal(decided(site, { to, risk: 0.7 }), "deliver headers-only, deliver headers-only");
  assert.equal(decided(site, { to }), "quarantine threshold, quarantine threshold");
});

test("unscanned mail is held and never refused, and monitor-only holds nothing at all", async (t) => {
  const site = await openSite(t, { policy: { actions: { phishing: "reject" }, block: ["bad.example"] } });
  assert.equal(decided(site, notScanned("too deep")), "quarantine not-scanned");
  await site.policy.set("", { monitorOnly: true }, "test");
  for (const options of [notScanned("too deep"), { risk: 0.7 }, {}, { from: "a@bad.example" }])
    assert.equal(decided(site, options), "deliver monitor");
});

test("a stored value overlays the file's, says so, and reaches another node", async (t) => {
  const site = await openSite(t, { policy: { thresholds: { phishing: 0.8 }, protectedNames: ["Ann Lee"] } });
  const other = await site.node();
  assert.deepEqual(site.policy.protectedNames, [{ name: "Ann Lee", addresses: [] }]);
  await site.policy.set("Example.ORG", { "thresholds.phishing": 0.99 }, "test");
  assert.equal(decided(site), "rewrite threshold");
  assert.deepEqual(site.policy.setting("ann@example.org", "thresholds.phishing"), {
    value: 0.99,
    origin: "store",
    scope: "example.org",
  });
  await until("the other node", () => decided(other) === "rewrite threshold");
  await site.policy.set("example.org", { "thresholds.phishing": null }, "test");
  assert.deepEqual(site.policy.setting("ann@example.org", "thresholds.phishing"), {
    value: 0.8,
    origin: "file",
    scope: "",
  });
});

test("a wrong setting is refused with its cause, and nothing of the change is saved", async (t) => {
  const { policy } = await openSite(t);
  const wrong = [
    ["", { monitorOnly: true, "thresholds.phishing": 90 }, /from 0 to 1/],
    ["", { "thresholds.phishing": 0.2 }, /above the phishing one/],
    ["", { timeZone: "Mars/Olympus" }, /time zone/],
    ["", { constructor: 1 }, /not a setting/],
    ["example.org", { exempt: [] }, /whole site/],
    ["not a scope", {}, /neither an address nor a domain/],
  ] as const;
  for (const [scope, changes, message] of wrong) await assert.rejects(policy.set(scope, changes, "test"), message);
  assert.equal(policy.settingsFor("").monitorOnly, false);
});

test("the preview counts the recent messages of a scope that would change outcome", async (t) => {
  const site = await openSite(t, { policy: { allow: ["shop.example"] } });
  for (const risk of [0.1, 0.7, 0.75, 0.95]) await site.receive({ risk });
  await site.receive({ risk: 0.7, aligned: true });
  await site.receive({ risk: 0.7, to: ["bob@example.org"] });
  const all = await site.policy.preview("", { "thresholds.phishing": 0.6 });
  assert.deepEqual(
    [all.messages, all.changes, all.histogram[70]],
    [6, [{ from: "rewrite", to: "quarantine", count: 3 }], 3],
  );
  const bob = await site.policy.preview("bob@example.org", { "thresholds.phishing": 0.6 });
  assert.deepEqual([bob.messages, bob.changed], [1, 1]);
  assert.equal(decided(site, { risk: 0.7 }), "rewrite threshold");
});

test("neither an allow entry nor a release excuses what an account that was taken over would send", async (t) => {
  const site = await openSite(t, { policy: { allow: ["shop.example"], simulation: ["198.51.100.7"] } });
  const file = { filename: "a" };
  const grave = [
    { code: "risky-attachment", evidence: file, weight: 3 },
    { code: "attachment-sign-in-form", evidence: file, weight: 7 },
    { code: "blocked-link", evidence: { host: "bad.example", list: "ours" }, weight: 14 },
    { code: "changed-bank-details", evidence: {}, weight: 2 },
    ...notScanned("too deep").reasons,
  ];
  const released = { sender: "a@club.example", scope: "", authority: "administrator", lure: "payment", hosts: [] };
  await site.policy.rememberReleased({ ...released, codes: grave.map(({ code }) => code) });
  for (const reason of grave) {
    const options = { aligned: true, reasons: [reason] };
    for (const from of ["a@shop.example", "a@club.example"])
      assert.match(decided(site, { ...options, from }), /^quarantine/, reason.code);
    assert.equal(decided(site, { ...options, client: "198.51.100.7" }), "deliver simulation");
  }
  const reasons = [{ code: "attachment-not-read", evidence: file, weight: 1.5 }];
  assert.equal(decided(site, { aligned: true, reasons }), "deliver allowed");
});

test("a network that is too wide is refused, and one in an older store lets nothing in", async (t) => {
  for (const network of ["0.0.0.0/0", "128.0.0.0/1", "::/0", "2000::/3", "::ffff:0:0/96", "::/64"])
    assert.match(String(readEntry({ sender: "a.example", network })), /much of the internet/, network);
  for (const network of ["10.0.0.0/8", "2001:db8::/32", "fd00::/8", "::1", "::ffff:192.0.2.0/120"])
    assert.equal(typeof readEntry({ network }), "object", network);

  const site = await openSite(t);
  const old = { list: "allow", network: "0.0.0.0/0", for: "", note: "" } as const;
  await site.policy.addEntries(
    ["", "shop.example"].map((sender) => ({ ...old, sender })),
    "test",
  );
  const restarted = await site.node();
  assert.equal(restarted.policy.entries.length, 2);
  assert.equal(decided(restarted, { aligned: false }), "quarantine threshold");
  assert.equal(decided(restarted, { aligned: true }), "deliver allowed");
});

test("links are blocked by an administrator's entry for a whole outside domain, and by no other", async (t) => {
  const block = [
    "bad.example",
    "example.org",
    "pest@mail.example",
    { sender: "far.example", network: "203.0.113.0/24" },
  ];
  const site = await openSite(t, { policy: { block, allow: ["good.bad.example"] } });
  await site.policy.addEntries([entry("block", { sender: "own.example", for: "ann@example.org" })], "ann", "user");
  const rule = (host: string) => decided(site, { risk: 0.1, links: [link(`https://${host}/`, 0.1)] });
  for (const host of ["bad.example", "a.b.bad.example:8443"]) assert.equal(rule(host), "quarantine blocked-link");
  for (const host of [
    "notbad.example",
    "good.bad.example",
    "mail.example",
    "far.example",
    "own.example",
    "www.example.org",
  ])
    assert.equal(rule(host), "deliver threshold", host);
});

test("a change for the site is refused if it puts a user's thresholds out of order", async (t) => {
  const { policy } = await openSite(t, { policy: { users: { "bob@example.org": { thresholds: { phishing: 0.6 } } } } });
  await assert.rejects(policy.set("", { "thresholds.suspicious": 0.7 }, "test"), /For bob@example\.org/);
});

test("the preview finds a quiet domain's mail behind a busy one's", async (t) => {
  const site = await openSite(t, { domains: ["example.org", "quiet.example"] });
  await site.receive({ risk: 0.7, to: ["Cy@Quiet.example"], at: Date.now() - 60_000 });
  for (let count = 0; count < 6000; count++) await site.receive({ risk: 0.1 });
  await site.store.log.flush();
  const { messages, changed } = await site.policy.preview("quiet.example", { "thresholds.phishing": 0.6 });
  assert.deepEqual([messages, changed], [1, 1]);
  assert.equal((await site.policy.preview("example.org", {})).messages, 1000);
});

test("the preview decides mail again with its links", async (t) => {
  const site = await openSite(t, { policy: { block: ["bad.example"] } });
  await site.review.release(ADMIN, (await site.receive({ aligned: true })).id, { notPhishing: true });
  for (const links of [[link("https://new.example/", 0.8)], [link("https://new.example/", 0.1)]])
    await site.receive({ risk: 0.7, aligned: true, links });
  await site.receive({ risk: 0.7, links: [link("https://bad.example/", 0.1)] });
  const { changes } = await site.policy.preview("", { "actions.suspicious": "tag" });
  assert.deepEqual(changes, [{ from: "rewrite", to: "tag", count: 1 }]);
});
