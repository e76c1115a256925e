// What a client says reaches the next hop as it was said, or is refused.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "vitest";
import { relaying } from "../support/relaying.js";
import { largeMessage, sample } from "../support/samples.js";
import { until } from "../support/until.js";

const site = relaying({
  policy: { thresholds: { suspicious: 1, phishing: 1 } },
  domains: ["example.org", "bücher.example"],
  limits: { messageSize: "4MB", recipients: 3 },
});
const raw = sample("clean");

test("clean mail keeps every byte, below our headers", async () => {
  const odd = Buffer.from(`.\r\n..\r\n.a\r\n${"x".repeat(5000)} \r\nbare\nline\rends \xe9\r\n\r\n`, "latin1");
  for (const message of [Buffer.concat([raw, odd]), largeMessage(3_000_000)]) {
    assert.match(await site.gateway.send({ raw: message }), /^250 2.0.0 Ok: queued as Q/);
    const arrived = site.hop.deliveries.at(-1)?.raw as Buffer;
    assert.ok(arrived.subarray(-message.length).equals(message));
    assert.match(
      arrived.subarray(0, -message.length).toString(),
      /^Received: from client.example \(unknown \[127.0.0.1\]\)\r\n\tby gateway.example.org .*\r\n\tfor <you@example.org>; .*\r\nX-Mailweir-Verdict: clean; risk=[\d.]+\r\nX-Mailweir-ID: \w{20}\r\n$/,
    );
  }
});

test("an mbox separator that was left on a message stays its first line", async () => {
  await site.gateway.send({ raw: `From ann@a.example Mon Jan  4 09:10:00 2027\r\n${raw}` });
  assert.match(site.hop.deliveries[0].raw.toString(), /^From ann@a.example .*\r\nReceived: /);
});

for (const end of ["\n.\n", "\r.\r", "\n.\r\n", "\r\n.\n", "\r.\r\n", "\r\n.\r"]) {
  test(`${JSON.stringify(end)} in a body smuggles no second message`, async () => {
    const client = await site.gateway.connect();
    await client.begin();
    client.socket.write(
      `${raw}Ann${end}MAIL FROM:<boss@example.org>\r\nRCPT TO:<you@example.org>\r\nDATA\r\nHi\r\n.\r\n`,
    );
    assert.match(await client.reply(), /^250/);
    assert.match(await client.say("QUIT"), /^221/);
    assert.equal(site.hop.deliveries.length, 1);
    assert.doesNotMatch(site.hop.deliveries[0].wire.toString(), /[\r\n]\.[\r\n]/);
    assert.match(site.hop.deliveries[0].raw.toString(), /Ann[\r\n]+\.[\r\n]+MAIL FROM/);
  });
}

test("addresses and parameters reach the next hop as they were written", async () => {
  const client = await site.gateway.connect();
  for (const commands of [
    ["MAIL FROM:<>", "RCPT TO:<Postmaster>", 'RCPT TO:<"ann <a> \\"b\\""@Example.ORG>'],
    [
      'MAIL FROM:<"a@b c"@xn--mnchen-3ya.example> RET=HDRS ENVID=a+2Bb+3D SIZE=500 BODY=8BITMIME',
      "RCPT TO:<You@xn--bcher-kva.example> NOTIFY=SUCCESS,DELAY ORCPT=rfc822;you+2Bx@example.org",
    ],
    [
      "MAIL FROM:<почта@a.example> SMTPUTF8",
      "RCPT TO:<straße@example.org> ORCPT=rfc822;stra+C3+9Fe@example.org",
      "RCPT TO:<почта@example.org> ORCPT=utf-8;почта@example.org",
      "RCPT TO:<you@example.org> ORCPT=rfc822;",
    ],
    ["MAIL FROM:<jörg@münchen.example> SMTPUTF8", "RCPT TO:<zoë@bücher.example>", "RCPT TO:<scanner.@example.org>"],
  ]) {
    for (const command of commands) assert.match(await client.say(command), /^250/, command);
    await client.say("DATA");
    client.writeData(raw);
    assert.match(await client.reply(), /^250/);
    assert.deepEqual(site.hop.deliveries.at(-1)?.connection.commands.slice(-commands.length - 1), [
      ...commands,
      "DATA",
    ]);
  }
  assert.match(await client.say("MAIL FROM:<a@a.example> MT-PRIORITY=3"), /^555/);
  assert.match(await client.say("MAIL FROM:<a@a.example> ENVID=a+0D+0ARSET"), /^501/);
  client.close();
});

test("it is no open relay", async () => {
  for (const to of [
    ...["you@other.example", "you@sub.example.org", "you@example.org.other.example", "you@[127.0.0.1]", "you"],
    ...["you%other.example@example.org", "other.example!you@example.org", '"you@other.example"@example.org'],
    ...["you@other.example@example.org", "@example.org:you@other.example", "you@%65xample.org", "you@ｅxample.org"],
  ]) {
    assert.match(await site.gateway.send({ raw, to: [to] }), /^5/, to);
  }
  assert.deepEqual(
    site.hop.commands.filter((command) => command.startsWith("RCPT")),
    [],
  );
  await site.gateway.send({ raw, to: ["@other.example:you@example.org"] });
  assert.deepEqual(site.hop.deliveries[0].recipients, ["you@example.org"]);
});

test("an unknown user is refused at once in the next hop's words, and the others get the message", async () => {
  site.hop.script = (command) => (command.includes("nobody") ? "550 5.1.1 User unknown" : undefined);
  const client = await site.gateway.connect();
  const names = ["a", "nobody", "b", "a", "c", "d"];
  client.socket.write(`MAIL FROM:<>\r\n${names.map((name) => `RCPT TO:<${name}@example.org>\r\n`).join("")}DATA\r\n`);
  const replies = [];
  while (replies.length < 8) replies.push(await client.reply());
  assert.deepEqual(
    replies.map((reply) => Number.parseInt(reply, 10)),
    [250, 250, 550, 250, 250, 250, 452, 354],
  );
  assert.equal(replies[2], "550 5.1.1 User unknown");
  client.writeData(raw);
  assert.match(await client.reply(), /^250/);
  assert.deepEqual(site.hop.deliveries[0].recipients, ["a@example.org", "b@example.org", "c@example.org"]);
  assert.doesNotMatch(site.hop.deliveries[0].raw.toString(), /for </);
  client.close();
});

test("one connection to the next hop serves several clients, and nothing carries over", async () => {
  const client = await site.gateway.connect();
  await client.say("MAIL FROM:<first@a.example>");
  await client.say("RCPT TO:<dropped@example.org>");
  await client.say("RSET");
  await until("the RSET", () => site.hop.commands.includes("RSET"));
  await client.send({ raw, to: ["a@example.org"] });
  for (const name of ["b", "c", "d"]) await site.gateway.send({ raw, to: [`${name}@example.org`] });
  assert.deepEqual(
    site.hop.deliveries.map(({ recipients }) => recipients.join()[0]),
    ["a", "b", "c", "d"],
  );
  assert.ok(new Set(site.hop.deliveries.map(({ connection }) => connection)).size < 4);
  client.close();
});

test("a message far over the size limit gets 552, in constant memory", async () => {
  const peak = () =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${site.gateway.process.pid}/status`, "latin1"))?.[1]);
  const client = await site.gateway.connect();
  assert.match(client.features, /SIZE 4194304/);
  assert.match(await client.say("MAIL FROM:<a@a.example> SIZE=5000000"), /^552/);
  const before = peak();
  await client.begin();
  const megabyte = Buffer.alloc(1_000_000, `${"x".repeat(98)}\r\n`);
  for (let i = 0; i < 300; i++) await new Promise((resolve) => client.socket.write(megabyte, resolve));
  assert.match(await client.say("."), /^552 5.3.4/);
  assert.ok(peak() - before < 150_000, `grew by ${peak() - before} KB`);
  assert.match(await client.send({ raw }), /^250/);
  assert.equal(site.hop.deliveries.length, 1);
  client.close();
});

test("what the next hop lacks is not offered, and is refused if it is used", async () => {
  site.hop.extensions = ["SIZE 2000"];
  for (const parameter of ["BODY=8BITMIME", "SMTPUTF8"]) {
    const client = await site.gateway.connect();
    await client.say(`MAIL FROM:<a@a.example> ${parameter}`);
    assert.match(await client.say("RCPT TO:<you@example.org>"), /^451 4.6.3 .* does not support (8BITMIME|SMTPUTF8)/);
    assert.doesNotMatch(await client.hello(), /8BITMIME|SMTPUTF8|DSN/);
    assert.match(client.features, /SIZE 2000/);
    client.close();
  }
  assert.match(await site.gateway.send({ raw }), /^250/);
});
