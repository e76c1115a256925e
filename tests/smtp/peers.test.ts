// Who the client is, in front of Postfix and behind it. 127.0.0.2 plays a load balancer, .3 a proxy and .4 a backup MX.
import assert from "node:assert/strict";
import { afterAll, describe, test } from "vitest";
import { startDnsStub } from "../support/dns-stub.js";
import { ANY_PORT } from "../support/gateway.js";
import { relaying } from "../support/relaying.js";
import { largeMessage, sample } from "../support/samples.js";
import { until } from "../support/until.js";

const raw = sample("clean");
const dns = await startDnsStub({
  "5.113.0.203.in-addr.arpa": { PTR: ["mx.supplier.example"] },
  "6.113.0.203.in-addr.arpa": { PTR: ["mx.supplier.example"] },
  "mx.supplier.example": { A: ["203.0.113.5"] },
  "supplier.example": { TXT: ["v=spf1 ip4:203.0.113.5 -all"] },
});
afterAll(() => dns.close());
const balanced = (address: string) => ({ localAddress: "127.0.0.2", first: `PROXY TCP4 ${address} 192.0.2.1 4711 25` });
const received = (address: string, protocol = "ESMTP") =>
  `Received: from a.example (unknown [${address}])\r\n\tby mx.example.org (Postfix) with ${protocol} id 4F1; Mon, 4 Jan 2027 09:10:00 +0000\r\n`;
const rejecting = { users: { "rejecting@example.org": { actions: { phishing: "reject" } } } };

describe("in front", () => {
  const site = relaying({
    smtp: { listen: ANY_PORT, proxyFrom: ["127.0.0.2"], xclientFrom: ["127.0.0.3"] },
    trustedRelays: ["127.0.0.4"],
    outgoingNetworks: ["192.0.2.0/24"],
    ownNetworks: ["198.51.100.0/24"],
    dns: { servers: [dns.address] },
    limits: { connectionsPerClient: 2, messagesPerMinute: 4, refusalsPerMinute: 3 },
    policy: rejecting,
  });
  const last = () => site.hop.deliveries.at(-1)?.raw.toString() ?? "";

  test("the next hop learns each client, with its name only if that is confirmed", async () => {
    for (const address of ["203.0.113.5", "203.0.113.6"]) {
      const client = await site.gateway.connect(balanced(address));
      assert.match(await client.send({ raw }), /^250/);
      client.close();
    }
    await site.gateway.send({ raw });
    assert.deepEqual(
      site.hop.deliveries.map(({ connection }) => connection.commands.filter((line) => line.startsWith("XCLIENT"))),
      [
        ["XCLIENT ADDR=203.0.113.5 NAME=mx.supplier.example PORT=4711 HELO=client.example"],
        ["XCLIENT ADDR=203.0.113.6 NAME=[UNAVAILABLE] PORT=4711 HELO=client.example"],
        [],
      ],
    );
    assert.match(site.hop.deliveries[0].raw.toString(), /\(mx.supplier.example \[203.0.113.5\]\).*spf=pass/s);
  });

  test("a load balancer may name the client in the binary form of PROXY", async () => {
    for (const [addresses, named] of [
      ["11000c cb007105 c0000201", "ADDR=203.0.113.5 "],
      [`210024 20010db8${"00".repeat(11)}05 ${"00".repeat(16)}`, "ADDR=IPV6:2001:db8::5 "],
    ]) {
      const first = Buffer.from(`0d0a0d0a000d0a515549540a 21 ${addresses} 1267 0019`.replaceAll(" ", ""), "hex");
      const client = await site.gateway.connect({ localAddress: "127.0.0.2", first });
      assert.match(await client.send({ raw }), /^250/);
      assert.match(site.hop.deliveries.at(-1)?.connection.commands[1] ?? "", new RegExp(`${named}.*PORT=4711`));
      client.close();
    }
    assert.doesNotMatch((await site.gateway.connect({ localAddress: "127.0.0.2", first: "EHLO a" })).greeting, /^220/);
  });

  test("outside mail is deferred if the next hop would take it as local", async () => {
    const client = await site.gateway.connect(balanced("203.0.113.7"));
    site.hop.script = (command) => (command.startsWith("XCLIENT") ? "550 5.7.0 Not authorized" : undefined);
    assert.match(await client.send({ raw }), /^451/);
    site.hop.extensions = [];
    assert.match(await client.send({ raw }), /^451/);
    await site.gateway.logged(({ cause }) => cause?.includes("smtpd_authorized_xclient_hosts"));
    client.close();
  });

  test("only the site's own networks may send to other domains", async () => {
    for (const [address, reply] of [
      ["198.51.100.1", /^250/],
      ["203.0.113.40", /^554/],
    ] as const) {
      const client = await site.gateway.connect(balanced(address));
      assert.match(await client.send({ raw, from: "app@example.org", to: ["you@other.example"] }), reply);
      client.close();
    }
  });

  test("only listed peers may name a client", async () => {
    for (const client of [await site.gateway.connect(), await site.gateway.connect(balanced("203.0.113.8"))]) {
      assert.doesNotMatch(client.features, /XCLIENT|XFORWARD|AUTH|STARTTLS/);
      for (const line of ["XCLIENT ADDR=192.0.2.1", "XFORWARD ADDR=192.0.2.1", balanced("192.0.2.1").first]) {
        assert.match(await client.say(line), /^5/);
      }
      client.close();
    }
  });

  test("mail from a listed network or a signed-in user is outgoing, and left alone", async () => {
    const signedIn = await site.gateway.connect({ localAddress: "127.0.0.3" });
    assert.match(await signedIn.say("XCLIENT ADDR=203.0.113.9 LOGIN=ann"), /^220/);
    await signedIn.hello();
    for (const client of [signedIn, await site.gateway.connect(balanced("192.0.2.50"))]) {
      await client.send({ raw: sample("phishing") });
      client.close();
    }
    const alerts = () => site.hop.deliveries.filter(({ sender }) => sender === "");
    await until("an alert on each", () => alerts().length === 2);
    const passed = site.hop.deliveries.filter(({ sender }) => sender !== "");
    assert.equal(passed.length, 2);
    for (const delivery of passed) assert.doesNotMatch(delivery.raw.toString(), /X-Mailweir/);
    assert.match(site.hop.commands.join(), /XCLIENT ADDR=203.0.113.9 .*LOGIN=ann/);
  });

  test("a backup MX names its client with XFORWARD or its Received line, and SPF is skipped if it does not", async () => {
    const relay = await site.gateway.connect({ localAddress: "127.0.0.4" });
    await relay.say("XFORWARD ADDR=203.0.113.5 NAME=[UNAVAILABLE] HELO=[UNAVAILABLE]");
    await relay.send({ raw });
    assert.match(last(), /\[127.0.0.4\].*spf=pass/s);
    await relay.send({ raw: `${received("203.0.113.6")}${received("203.0.113.5")}${raw}` });
    assert.match(last(), /spf=fail/);
    await relay.send({ raw });
    assert.match(last(), /X-Mailweir-Verdict/);
    assert.doesNotMatch(last(), /spf=(pass|fail)/);
    await relay.send({ raw: `${received("192.0.2.50")}${raw}` });
    assert.match(last(), /X-Mailweir-Verdict/);
    // The backup MX would bounce it to a forged sender.
    assert.match(await relay.send({ raw: sample("phishing"), to: ["rejecting@example.org"] }), /^250/);
    relay.close();
  });

  test("one outside client is limited in connections and messages, and others are not", async () => {
    const clients = [];
    while (clients.length < 3) clients.push(await site.gateway.connect(balanced("203.0.113.20")));
    assert.match(clients[2].greeting, /^421 4.7.0/);
    const codes = [];
    while (codes.length < 5) codes.push((await clients[0].send({ raw })).slice(0, 3));
    assert.deepEqual(codes, ["250", "250", "250", "250", "450"]);
    clients.push(await site.gateway.connect(balanced("203.0.113.21")));
    assert.match(await clients[3].send({ raw }), /^250/);
    for (const client of clients) client.close();
  });

  test("a client that guesses addresses soon learns nothing, and its accepted recipients get the mail", async () => {
    site.hop.script = (command) => (command.includes("<guess") ? "550 5.1.1 No such user" : undefined);
    const client = await site.gateway.connect(balanced("203.0.113.30"));
    await client.say("MAIL FROM:<a@a.example>");
    const codes = [];
    for (const name of ["you", "guess1", "guess2", "guess3", "guess4", "other"]) {
      codes.push((await client.say(`RCPT TO:<${name}@example.org>`)).slice(0, 3));
    }
    assert.deepEqual(codes, ["250", "550", "550", "550", "450", "450"]);
    await client.say("DATA");
    assert.match(await client.say(`${raw}.`), /^250/);
    const again = await site.gateway.connect(balanced("203.0.113.30"));
    await again.say("MAIL FROM:<a@a.example>");
    assert.match(await again.say("RCPT TO:<you@example.org>"), /^450 4.7.1/);
    const other = await site.gateway.connect(balanced("203.0.113.31"));
    assert.match(await other.send({ raw }), /^250/);
    for (const each of [client, again, other]) each.close();
  });
});

describe("as content_filter", () => {
  const site = relaying({
    smtp: { listen: ANY_PORT, mode: "content_filter", proxyFrom: ["127.0.0.2"] },
    limits: { messageSize: "1MB" },
    policy: rejecting,
  });

  test("other domains pass, and XFORWARD is passed on for one message", async () => {
    const postfix = await site.gateway.connect();
    await postfix.say("XFORWARD NAME=mx.supplier.example ADDR=203.0.113.5 PORT=4711");
    await postfix.say("XFORWARD HELO=a.example IDENT=4F1 SOURCE=REMOTE");
    await postfix.send({ raw, to: ["you@other.example"] });
    await postfix.send({ raw: `${received("203.0.113.6")}${raw}`, from: "second@a.example" });
    assert.deepEqual(
      site.hop.commands.filter((line) => line.startsWith("X")),
      ["XFORWARD ADDR=203.0.113.5 NAME=mx.supplier.example PORT=4711 IDENT=4F1 HELO=a.example"],
    );
    assert.match(site.hop.deliveries[0].raw.toString(), /^X-Mailweir-Verdict/);
    assert.equal((await site.gateway.logged(({ queueId }) => queueId === "4F1")).client, "203.0.113.5");
    const second = await site.gateway.logged(({ sender }) => sender === "second@a.example");
    assert.deepEqual([second.client, second.queueId], ["203.0.113.6", undefined]);
    postfix.close();
  });

  test("nothing is refused, as that would be a bounce", async () => {
    const postfix = await site.gateway.connect();
    assert.doesNotMatch(postfix.features, /SIZE/);
    assert.match(await postfix.send({ raw: sample("phishing"), to: ["rejecting@example.org"] }), /^250/);
    assert.equal((await site.gateway.held()).length, 1);
    assert.match(await postfix.send({ raw: largeMessage(2_000_000) }), /^452 .*limits.messageSize/);
    postfix.close();
  });

  test("mail that Postfix took from a signed-in user is left alone", async () => {
    const message = `${received("203.0.113.6", "ESMTPSA")}${sample("phishing")}`;
    await site.gateway.send({ raw: message });
    assert.equal(site.hop.deliveries[0].raw.toString(), message);
  });

  test("only its own mail server may connect", async () => {
    assert.match((await site.gateway.connect(balanced("203.0.113.5"))).greeting, /^421/);
  });
});
