import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { test, vi } from "vitest";
import { MailError } from "../../src/delivery/mail-error.js";
import { unwrapFile } from "../../src/edit/unwrap.js";
import { ANSWER_DEADLINE_MS } from "../../src/gateway/milter/connection.js";
import { encodePackets, MAX_CHUNK_BYTES } from "../../src/gateway/milter/packet.js";
import { startMilter } from "../../src/gateway/milter/server.js";
import { unscanned } from "../../src/scan/unscanned.js";
import { dkimSigned, KEY_RECORD } from "../support/dkim-key.js";
import { startDnsStub } from "../support/dns-stub.js";
import { edited, lines } from "../support/edited.js";
import { ALL_FLAGS, LEADING_SPACE, MilterClient } from "../support/milter-client.js";
import { until } from "../support/until.js";
import { startSite } from "./site.js";

const mail = (risk: number, body = "Hello", ...headers: string[]) => ({
  raw: lines(...headers, "From: a@sender.example", `Subject: risk ${risk}`, "", body),
});
const CLEAN = "X-Mailweir-Verdict: clean; risk=0.00\r\n";
const withoutId = (raw: Buffer): string => raw.toString().replace(/^X-Mailweir-ID: \w{20}\r\n/m, "");

/** Makes scans wait, and gives the function that lets them go on. */
function pause(scanner): () => void {
  let resume: (value?: unknown) => void;
  const paused = new Promise((resolve) => {
    resume = resolve;
  });
  scanner.gate = () => paused;
  return () => resume();
}

test("clean mail gets its header and nothing else, with or without the no-reply flags", async (t) => {
  const { address, log } = await startSite(t);
  for (const offer of [ALL_FLAGS, 0x7f]) {
    const client = await MilterClient.connect(address, { offer, client: "IPv6:2001:db8::7" });
    assert.equal(client.flags & ~offer, 0);
    const { answer, raw, chunks } = await client.send(mail(0));
    assert.deepEqual([answer, withoutId(raw), chunks], ["accept", CLEAN + mail(0).raw, []]);
  }
  const line = await until("the log", () => log.find(({ msg }) => msg === "message"));
  assert.deepEqual(
    [line.front, line.client, line.sender, line.queueId],
    ["milter", "2001:db8::7", "bounce@sender.example", "4QUEUE1"],
  );
});

test("DKIM verifies whether or not header values come with their leading space", async (t) => {
  const dns = await startDnsStub({ "s._domainkey.sender.example": KEY_RECORD });
  t.onTestFinished(() => dns.close());
  const { address } = await startSite(t, { dns: { servers: [dns.address], timeout: "20s" } });
  for (const [offer, to] of [
    [ALL_FLAGS, "To:tight@example.org"],
    [ALL_FLAGS & ~LEADING_SPACE, "To:  wide@example.org"],
  ] as const) {
    const signed = await dkimSigned(
      mail(0, "Hello", to, "Cc: a@example.org,\r\n\tb@example.org").raw,
      "sender.example",
    );
    const raw = withoutId((await (await MilterClient.connect(address, { offer })).send({ raw: signed })).raw);
    assert.match(raw, /^Authentication-Results: mailweir\.mx\.example\.org;.*\tdkim=pass /s);
    assert.ok(raw.endsWith(CLEAN + signed));
  }
});

test("the mail server ends up with the bytes that the proxy would send", async (t) => {
  const { address } = await startSite(t, { web: undefined });
  const client = await MilterClient.connect(address);
  const header = fc.constantFrom(
    "X-Mailweir-Verdict: clean",
    "x-mailweir-verdict:clean;\r\n risk=0",
    "Authentication-Results: mailweir.mx.example.org; dmarc=pass",
    "Authentication-Results: mx.example.org; dkim=pass",
    "Subject: risk 0.72\r\n\tfolded",
    "Content-Type: text/html",
    "X-Empty:",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(header, { maxLength: 8 }), async (headers) => {
      const message = mail(0.72, "Hello", ...headers);
      assert.equal(withoutId((await client.send(message)).raw), edited(message.raw, { click: undefined }).toString());
    }),
    { seed: 7, numRuns: 60 },
  );
});

test("a large body is the same however it is cut, and is replaced in legal chunks", async (t) => {
  const { address, scanner } = await startSite(t);
  const client = await MilterClient.connect(address);
  const body = `${".line\r\n".repeat(60_000)}http://a.example/`;
  for (const chunkBytes of [MAX_CHUNK_BYTES, 1001]) {
    const { chunks, raw } = await client.send({ ...mail(0.72, body), chunkBytes });
    assert.equal(scanner.scanned.pop().toString(), mail(0.72, body).raw);
    assert.ok(chunks.length > 6 && chunks.every(({ length }) => length <= MAX_CHUNK_BYTES));
    assert.match(raw.subarray(-200).toString(), /\/click\//);
    assert.ok(unwrapFile(raw).toString().endsWith(`\r\n\r\n${body}\r\n`));
  }
});

test("phishing is stored before it is discarded, with a Received line that names the client and queue ID", async (t) => {
  const { address, store } = await startSite(t);
  assert.equal((await (await MilterClient.connect(address)).send(mail(0.99))).answer, "discard");
  const [copy] = (await store.quarantine.list()).items;
  const held = (await store.quarantine.get(copy.id)).trace + (await store.quarantine.raw(copy.id));
  assert.match(held, /^Received: from helo\.sender\.example \(mx\.sender\.example \[203\.0\.113\.7]\).* id 4QUEUE1/s);
  assert.ok(held.endsWith(mail(0.99).raw));
});

test("of recipients with different settings, the held ones are deleted by the words that named them", async (t) => {
  const { address, store } = await startSite(t, { policy: { exempt: ["free@example.org"] } });
  const to = ["Jörg@Example.org", "free@example.org", "@relay.example:held@example.org"];
  const { answer, dropped } = await (await MilterClient.connect(address)).send({ ...mail(0.99), to });
  assert.deepEqual([answer, dropped], ["accept", [`<${to[0]}>`, `<${to[2]}>`, to[2], "<held@example.org>"]]);
  assert.deepEqual((await store.quarantine.list()).items.map(({ recipient }) => recipient).sort(), [
    to[0],
    "held@example.org",
  ]);
});

test("nothing carries over between messages, aborts and sign-ins on one connection", async (t) => {
  const { address, scanner, log } = await startSite(t);
  const client = await MilterClient.connect(address);
  await client.begin({ ...mail(0.99, "aborted"), to: ["first@example.org"] });
  client.write(["A"]);
  assert.equal((await client.send(mail(0))).answer, "accept");
  await client.begin({ ...mail(0.99), saslUser: "anna" });
  client.write(["A"], ["M", "<>"], ["R", "<you@example.org>"], ["L", "Subject", " risk 0.99"], ["E"]);
  assert.equal((await client.next()).code, "d");
  client.write(["K"]);
  assert.equal((await client.send(mail(0))).answer, "accept");
  assert.deepEqual(scanner.scanned.map(String), [mail(0).raw, "Subject: risk 0.99\r\n\r\n", mail(0).raw]);
  await until("the log", () => log.length === 3);
  assert.deepEqual(
    log.map(({ client, recipients }) => `${client} ${recipients}`),
    ["203.0.113.7", "203.0.113.7", undefined].map((from) => `${from} you@example.org`),
  );
});

test("outgoing mail is left alone, whatever its size, and a sender address does not make it outgoing", async (t) => {
  const settings = { domains: ["example.org"], outgoingNetworks: ["192.0.2.0/24"], limits: { messageSize: "1KB" } };
  const { address } = await startSite(t, settings);
  const message = mail(0.99, "x".repeat(2000));
  const outside = await MilterClient.connect(address);
  const inside = await MilterClient.connect(address, { client: "192.0.2.5" });
  for (const { answer, raw } of [await outside.send({ ...message, saslUser: "anna" }), await inside.send(message)]) {
    assert.deepEqual([answer, raw.toString()], ["accept", message.raw]);
  }
  assert.equal((await outside.send({ ...mail(0.99), from: "anna@example.org" })).answer, "discard");
});

test("the pipeline gets the bytes of outgoing mail, and none of one for which there is no room", async (t) => {
  const { address, pipeline, parts } = await startSite(t);
  const process = vi.spyOn(pipeline, "process");
  const client = await MilterClient.connect(address);
  // A file in the way of the spool's folder.
  writeFileSync(join(parts.config.dataDir, "spool"), "");
  const [small, large] = [mail(0), mail(0, "x".repeat(300_000))];
  for (const message of [small, large]) {
    const { answer, raw } = await client.send({ ...message, saslUser: "anna" });
    assert.deepEqual([answer, raw.toString()], ["accept", message.raw]);
  }
  assert.deepEqual(
    process.mock.calls.map(([{ raw }]) => raw.toString()),
    [small.raw, ""],
  );
  assert.match((await client.send(large)).answer, /^452 /);
});

test("a long scan sends progress packets, and a short one or an idle connection none", async (t) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { address, scanner } = await startSite(t);
  const client = await MilterClient.connect(address);
  for (const [index, [seconds, expected]] of (
    [
      [1, "iia"],
      [4, "pppiia"],
    ] as const
  ).entries()) {
    const resume = pause(scanner);
    await client.begin(mail(0));
    client.write(["E"]);
    await until("the scan", () => scanner.scanned.length > index);
    vi.advanceTimersByTime(seconds * 1000);
    resume();
    let codes = "";
    while (!codes.endsWith("a")) codes += (await client.next()).code;
    assert.equal(codes, expected);
    vi.advanceTimersByTime(10_000);
  }
});

test("mail from a backup MX is scanned, as from the client in that relay's Received line", async (t) => {
  const { address, log } = await startSite(t, { trustedRelays: ["192.0.2.5"] });
  const client = await MilterClient.connect(address, { client: "192.0.2.5" });
  const received = "Received: from far.example (far.example [198.51.100.9])\r\n\tby backup.example.org; date";
  assert.equal((await client.send(mail(0.99, "Hello", received))).answer, "discard");
  assert.equal((await until("the log", () => log[0])).client, "198.51.100.9");
});

test("too large is refused, a fault of ours is deferred, and the connection goes on", async (t) => {
  const { address, scanner, store, log } = await startSite(t, { limits: { messageSize: "100KB" } });
  const client = await MilterClient.connect(address);
  assert.match((await client.send(mail(0, "x".repeat(2_000_000)))).answer, /^552 5\.3\.4 /);
  assert.equal(log[0].result, "refused");
  assert.match((await client.send({ ...mail(0), to: [] })).answer, /^451 /);
  vi.spyOn(store.quarantine, "hold").mockImplementation(() => Promise.reject(new Error("disk full")));
  assert.match((await client.send(mail(0.99))).answer, /^451 4\.3\.0 /);
  assert.equal((await client.send(mail(0))).answer, "accept");
  scanner.gate = () => Promise.reject(new Error("no scanner"));
  assert.match((await client.send(mail(0))).answer, /^451 4\.3\.0 /);
});

test("forged headers by the thousand, or past a megabyte of others, are refused", async (t) => {
  const client = await MilterClient.connect((await startSite(t)).address);
  assert.match((await client.send(mail(0, "Hello", ...Array(1001).fill("X-Mailweir-A: b")))).answer, /^552 /);
  const { address, scanner } = await startSite(t, { policy: { monitorOnly: true } });
  scanner.scan = async (raw) => unscanned(raw, "its headers are too long");
  const padded = mail(0, "Hello", ...Array(30).fill("X-Pad: ".padEnd(50_000, "x")), "X-Mailweir-A: b");
  assert.match((await (await MilterClient.connect(address)).send(padded)).answer, /^552 .*forged/);
});

test("a rejection by policy reaches the sender", async (t) => {
  const { address } = await startSite(t, { policy: { actions: { phishing: "reject" } } });
  assert.match((await (await MilterClient.connect(address)).send(mail(0.99))).answer, /^550 5\.7\.1 /);
});

test("if the mail server leaves during a scan, no copy stays held", async (t) => {
  const { address, milter, scanner, pipeline, store } = await startSite(t);
  const resume = pause(scanner);
  const client = await MilterClient.connect(address);
  await client.begin(mail(0.99));
  client.write(["E"]);
  await until("the scan", () => scanner.scanned.length);
  client.socket.destroy();
  await until("the connection to end", () => milter.connections === 0);
  resume();
  await pipeline.settled();
  assert.deepEqual((await store.quarantine.list()).items, []);
});

test("a message that hangs is deferred before Postfix gives up, and its late result answers no other", async (t) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { address, scanner, pipeline, store } = await startSite(t);
  const client = await MilterClient.connect(address);
  const resume = pause(scanner);
  const first = client.send(mail(0.99));
  await until("the scan", () => scanner.scanned.length);
  assert.ok(ANSWER_DEADLINE_MS < 300_000);
  vi.advanceTimersByTime(ANSWER_DEADLINE_MS);
  assert.match((await first).answer, /^451 /);
  const second = client.send(mail(0));
  await until("the second scan", () => scanner.scanned.length === 2);
  resume();
  assert.equal((await second).answer, "accept");
  await pipeline.settled();
  assert.deepEqual((await store.quarantine.list()).items, []);
});

test("a connection is closed after two silent hours, and each command starts them anew", async (t) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const client = await MilterClient.connect((await startSite(t)).address);
  for (const _ of [1, 2]) {
    vi.advanceTimersByTime(1.9 * 3_600_000);
    assert.equal((await client.send(mail(0))).answer, "accept");
  }
  vi.advanceTimersByTime(2 * 3_600_000);
  await client.closed;
});

test("closing lets a message under way finish, and sends idle connections away", async (t) => {
  const { address, milter, scanner } = await startSite(t);
  const [busy, idle] = [await MilterClient.connect(address), await MilterClient.connect(address)];
  const resume = pause(scanner);
  const result = busy.send(mail(0));
  await until("the scan", () => scanner.scanned.length);
  const closed = milter.close();
  await idle.closed;
  resume();
  assert.equal((await result).answer, "accept");
  await Promise.all([closed, busy.closed]);
});

test("connections past the limit are turned away, and one that stalls does not hold up closing", async (t) => {
  const { address, milter } = await startSite(t, { limits: { connections: 1, drain: "50ms" } });
  const stalled = await MilterClient.connect(address, { offer: 0 });
  await stalled.begin(mail(0));
  await assert.rejects(MilterClient.connect(address));
  await Promise.all([milter.close(), stalled.closed]);
});

test("a Unix socket replaces a dead one, but no live socket or other file", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  const path = join(folder, "milter.sock");
  spawnSync(process.execPath, [
    "-e",
    "net.createServer().listen(process.argv[1], () => process.kill(process.pid, 9))",
    path,
  ]);
  assert.ok(existsSync(path));
  const { address, parts } = await startSite(t, { milter: { listen: `unix:${path}` } });
  t.onTestFinished(() => rmSync(folder, { recursive: true }));
  assert.equal(statSync(path).mode & 0o777, 0o660);
  writeFileSync(`${path}.txt`, "");
  for (const taken of [path, `${path}.txt`])
    await assert.rejects(startMilter({ path: taken }, parts), /^UserError: milter\.listen .* is in use/);
  assert.equal((await (await MilterClient.connect(address)).send(mail(0))).answer, "accept");
});

test("any sequence of packets ends in an answer or a closed connection, never in a fault", async (t) => {
  const { address, log } = await startSite(t);
  const data = fc.oneof(
    fc.uint8Array(),
    fc.constantFrom("<a@example.org>\0", "a\0b\0", "x\x004", "M{", "").map((text) => Buffer.from(text)),
  );
  const packets = fc.array(fc.tuple(fc.constantFrom(..."MMRRLLBBEEDCHAKOTNUz"), data), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(packets, fc.boolean(), fc.uint8Array(), async (sent, isBegun, noise) => {
      const client = await MilterClient.connect(address);
      if (isBegun) await client.begin(mail(0));
      client.socket.end(Buffer.concat([encodePackets(sent), noise]));
      await client.closed;
    }),
    { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
  assert.deepEqual(
    log.filter(({ level, cause, msg }) => level >= 50 || (msg === "message" && cause)),
    [],
  );
  assert.equal((await (await MilterClient.connect(address)).send(mail(0))).answer, "accept");
});

test("a message whose rewriting fails is tagged, but waits if no scanner is free to try", async (t) => {
  const { address, scanner } = await startSite(t);
  const milter = await MilterClient.connect(address);
  scanner.planEdits = () => Promise.reject(new Error("too slow"));
  assert.match((await milter.send(mail(0.72))).raw.toString(), /^Subject: \[.+\] risk 0.72\r\n\r\nHello\r\n$/m);
  scanner.planEdits = () => Promise.reject(new MailError(451, "4.3.2", "No scanner is free"));
  assert.match((await milter.send(mail(0.72))).answer, /^451 4.3.2/);
  assert.equal((await milter.send(mail(0))).answer, "accept");
});
