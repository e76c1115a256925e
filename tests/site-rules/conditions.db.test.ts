import assert from "node:assert/strict";
import { test } from "vitest";
import { conditionOf } from "../../src/site-rules/condition.js";
import { factsOfScan, scannedArrival } from "../../src/site-rules/facts.js";
import { SiteRules } from "../../src/site-rules/site-rules.js";
import { tryRules } from "../../src/site-rules/trial.js";
import { EXAMPLES } from "../../src/web/admin/rule-page.js";
import { mail, openSite } from "../support/site.js";

const rule = (when: string, more: object = { weight: 1 }) => ({ name: "R", when, says: "Because.", ...more });
function holds(when: string, options = {}, more = {}) {
  const { scan, ...arrival } = mail(options);
  const condition = conditionOf(rule(when));
  return condition.holdsFor(
    factsOfScan(
      scannedArrival({ ...scan, ...more }, { ...arrival, reached: arrival.envelope.recipients, size: 2000 }),
      condition.facts,
    ),
  );
}

test("every fact can be asked, whatever the letter case", () => {
  const options = { subject: "Your 𝗜𝗻𝘃\u200boice  7", aligned: true };
  const scan = {
    facts: { asks: { pay: { probability: 0.8 }, call: { probability: 0.2 } }, replyTo: { address: "x@mail.example" } },
    contents: {
      text: "send the codes",
      links: ["https://A.b.pay.example./Go"],
      files: [
        { name: "a.zip", type: "application/zip", sha256: "ab12" },
        { name: "a.zip/Disk.ISO", type: "" },
      ],
    },
    acquaintance: { known: true, writtenTo: false, days: 40 },
  };
  for (const when of [
    'from.address == "Billing@shop.example" && from.domain == "shop.example" && from.name == "SHOP"',
    'replyTo.endsWith("@mail.example") && sender == from.address && client.startsWith("192.0.2.")',
    '"ann@example.org" in recipients && size(recipients) == 1 && size > 1024 && risk > 0.9 && risk < 1',
    'auth.aligned && auth.spf == "pass" && auth.dmarc in ["none", "unknown"]',
    "history.known && !history.writtenTo && history.days >= 30",
    'subject == "your Invoice 7" && subject.matches(r"^YOUR \\S+ \\d$") && ["pin", "codes"].exists(w, text.contains(w))',
    'links.all(l, l.domain == "pay.example" && l.host == "a.b.pay.example" && l.url.endsWith("/Go"))',
    'attachments.exists(a, a.extension == "iso") && attachments.filter(a, a.sha256 == "AB12").size() == 1',
    'asks == ["pay"] && lure == "payment" && "link-odd-name" in reasons',
  ]) {
    assert.equal(holds(when, options, scan), true, when);
    assert.equal(holds(`!(${when})`, options, scan), false, when);
  }
  for (const example of EXAMPLES) assert.equal(holds(example.when, {}, { ...scan, contents: undefined }), false);
});

test("an error names its place, and says what to write", () => {
  for (const [when, message] of [
    ['subject.contains("a")\n  && frm.domain == "b"', /^The rule "R", line 2, column 6, at ‘frm.*no fact "frm"/],
    ['from.adress == "a"', /column 6.*no field "adress"; write one of "address"/],
    ['subject.contains("a"', /column 21, at its end/],
    ["subject.contains(“a”)", /column 18.*straight quotes/],
    ["subject", /true or false/],
    ["subject > 3", /column 1.*string > int/],
    ['auth.spf == "passed"', /column 13.*never "passed"; write one of "pass"/],
    ['"risky-atachment" in reasons', /did you mean "risky-attachment"/],
    ['attachments.exists(a, a.extension in ["img", ".iso"])', /column 46.*without a dot/],
    ['links.host == "a"', /this is a list/],
    ['links[0].host == "a"', /no indexes/],
    ['text.matches("(?=a)")', /column 14.*no RE2 pattern/],
    ['text.matches("\\bgift")', /write r before/],
    ["text.matches(subject)", /pattern in quotes/],
    ['cel.bind(a, text + text, a + a) == ""', /can use only/],
    ["links.map(l, text).size() > 0", /column 7.*can use only/],
    ["links.exists(a, links.exists(b, links.exists(c, a.url == c.url)))", /too long/],
    ["[links].exists(a, a.exists(b, true))", /cannot hold lists/],
    ['links.exists(l, text.matches("a"))', /too long/],
    ['text.matches("[ab]{1000}[bc]{1000}")', /too long/],
    [`${"(".repeat(4000)}true${")".repeat(4000)}`, /maxDepth/],
  ]) {
    assert.throws(() => conditionOf(rule(when)), { name: "UserError", message }, when);
  }
});

test("a pattern that would backtrack for ever ends", () => {
  assert.equal(holds('text.matches("(a+)+$")', {}, { contents: { text: `${"a".repeat(50_000)}!` } }), false);
});

test("a costly message holds up no other, and is held if its rule runs out of time", async () => {
  const wide = rule('text.matches("a[ab]{800}[^ab]")', { action: "tag" });
  const { scan, ...arrival } = mail({ risk: 0.01 });
  const withText = (text: string) => ({ ...scan, facts: {}, contents: { text, links: [], files: [] }, lesson() {} });
  const order: string[] = [];
  const apply = async (text: string, limitMs?: number) => {
    const judged = await new SiteRules([wide], limitMs).apply(withText(text), arrival);
    order.push(judged.assessment.reasons[0]?.code);
    return judged;
  };
  const crafted = Array.from({ length: 40_000 }, (_, index) => index.toString(2))
    .join("")
    .replace(/\d/g, (bit) => "ab"[bit]);
  const lure = `${"a".repeat(900)}!`;
  await apply(lure);
  const [slow] = await Promise.all([apply(crafted.slice(0, 450_000), 300), apply(lure)]);
  assert.deepEqual(order, ["site-rule", "site-rule", "not-scanned"]);
  assert.deepEqual([slow.assessment.risk, slow.lesson], [1, undefined]);
  assert.match(slow.assessment.reasons[0].evidence.cause, /rule "R" ran out of time/);
  const { assessment } = await apply(`${"c ".repeat(20_000)}${lure}`);
  assert.equal(assessment.reasons[0].code, "site-rule", "the next costly one gets a new thread");
});

test("a rule lowers the risk only of authenticated mail, and never that of a program", async () => {
  const rules = new SiteRules([rule('from.domain == "shop.example"', { weight: -9 })]);
  async function riskOf(options) {
    const { scan, ...arrival } = mail(options);
    return (await rules.apply({ ...scan, facts: {} }, arrival)).assessment.risk;
  }
  assert.ok((await riskOf({ aligned: true })) < 0.01);
  assert.equal(await riskOf({ aligned: false }), 0.95);
  assert.equal(await riskOf({}), 0.95);
  const reasons = [{ code: "risky-attachment", evidence: { filename: "a.exe" }, weight: 9 }];
  assert.equal(await riskOf({ aligned: true, reasons }), 0.95);
});

test("mail that a rule stops teaches the history nothing, and mail that it only tags does", async () => {
  const { scan, ...arrival } = mail({ risk: 0.01 });
  const teaches = async (effect) =>
    "function" ===
    typeof (await new SiteRules([rule("true", effect)]).apply({ ...scan, facts: {}, lesson() {} }, arrival)).lesson;
  assert.deepEqual(
    await Promise.all([{ action: "tag" }, { weight: 1 }, { weight: 9 }, { action: "quarantine" }].map(teaches)),
    [true, true, false, false],
  );
});

test("weights add up in log-odds, and an allow entry excuses them but no action", async (t) => {
  const { policy } = await openSite(t, { policy: { allow: ["shop.example"] } });
  async function fate(aligned: boolean, ...effects: object[]) {
    const { scan, ...arrival } = mail({ risk: 0.05, aligned });
    const rules = new SiteRules(effects.map((effect) => rule("true", effect)));
    const judged = await rules.apply({ ...scan, facts: {} }, arrival);
    const [outcome] = policy.decide({ ...arrival, scan: judged });
    return `${judged.assessment.risk.toFixed(2)} ${outcome.action} ${outcome.rule}`;
  }
  assert.equal(await fate(false, { weight: 3 }), "0.51 rewrite threshold");
  assert.equal(await fate(false, { weight: 3 }, { weight: 3, action: "tag" }), "0.96 quarantine threshold");
  assert.equal(await fate(true, { weight: 6 }), "0.96 deliver allowed");
  assert.equal(await fate(true, { weight: 6 }, { action: "rewrite" }, { action: "tag" }), "0.96 rewrite site-rule");
});

test("a trial tells what matches from what hangs on facts that the log lacks", async (t) => {
  const { receive, store, policy } = await openSite(t);
  for (const subject of ["Parking fine", "Parking permit", "Lunch"]) await receive({ subject });
  const when = 'subject.contains("fine") || (text.contains("pay") && subject.contains("parking"))';
  const [{ certain, possible, summary, gaps }] = await tryRules(store.log, policy.ownership, [rule(when)]);
  assert.deepEqual([certain.examples[0].subject, possible.examples[0].subject], ["Parking fine", "Parking permit"]);
  assert.equal(summary, "It matches 1 of the last 3 incoming messages, and may match 1 more.");
  assert.deepEqual(gaps, ["The log cannot test text."]);
});

test("a wrong rule in the file stops the start, and a stored one only itself", async (t) => {
  await assert.rejects(openSite(t, { policy: { rules: [rule("sbject == 1")] } }), /"R", line 1, column 1/);
  await assert.rejects(openSite(t, { policy: { rules: [rule("true", {})] } }), /policy\.rules\.0 .*give it a weight/);
  await assert.rejects(
    openSite(t, { policy: { rules: [rule("true"), rule("false")] } }),
    /rules\.1\.name .*has that name/,
  );
  const site = await openSite(t);
  assert.equal(site.policy.ruleBook.inForce, undefined);
  for (const when of ["gone", "true"]) await site.store.settings.saveRule(rule(when), undefined, "test");
  const { rules, inForce } = (await site.node()).policy.ruleBook;
  assert.deepEqual([...inForce.faults.keys()], [rules[0]]);
  assert.equal(rules.length, 2);
});
