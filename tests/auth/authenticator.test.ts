import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sealMessage } from "mailauth/lib/arc/index.js";
import { onTestFinished, test, vi } from "vitest";
import { createAuthenticator } from "../../src/auth/authenticator.js";
import { dnsSection } from "../../src/config/sections/dns.js";
import { applyEdits } from "../../src/edit/apply-edits.js";
import { createSealer } from "../../src/edit/arc-sealer.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import { dkimSigned, KEY_RECORD, PRIVATE_KEY } from "../support/dkim-key.js";
import { startDnsStub, type Zone } from "../support/dns-stub.js";
import { edited, lines, PLAN } from "../support/edited.js";

const ZONE: Zone = {
  "bank.example": { TXT: ["v=spf1 mx ip4:203.0.113.1 -all"], MX: ["mx.bank.example"] },
  "mx.bank.example": { A: ["203.0.113.2"], AAAA: ["2001:db8:0:0:0:0:0:2"] },
  "_dmarc.bank.example": { TXT: ["v=DMARC1; p=reject"] },
  "evil.example": { TXT: ["v=spf1 +all"] },
  ...Object.fromEntries(
    ["bank", "news.bank", "evil", "list", "gate"].map((name) => [`s._domainkey.${name}.example`, KEY_RECORD]),
  ),
};
const mail = (from = "Bank <news@bank.example>") => lines(`From: ${from}`, "Subject: Hello", "", "Your statement.");
const envelope = (sender = "b@bank.example", address = "198.51.100.9") => ({
  sender,
  recipients: [],
  client: { address, helo: "bank.example" },
});

async function site(changes: Zone = {}, timeout = "20s") {
  const stub = await startDnsStub({ ...ZONE, ...changes });
  onTestFinished(() => stub.close());
  const settings = dnsSection.dns.parse({
    servers: [stub.address],
    timeout,
    trustedSealers: ["list.example", "gate.example"],
  });
  const authenticator = await createAuthenticator(settings, "us.example");
  const run = (raw: string | Buffer, from = envelope()) => authenticator.authenticate(Buffer.from(raw), from);
  const check = async (raw: string | Buffer, from = envelope()) => (await run(raw, from)).authentication;
  return { stub, authenticator, run, check };
}

test("the sender's own mail passes, is cached, and gets our header", async () => {
  const { run, stub } = await site();
  const signed = await dkimSigned(mail(), "bank.example");
  const { authentication, results } = await run(signed, envelope("b@bank.example", "203.0.113.2"));
  assert.deepEqual(authentication, {
    spf: "pass",
    dkim: "pass",
    dmarc: "pass",
    arc: "none",
    alignedDomain: "bank.example",
    dmarcPolicy: "reject",
  });
  assert.deepEqual(results.split(";\r\n\t"), [
    "us.example",
    "spf=pass smtp.mailfrom=bank.example",
    "dkim=pass header.d=bank.example header.s=s",
    "dmarc=pass header.from=bank.example policy.dmarc=reject",
    "arc=none",
  ]);
  await run(signed, envelope("b@bank.example", "203.0.113.2"));
  assert.equal(stub.queries.length, new Set(stub.queries).size);
});

test("a forgery fails, also with passes for the forger's domain and a header in our name", async () => {
  const { check } = await site();
  const forged = `Authentication-Results: us.example; dmarc=pass\r\n${await dkimSigned(mail(), "evil.example")}`;
  assert.deepEqual(await check(forged, envelope("x@evil.example")), {
    spf: "pass",
    dkim: "pass",
    dmarc: "fail",
    arc: "none",
    dmarcPolicy: "reject",
  });
});

test("forwarded mail passes by its signature, with our headers on it too", async () => {
  const { check } = await site();
  const { spf, dmarc } = await check(edited(await dkimSigned(mail(), "news.bank.example"), { action: "deliver" }));
  assert.deepEqual([spf, dmarc], ["fail", "pass"]);
});

test("a domain without DMARC can still be vouched for, and strict alignment is strict", async () => {
  const signed = await dkimSigned(mail(), "news.bank.example");
  const lax = await (await site({ "_dmarc.bank.example": {} })).check(signed);
  assert.deepEqual([lax.dmarc, lax.alignedDomain], ["none", "bank.example"]);
  const strict = await (await site({ "_dmarc.bank.example": { TXT: ["v=DMARC1; p=none; adkim=s"] } })).check(signed);
  assert.deepEqual([strict.dmarc, strict.alignedDomain], ["fail", undefined]);
});

test("a DNS failure is neither a pass nor a fail", async () => {
  const signed = await dkimSigned(mail(), "bank.example");
  for (const [name, method] of [
    ["bank.example", "spf"],
    ["mx.bank.example", "spf"],
    ["s._domainkey.bank.example", "dkim"],
    ["_dmarc.bank.example", "dmarc"],
  ]) {
    const found = await (await site({ [name]: "servfail" })).check(method === "dkim" ? signed : mail());
    assert.deepEqual([found[method], found.dmarc, found.alignedDomain], ["unknown", "unknown", undefined], name);
  }
});

test("a DNS failure behind an include or a redirect is no SPF failure, unless the client was found before it", async () => {
  for (const terms of ["include:out.example -all", "redirect=out.example"]) {
    for (const out of ["servfail", { TXT: ["v=spf1 a:down.example -all"] }] as Zone[string][]) {
      const record = { TXT: [`v=spf1 ip4:203.0.113.1 ${terms}`] };
      const { run, check } = await site({ "bank.example": record, "out.example": out, "down.example": "servfail" });
      assert.match((await run(mail())).results, /spf=temperror .*dmarc=temperror /s, terms);
      assert.equal((await check(mail(), envelope(undefined, "203.0.113.1"))).dmarc, "pass");
    }
  }
});

test("a forger's own broken reverse DNS or include is no excuse", async () => {
  const { check } = await site({
    "bank.example": { TXT: ["v=spf1 ptr -all"] },
    "9.100.51.198.in-addr.arpa": "servfail",
    "evil.example": { TXT: ["v=spf1 include:down.example -all"] },
    "down.example": "servfail",
  });
  for (const sender of ["b@bank.example", "x@evil.example"])
    assert.equal((await check(mail(), envelope(sender))).dmarc, "fail", sender);
});

test("a domain in UTF-8 is checked by its ASCII name", async () => {
  const ascii = "xn--bcher-kva.example";
  const { check } = await site({
    [ascii]: { TXT: ["v=spf1 ip4:203.0.113.1 -all"] },
    [`_dmarc.${ascii}`]: { TXT: ["v=DMARC1; p=reject"] },
    [`s._domainkey.${ascii}`]: KEY_RECORD,
  });
  const message = mail("jörg@bücher.example");
  const bounce = { ...envelope(""), client: { address: "203.0.113.1", helo: "bücher.example" } };
  for (const from of [envelope("jörg@Bücher.example", "203.0.113.1"), bounce])
    assert.equal((await check(message, from)).alignedDomain, ascii);
  const forged = await check(message, envelope("jörg@bücher.example"));
  assert.deepEqual([forged.spf, forged.dmarc], ["fail", "fail"]);
  assert.equal((await check(message, envelope("jörg@bücher.example", "192.168.1.5"))).dmarc, "unknown");
  assert.equal((await check(await dkimSigned(message, ascii))).alignedDomain, ascii);
});

test("a DMARC record is read as RFC 7489 says", async () => {
  const { check, stub } = await site({ "out.bank.example": { TXT: ["v=spf1 +all"] } });
  const cases: [records: string[], dmarc: string, policy?: string][] = [
    [["v=DMARC1"], "none"],
    [["v=DMARC1; p=block"], "none"],
    [["v=DMARC1; p=reject; sp=block"], "none"],
    [["v=DMARC1; rua=nobody"], "none"],
    [["v=DMARC1; rua=mailto:dmarc@bank.example"], "fail", "none"],
    [["v = DMARC1 ; P = Reject ;", "some-verification=1"], "fail", "reject"],
    [["v=DMARC1; p=reject", "v=DMARC1; p=none"], "none"],
  ];
  for (const [index, [TXT, dmarc, policy]] of cases.entries()) {
    stub.zone[`_dmarc.firm${index}.example`] = { TXT };
    const found = await check(mail(`a@firm${index}.example`));
    assert.deepEqual([found.dmarc, found.dmarcPolicy], [dmarc, policy], TXT.join());
  }
  stub.zone["_dmarc.parent.example"] = { TXT: ["v=DMARC1; p=reject; sp=quarantine"] };
  assert.equal((await check(mail("a@parent.example"))).dmarcPolicy, "reject");
  assert.equal((await check(mail("a@mail.parent.example"))).dmarcPolicy, "quarantine");

  const signed = await dkimSigned(mail(), "news.bank.example");
  for (const [tags, dmarc] of [
    ["aspf=S; adkim = s", "fail"],
    ["aspf=R; adkim=S", "pass"],
    ["aspf=S", "pass"],
  ]) {
    const strict = await site({ ...stub.zone, "_dmarc.bank.example": { TXT: [`v=DMARC1; p=reject; ${tags}`] } });
    assert.equal((await strict.check(signed, envelope("b@out.bank.example"))).dmarc, dmarc, tags);
  }
});

test("a signature made with SHA-1 does not pass, nor harm one beside it", async () => {
  const { check } = await site();
  const weak = await dkimSigned(mail(), "bank.example", { algorithm: "rsa-sha1" });
  assert.match(weak, /a=rsa-sha1/);
  const { dkim, dmarc } = await check(weak);
  assert.deepEqual([dkim, dmarc], ["fail", "fail"]);
  assert.equal((await check(await dkimSigned(weak, "bank.example"))).dmarc, "pass");
});

test("the key is found among a selector's other TXT records, for DKIM and ARC", async () => {
  const { publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const stale = `v=DKIM1; p=${publicKey.export({ type: "spki", format: "der" }).toString("base64")}`;
  const message = await sealed(await dkimSigned(mail(), "bank.example"), "list.example", "none");
  for (const [TXT, result] of [
    [["v=spf1 -all", "v=DKIM1; p=", ...KEY_RECORD.TXT], "pass"],
    [[stale, ...KEY_RECORD.TXT], "pass"],
    [[...KEY_RECORD.TXT, stale], "pass"],
    [["v=spf1 -all", stale], "fail"],
  ] as [string[], string][]) {
    const { check } = await site({ "s._domainkey.bank.example": { TXT }, "s._domainkey.list.example": { TXT } });
    const { dkim, arc } = await check(message);
    assert.deepEqual([dkim, arc], [result, result], TXT.join());
  }
});

test("a silent server is given up on at the deadline", async () => {
  const { check } = await site({ "bank.example": "silent", "_dmarc.bank.example": "silent" }, "100ms");
  assert.deepEqual(await check(mail()), { spf: "unknown", dkim: "none", dmarc: "unknown", arc: "none" });
});

test("a forger cannot turn a fail into unknown", async () => {
  const { check } = await site({ "evil.example": "servfail", "s._domainkey.evil.example": "servfail" });
  const signed = await dkimSigned(mail(), "bank.example");
  const forgeries = [
    await dkimSigned(mail(), "evil.example"),
    await dkimSigned(mail(), "bank.example", { selector: "x".repeat(70) }),
    signed.replace(/t=\d+/, `t=${"9".repeat(20)}`),
    `X: y${"\r\n z".repeat(100_000)}\r\n${mail()}`,
  ];
  for (const forgery of forgeries) assert.equal((await check(forgery, envelope("x@evil.example"))).dmarc, "fail");
});

test("a signature must cover the From header and the whole body", async (_context) => {
  const { check } = await site();
  const printed = vi.spyOn(console, "log");
  const limited = await dkimSigned(mail(), "bank.example", { maxBodyLength: 17 });
  assert.equal((await check(limited)).dmarc, "pass");
  assert.equal((await check(`${limited}Now pay here.\r\n`)).dmarc, "fail");
  assert.equal((await check(limited.replace("statement", ""))).dmarc, "fail");
  assert.equal((await check(await dkimSigned(mail(), "bank.example", { headerList: "subject" }))).dmarc, "fail");
  assert.equal(printed.mock.calls.length, 0);
});

test("a flood of signatures costs few lookups", async () => {
  const { check, stub } = await site();
  const signed = await dkimSigned(mail(), "bank.example");
  const flood = Array.from(
    { length: 500 },
    (_, n) => `DKIM-Signature: a=rsa-sha256; d=evil.example; s=s${n}; l=${n}; b=AA\r\n`,
  );
  assert.equal((await check(flood.join("") + signed)).dmarc, "pass");
  assert.ok(stub.queries.length < 20);
});

test("SPF is skipped for an unknown or local client, and a bounce is checked by its greeting", async () => {
  const { check, stub } = await site();
  const local = ["127.0.0.1", "::1", "::ffff:127.0.0.1", "192.168.1.5"].map((address) => envelope(undefined, address));
  for (const from of [...local, { ...envelope(), client: undefined }]) {
    const { spf, dmarc } = await check(mail(), from);
    assert.deepEqual([spf, dmarc], ["unknown", "unknown"]);
  }
  assert.ok(!stub.queries.includes("TXT bank.example"));
  assert.equal((await check(mail(), envelope("", "203.0.113.1"))).dmarc, "pass");
});

test("several authors never give an aligned pass", async () => {
  const { check } = await site({ "_dmarc.evil.example": { TXT: ["v=DMARC1; p=none"] } });
  const own = await dkimSigned(mail("x@evil.example"), "evil.example");
  const messages = [
    `From: news@bank.example\r\n${own}`,
    own.replace("Subject: Hello", "From : news@bank.example\r\n$&"),
    mail("news@bank.example, x@evil.example"),
    mail("x@evil.example, news@bank.example"),
    mail("Team: x@evil.example, news@bank.example;"),
  ];
  for (const message of messages) {
    const { dmarc, alignedDomain } = await check(message, envelope("x@evil.example"));
    assert.deepEqual([dmarc, alignedDomain], ["fail", undefined], message);
  }
  const pastLimit = mail(`${"x@evil.example,\r\n ".repeat(500)}news@bank.example`);
  assert.equal((await check(pastLimit, envelope("x@evil.example"))).alignedDomain, undefined);
  assert.equal(
    (await check(mail("Bank, <a@bank.example>, b@bank.example"), envelope(undefined, "203.0.113.1"))).dmarc,
    "pass",
  );
});

test("nothing that the sender writes gets into our header but plain names", async () => {
  const { run } = await site();
  for (const raw of [
    "",
    "no header",
    mail('"a;\r\n dmarc=pass"@[x; dmarc=pass]'),
    "DKIM-Signature: d=x; dkim=pass\r\n\r\n",
  ]) {
    const { results } = await run(raw, envelope('"x; spf=pass"@y; spf=pass'));
    assert.match(results, /^us\.example(;\r\n\t\w+=(?!pass)\w+( [a-z.]+=[\w.-]+)*)+$/);
  }
});

async function sealed(message: string, signingDomain: string, seen: string, cv = "none") {
  const seal = {
    signingDomain,
    selector: "s",
    privateKey: PRIVATE_KEY,
    cv,
    signTime: new Date(),
    authResults: `mx; ${seen}`,
  };
  return (await sealMessage(message, seal)) + message;
}

test("a failure is excused only by a valid chain from a trusted sealer that saw a pass", async () => {
  const { check } = await site();
  const seen = "dmarc=pass (p=reject) header.from=bank.example";
  const listed = await sealed(mail(), "list.example", seen);
  const cases = [
    [listed, "pass", "unknown"],
    [await sealed(listed, "gate.example", "dmarc=fail", "pass"), "pass", "unknown"],
    [await sealed(listed, "evil.example", seen, "pass"), "pass", "fail"],
    [await sealed(await sealed(mail(), "evil.example", seen), "list.example", "dmarc=fail", "pass"), "pass", "fail"],
    [await sealed(mail(), "list.example", "dmarc=pass header.from=evil.example"), "pass", "fail"],
    [await sealed(mail(), "list.example", `spf=pass (; ${seen})`), "pass", "fail"],
    [listed.replace("statement", "password"), "fail", "fail"],
  ];
  for (const [message, arc, dmarc] of cases) {
    const found = await check(message);
    assert.deepEqual([found.arc, found.dmarc, found.alignedDomain], [arc, dmarc, undefined], message);
  }
  const { arc, dmarc } = await (await site({ "s._domainkey.list.example": "servfail" })).check(listed);
  assert.deepEqual([arc, dmarc], ["unknown", "unknown"]);
});

test("mail that we edit is sealed, so that the next receiver learns what we saw", async () => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const settings = { domain: "gate.example", selector: "s", key: join(folder, "arc.pem") };
  await assert.rejects(createSealer(settings), /^UserError: arc\.key: cannot read/);
  writeFileSync(settings.key, "not a key");
  await assert.rejects(createSealer(settings), /^UserError: arc\.key: .* is no private RSA key/);
  writeFileSync(settings.key, PRIVATE_KEY);
  const seal = await createSealer(settings);
  const { run } = await site();

  const signed = await dkimSigned(mail(), "bank.example");
  const listed = await sealed(signed, "list.example", "none");
  const pass = async (message: string, action: "deliver" | "rewrite") => {
    const raw = Buffer.from(message);
    return run(Buffer.concat(applyEdits(raw, await seal(raw, planEdits(raw, { ...PLAN, action }), await run(raw)))));
  };
  for (const [message, length] of [
    [signed, 1],
    [listed, 2],
  ] as const) {
    const { arc, authentication } = await pass(message, "rewrite");
    assert.deepEqual(
      [arc.result, arc.length, authentication.dkim, authentication.dmarc],
      ["pass", length, "fail", "unknown"],
    );
  }
  assert.equal((await pass(signed, "deliver")).arc.result, "none");
  const headersAlone = Buffer.from("From: a@bank.example\r\nSubject: Hello\r\nno empty line\r\n");
  const tagged = planEdits(headersAlone, { ...PLAN, action: "tag" });
  assert.deepEqual(await seal(headersAlone, tagged, await run(headersAlone)), tagged);
  assert.equal((await pass(listed.replace("Hello", "Bye"), "rewrite")).arc.length, 1);
});

test("a client's name counts only if it leads back to its address", async () => {
  const named = { PTR: ["mx.bank.example"] };
  const v6 = `2.${"0.".repeat(23)}8.b.d.0.1.0.0.2.ip6.arpa`;
  const { authenticator } = await site({
    "2.113.0.203.in-addr.arpa": named,
    "9.113.0.203.in-addr.arpa": named,
    [v6]: named,
  });
  const names = await Promise.all(
    ["203.0.113.2", "::ffff:203.0.113.2", "2001:DB8:0::2", "203.0.113.9", "203.0.113.8"].map(
      authenticator.confirmedName,
    ),
  );
  assert.deepEqual(
    names.map(({ name }) => name),
    [...Array(3).fill("mx.bank.example"), undefined, undefined],
  );
});

test("a DNS server is an address with a usable port", () => {
  for (const server of ["dns.example", "127.0.0.1:0", "127.0.0.1:70000"])
    assert.ok(!dnsSection.dns.safeParse({ servers: [server] }).success);
  assert.ok(dnsSection.dns.safeParse({ servers: ["::1", "[::1]:53", "127.0.0.1"] }).success);
});
