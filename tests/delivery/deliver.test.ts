import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, test } from "vitest";
import { configSchema } from "../../src/config/schema.js";
import { createDeliver } from "../../src/delivery/deliver.js";
import { makeCertificate } from "../support/certificate.js";
import { FakeNextHop } from "../support/next-hop.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
const hop = await FakeNextHop.start();
const envelope = { sender: "", recipients: ["you@example.org"] };
const raw = Buffer.from("Subject: x\r\n\r\n.\xff\0\r\n", "latin1");
const deliver = (relay = {}) =>
  createDeliver(configSchema.parse({ relay: { reinject: hop.address, ...relay } }))(envelope, raw);

beforeEach(() => {
  hop.reset();
  hop.tls = undefined;
});
afterAll(() => hop.stop().then(() => rmSync(folder, { recursive: true })));

test("the release port learns who sent the mail, and takes only outgoing mail for the site's own", async () => {
  const site = { domains: ["example.org"], ownNetworks: ["10.0.0.0/8"], relay: { reinject: 1, release: hop.address } };
  for (const [mail, expected] of [
    [{ client: { address: "203.0.113.5" } }, /^XCLIENT ADDR=203\.0\.113\.5 (?!.*LOGIN)/],
    [{}, /^XCLIENT ADDR=192\.0\.2\.0 /],
    [{ client: { address: "127.0.0.1" } }, /^XCLIENT ADDR=192\.0\.2\.0 /],
    [{ client: { address: "10.0.0.7" } }, /^XCLIENT ADDR=192\.0\.2\.0 /],
    [{ client: { address: "10.0.0.7" }, recipients: ["a@customer.example"] }, /^XCLIENT ADDR=10\.0\.0\.7 /],
    [{ client: { address: "192.168.0.7" }, saslUser: "ann" }, /^XCLIENT ADDR=192\.168\.0\.7 .*LOGIN=ann/],
  ] as const) {
    await createDeliver(configSchema.parse(site))({ ...envelope, ...mail }, raw);
    assert.match(hop.deliveries.at(-1).connection.commands[1], expected);
  }
});

test("8-bit mail is declared as such, and arrives byte for byte", async () => {
  for (const extensions of [["8BITMIME", "PIPELINING"], ["8BITMIME"]]) {
    hop.extensions = extensions;
    assert.match(await deliver(), /^250 Ok: queued as Q/);
    assert.deepEqual(hop.deliveries.at(-1)?.raw, raw);
    assert.equal(hop.deliveries.at(-1)?.connection.commands[1], "MAIL FROM:<> BODY=8BITMIME");
  }
});

test("8-bit mail also reaches a server that does not offer 8BITMIME", async () => {
  hop.extensions = [];
  assert.match(await deliver(), /^250/);
  assert.deepEqual(hop.deliveries[0].raw, raw);
  assert.equal(hop.deliveries[0].connection.commands[1], "MAIL FROM:<>");
});

for (const [step, reply, expected] of [
  ["", "554 5.7.1 Go away", /^451 4.3.5/],
  ["", "Not SMTP", /^451 4.4.1/],
  ["MAIL", "553 5.1.8 Bad sender", /^553 5.1.8 Bad sender$/],
  ["RCPT", "550-5.1.1 No such\r\n550 5.1.1 user", /^550 5.1.1 No such user$/],
  ["RCPT", "450 Busy", /^450 4.0.0 Busy$/],
  ["DATA", "250 Ok", /^451 4.5.0/],
  [".", "421 4.3.0 Leaving", /^451 4.4.1/],
  [".", "drop", /^451 4.4.1/],
] as const) {
  test(`${JSON.stringify(reply)} to ${step || "the connection"} is ${expected.source}`, async () => {
    hop.script = (command) => (command.split(" ")[0] === step ? reply : undefined);
    await assert.rejects(deliver(), { name: "MailError", reply: expected });
  });
}

test("a next hop that stays silent is a temporary failure", async () => {
  hop.script = (command) => (command === "." ? new Promise(() => {}) : undefined);
  await assert.rejects(deliver({ timeout: "300ms" }), { temporary: true });
});

test("TLS to the next hop is used, required and verified as the setting says", async () => {
  await deliver({ tls: "may" });
  await assert.rejects(deliver({ tls: "encrypt" }), { temporary: true });
  const { cert, key } = makeCertificate(folder, "hop");
  hop.tls = { cert: readFileSync(cert), key: readFileSync(key) };
  await assert.rejects(deliver({ tls: "verify" }), { temporary: true });
  for (const relay of [{ tls: "may" }, { tls: "encrypt" }, { tls: "verify", ca: cert }, {}]) await deliver(relay);
  assert.deepEqual(
    hop.deliveries.map(({ connection }) => connection.secure),
    [false, true, true, true, false],
  );
});

test("a Maildir gets one private file, with the envelope on top", async () => {
  const maildir = join(folder, "Maildir");
  await createDeliver(configSchema.parse({ maildir }))(envelope, raw);
  const [file] = readdirSync(join(maildir, "new")).map((name) => join(maildir, "new", name));
  const top = Buffer.from("Return-Path: <>\r\nDelivered-To: you@example.org\r\n");
  assert.deepEqual(readFileSync(file), Buffer.concat([top, raw]));
  assert.deepEqual([statSync(file).mode & 0o777, readdirSync(join(maildir, "tmp"))], [0o600, []]);
});
