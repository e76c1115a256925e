// What Debian's Postfix makes of the envelope and the client that the proxy passes on to it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, test } from "vitest";
import { parse, stringify } from "yaml";
import { install, OUTSIDE, startZone } from "../support/installed.js";
import { POSER } from "../support/postfix.js";
import { sample } from "../support/samples.js";
import { SmtpClient } from "../support/smtp-client.js";

const dns = await startZone();
afterAll(() => dns.close());

test("as content_filter, no envelope that Postfix has accepted bounces", async (t) => {
  const site = await install("content_filter", dns.address, [
    "virtual_mailbox_maps = static:you/",
    "smtputf8_enable = no",
  ]);
  t.onTestFinished(async () => void (await site.stop()));
  const envelopes = [
    Buffer.from("MAIL FROM:<a@supplier.example>\r\nRCPT TO:<straße@example.org>"),
    Buffer.from("MAIL FROM:<почта@supplier.example>\r\nRCPT TO:<почта@example.org>"),
    Buffer.from("MAIL FROM:<a@supplier.example>\r\nRCPT TO:<you@example.org> ORCPT=rfc822;"),
    Buffer.from("MAIL FROM:<a@supplier.example>\r\nRCPT TO:<you@example.org> ORCPT=rfc822;a+09b+7F@example.org"),
    Buffer.from("MAIL FROM:<a\u00a0b@supplier.example>\r\nRCPT TO:<you@example.org>"),
    Buffer.from("MAIL FROM:<jörg@supplier.example>\r\nRCPT TO:<you@example.org>", "latin1"),
  ];
  for (const [index, envelope] of envelopes.entries()) {
    const client = await site.connect();
    client.socket.write(Buffer.concat([envelope, Buffer.from("\r\nDATA\r\n")]));
    for (const code of [/^250/, /^250/, /^354/]) assert.match(await client.reply(), code, envelope.toString());
    client.writeData(sample("clean", `envelope ${index}`));
    assert.match(await client.reply(), /^250/);
    client.close();
  }
  await site.postfix.settled();
  const copies = envelopes.map((_, index) => site.postfix.copies("you", `envelope ${index}`));
  assert.deepEqual(
    copies.map(({ length }) => length),
    envelopes.map(() => 1),
    site.postfix.log,
  );
  assert.match(copies[5][0], /^Return-Path: <jörg@supplier\.example>/);

  assert.match(await site.send({ raw: sample("phishing", "held"), to: ["straße@example.org"] }), /^250/);
  await site.postfix.settled();
  const [{ id }] = await site.gateway.held();
  assert.equal((await site.cli("quarantine", "release", id)).code, 0);
  await site.postfix.settled();
  assert.equal(site.postfix.copies("you", "X-Mailweir-Released").length, 1);
});

test("in front, Postfix's host name restrictions judge the real client, and defer when DNS fails", async (t) => {
  Object.assign(dns.zone, {
    "1.113.0.203.in-addr.arpa": "servfail",
    "2.113.0.203.in-addr.arpa": { PTR: ["down.supplier.example"] },
    "down.supplier.example": "servfail",
    "3.113.0.203.in-addr.arpa": { PTR: ["pool.dialup.example"] },
    "4.113.0.203.in-addr.arpa": { PTR: [OUTSIDE.name] },
    "6.113.0.203.in-addr.arpa": { PTR: ["-odd.supplier.example"] },
    "-odd.supplier.example": { A: ["203.0.113.6"] },
  });
  const site = await install("front", dns.address, [
    "unknown_client_reject_code = 550",
    "smtpd_client_restrictions = reject_unknown_reverse_client_hostname,",
    "  check_reverse_client_hostname_access inline:{dialup.example=REJECT}, reject_unknown_client_hostname",
  ]);
  t.onTestFinished(async () => void (await site.stop()));
  for (const [host, reply] of [
    [1, /^450 .* reverse hostname/],
    [2, /^450 .* your hostname/],
    [3, /^554 .*dialup/],
    [4, /^550 .* your hostname/],
    [5, /^250 /],
    [6, /^550 .* reverse hostname/],
    [7, /^550 .* reverse hostname/],
  ] as const) {
    const client = await SmtpClient.connect(site.postfix.port, { localAddress: POSER });
    await client.say(`XCLIENT ADDR=203.0.113.${host}`);
    // Postfix takes this in EHLO, but not in XCLIENT.
    await client.hello(`${"long.".repeat(52)}example`);
    assert.match(await client.send({ raw: sample("clean") }), reply, `203.0.113.${host}`);
    client.close();
  }

  const { gateway, postfix } = site;
  writeFileSync(
    gateway.configFile,
    stringify({ ...parse(readFileSync(gateway.configFile, "utf8")), dns: { enabled: false } }),
  );
  gateway.process.kill("SIGTERM");
  await gateway.exited;
  await postfix.reconfigure(
    "postconf smtpd_client_restrictions=reject_unknown_reverse_client_hostname && postfix reload",
  );
  await gateway.run();
  const nameless = await SmtpClient.connect(postfix.port, { localAddress: POSER });
  await nameless.say("XCLIENT ADDR=203.0.113.7");
  await nameless.hello("client.example");
  assert.match(
    await nameless.send({ raw: sample("clean") }),
    /^250 /,
    "with DNS off, no client is refused for its reverse name",
  );
  nameless.close();
});
