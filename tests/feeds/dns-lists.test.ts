// DNS block lists, against a stub: which answers are listings, what is asked, and what a listing does to a message.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterAll, test } from "vitest";
import { dnsSection } from "../../src/config/sections/dns.js";
import { verdictOf } from "../../src/detect/verdict.js";
import { DnsLists } from "../../src/feeds/dns-lists.js";
import { withDnsLists } from "../../src/feeds/with-dns-lists.js";
import { installedPath } from "../../src/installation.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { startDnsStub, type Zone } from "../support/dns-stub.js";

const [DBL, SURBL, OWN] = ["secretkey.dbl.dq.spamhaus.net", "multi.surbl.org", "rbl.example.org"];
const dns = await startDnsStub();
const scanner = await loadScanner();
afterAll(async () => {
  dns.close();
  await scanner.close();
});

function listsAt(blockLists: string[], zone: Zone) {
  for (const name of Object.keys(dns.zone)) delete dns.zone[name];
  Object.assign(dns.zone, zone);
  dns.queries.length = 0;
  return new DnsLists(dnsSection.dns.parse({ blockLists, servers: [dns.address], timeout: "20s" }));
}

test("only the services' own codes are listings, and no refusal is", async () => {
  const refusals = ["127.0.0.1", "127.0.0.255", "127.0.1.255", "127.255.255.252", "127.255.255.254", "127.255.255.255"];
  const cases = [
    ...[DBL, SURBL, OWN].flatMap((zone) => [...refusals, "192.0.2.80"].map((code) => [zone, code, "refused"])),
    [DBL, "127.0.1.4 127.255.255.254", "refused"],
    [DBL, "127.0.0.2", "refused"],
    [DBL, "127.0.1.2", "spam"],
    [DBL, "127.0.1.2 127.0.1.4", "dangerous"],
    [DBL, "127.0.1.103", undefined],
    [DBL, "127.0.1.104", "abused"],
    [SURBL, "127.0.0.9", "refused"],
    [SURBL, "127.0.0.32", undefined],
    [SURBL, "127.0.0.64", "spam"],
    [SURBL, "127.0.0.80", "dangerous"],
    [SURBL, "127.0.0.128", "abused"],
    [OWN, "127.0.0.2", "dangerous"],
  ];
  for (const [zone, codes, meant] of cases) {
    const lists = listsAt([zone], { [`shop.example.${zone}`]: { A: codes.split(" ") } });
    const [listed] = await lists.listed(["shop.example"]);
    const faults = lists.takeFaults();
    assert.deepEqual([listed?.listing, faults.length], meant === "refused" ? [undefined, 1] : [meant, 0], codes);
    assert.doesNotMatch(JSON.stringify([listed, faults]), /secretkey/);
  }
});

test("a list that names everything, or fails again and again, is left alone while the others serve", async () => {
  const listed = { A: ["127.0.0.8"] };
  const lists = listsAt([OWN, DBL, SURBL], {
    [`a.example.${OWN}`]: listed,
    [`invalid.${OWN}`]: listed,
    [`a.example.${DBL}`]: "servfail",
    [`a.example.${SURBL}`]: listed,
  });
  for (const _ of [1, 2, 3])
    assert.deepEqual(await lists.listed(["a.example"]), [{ domain: "a.example", list: "SURBL", listing: "dangerous" }]);
  assert.match(lists.takeFaults().join(), /lists every name.*DBL .*does not answer/);
  dns.queries.length = 0;
  await lists.listed(["b.example"]);
  assert.deepEqual(dns.queries, [`A b.example.${SURBL}`]);
});

test("a probe wants each list's test entry", async () => {
  const zone = { [`dbltest.com.${DBL}`]: { A: ["127.0.1.2"] }, [`test.surbl.org.${SURBL}`]: { A: ["127.0.0.1"] } };
  const [good, refused, unknown] = await listsAt([DBL, SURBL, OWN], zone).probe();
  assert.equal(good.fault, undefined);
  assert.match(refused.fault ?? "", /127.0.0.1: the resolver is a public one/);
  assert.match(unknown.fault ?? "", /does not list its test entry/);
});

test("phishing domains hold ordinary mail, spam domains do not, and only foreign registered domains are asked for", async () => {
  const clean = readFileSync(installedPath("test-fixtures/samples/clean.eml"), "utf8");
  const plan = "https://ann-4711.plans.example/floor";
  async function judged(domain: string, code: string, text = `${plan} http://192.0.2.7/ https://www.example.org/`) {
    const checkUrl = async (url) => JSON.parse(JSON.stringify(scanner.checkUrl(url)));
    const listing = withDnsLists({ ...scanner, checkUrl }, listsAt([DBL], { [`${domain}.${DBL}`]: { A: [code] } }));
    const { assessment } = await listing.scan(Buffer.from(`${clean}\n${text}\n`), { ownDomains: ["example.org"] });
    return { ...assessment, verdict: verdictOf(assessment.risk), link: await listing.checkUrl(plan) };
  }
  const held = await judged("plans.example", "127.0.1.4");
  assert.deepEqual([held.verdict, held.reasons[0].code, held.link.blocked], ["phishing", "blocked-link", true]);
  assert.deepEqual(dns.queries.toSorted(), [`A invalid.${DBL}`, `A plans.example.${DBL}`, `A supplier.example.${DBL}`]);

  const spam = await judged("plans.example", "127.0.1.2", plan);
  assert.deepEqual([spam.verdict, spam.link.blocked], ["clean", false]);
  assert.ok(spam.contributions.some(({ code }) => code === "listed-domain"));
  const sender = await judged("supplier.example", "127.0.1.4", "");
  assert.deepEqual([sender.verdict !== "clean", sender.reasons[0].code], [true, "listed-domain"]);

  await judged("plans.example", "127.0.1.4", Array.from({ length: 99 }, (_, n) => `https://s${n}.example/`).join(" "));
  assert.equal(dns.queries.filter((query) => !/invalid|plans/.test(query)).length, 20);
});
