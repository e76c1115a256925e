// Whatever breaks, a client that got 250 can forget its message, and any other client still has it.
import assert from "node:assert/strict";
import { readdirSync, readlinkSync } from "node:fs";
import Database from "better-sqlite3";
import { test } from "vitest";
import { loadConfig } from "../../src/config/load-config.js";
import { storeFile } from "../../src/store/sqlite.js";
import { relaying } from "../support/relaying.js";
import { largeMessage, sample } from "../support/samples.js";
import { until } from "../support/until.js";

const site = relaying();
const raw = sample("clean");

/** Sends a message while the scanners are stopped, and gives the client that waits for its reply. */
async function duringSlowScan(from: string, message = raw) {
  const client = await site.gateway.connect();
  await client.begin({ from });
  const scanners = site.gateway.scanners();
  for (const pid of scanners) process.kill(pid, "SIGSTOP");
  client.writeData(message);
  return { client, signal: (name: string) => scanners.map((pid) => process.kill(pid, name)) };
}

test("with the next hop down the client gets a 4xx, and mail flows again when it is back", async () => {
  await site.hop.stop();
  assert.match(await site.gateway.send({ raw }), /^451 4.4.1/);
  assert.match((await site.gateway.logged(({ msg }) => msg === "recipient")).cause, /ECONNREFUSED/);
  await site.hop.listen();
  assert.match(await site.gateway.send({ raw }), /^250/);
});

test("a next hop that drops the message gives a 4xx, and does not get it twice", async () => {
  site.hop.script = (command) => (command === "." ? "drop" : undefined);
  assert.match(await site.gateway.send({ raw }), /^451/);
  assert.equal(site.hop.commands.filter((command) => command === "DATA").length, 1);
});

test("a slow client holds no connection to the next hop, and its mail still arrives", async () => {
  const client = await site.gateway.connect();
  await client.begin({ to: ["a@example.org", "b@example.org"] });
  await until("the connection to be let go", () => site.hop.connections.every(({ closed }) => closed));
  client.writeData(raw);
  assert.match(await client.reply(), /^250/);
  assert.deepEqual(site.hop.deliveries[0].recipients, ["a@example.org", "b@example.org"]);
  client.close();
});

test("a crowd of slow clients holds only some of the next hop's connections", async () => {
  const clients = [];
  while (clients.length < 120) {
    clients.push(await site.gateway.connect());
    await clients.at(-1)?.begin();
    assert.ok(site.hop.connections.filter(({ closed }) => !closed).length < 80);
  }
  for (const client of clients) client.writeData(raw);
  for (const client of clients) assert.match(await client.reply().finally(() => client.close()), /^250/);
  assert.equal(site.hop.deliveries.length, 120);
});

test("a recipient who is refused only at the second asking defers the message for all", async () => {
  const client = await site.gateway.connect();
  await client.begin({ to: ["a@example.org", "b@example.org"] });
  site.hop.reset();
  site.hop.script = (command) => (command.includes("<b@") ? "550 5.1.1 Gone" : undefined);
  client.writeData(raw);
  assert.match(await client.reply(), /^451/);
  await until("the connection to be dropped", () => site.hop.connections.every(({ closed }) => closed));
  assert.deepEqual(site.hop.deliveries, []);
  client.close();
});

for (const lastWords of ["", "QUIT\r\n"]) {
  test(`a client that leaves during a slow scan ${lastWords && "with QUIT "}has nothing delivered`, async () => {
    const from = `impatient${lastWords.length}@supplier.example`;
    const { client, signal } = await duringSlowScan(from, largeMessage(40_000));
    await new Promise((resolve) => client.socket.write("", resolve));
    client.socket.end(lastWords);
    assert.equal(await client.reply(), "closed");
    signal("SIGCONT");
    assert.equal((await site.gateway.logged(({ sender }) => sender === from)).result, "deferred");
    assert.deepEqual(site.hop.deliveries, []);
  });
}

test("a client that resets in the middle of DATA leaves nothing behind", async () => {
  const files = `/proc/${site.gateway.process.pid}/fd`;
  const spooled = () =>
    readdirSync(files).some((fd) => {
      try {
        return readlinkSync(`${files}/${fd}`).includes("/spool/");
      } catch {
        return false;
      }
    });
  const client = await site.gateway.connect();
  await client.begin();
  client.socket.write(largeMessage(1_000_000));
  await until("the message to be spooled", spooled);
  client.socket.resetAndDestroy();
  await until("the transaction to be dropped", () => site.hop.commands.includes("RSET") && !spooled());
  assert.ok(!site.hop.commands.includes("DATA"));
});

test("a scanner that is killed costs no message", async () => {
  const { client, signal } = await duringSlowScan("patient@supplier.example");
  signal("SIGKILL");
  assert.match(await client.reply(), /^250/);
  assert.match(site.hop.deliveries[0].raw.toString(), /X-Mailweir-Verdict: clean/);
  client.close();
});

test("a message past a limit of the reader is held as not scanned", async () => {
  const parts = `Subject: Parts\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n${"--b\r\n\r\nx\r\n".repeat(5000)}--b--\r\n`;
  assert.match(await site.gateway.send({ raw: parts }), /^250/);
  assert.equal((await site.gateway.logged(({ reasons }) => reasons?.includes("not-scanned"))).action, "quarantine");
  assert.deepEqual(site.hop.deliveries, []);
});

test("a store that throws gives 451, never silence or 250", async () => {
  const db = new Database(storeFile(loadConfig(site.gateway.configFile).dataDir));
  db.exec("create trigger broken before insert on held_messages begin select raise(fail, 'broken'); end");
  assert.match(await site.gateway.send({ raw: sample("phishing") }), /^451 4.3.0/);
  assert.match(await site.gateway.send({ raw }), /^250/);
  db.exec("drop trigger broken").close();
});

test("a message that got 250 is in the quarantine, though the process dies at once", async () => {
  assert.match(await site.gateway.send({ raw: sample("phishing", "Verify your account now") }), /^250/);
  site.gateway.process.kill("SIGKILL");
  await site.gateway.exited;
  assert.ok((await site.gateway.held()).some(({ subject }) => subject === "Verify your account now"));
});

test("our deadlines are shorter than the 100 s that Postfix waits for a proxy", () => {
  const { dns, scanners, relay } = loadConfig(site.gateway.configFile);
  assert.ok(dns.timeout + scanners.deadline + (relay?.timeout as number) < 100_000);
});
