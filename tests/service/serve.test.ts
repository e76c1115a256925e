// Starting, watching and stopping the service.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "vitest";
import { freePort } from "../support/free-port.js";
import { ANY_PORT, CLI, Gateway, runCli } from "../support/gateway.js";
import { relaying } from "../support/relaying.js";
import { sample } from "../support/samples.js";
import { sendMail } from "../support/smtp-client.js";
import { until } from "../support/until.js";

const raw = sample("clean");

test("without a configuration it greets a person, and keeps mail for any domain in private files", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "mailweir-"));
  const env = { MAILWEIR_SMTP_LISTEN: "0", MAILWEIR_MILTER_LISTEN: "0", MAILWEIR_WEB_LISTEN: "0" };
  const child = spawn(process.execPath, [CLI, "serve"], { cwd, env: { ...env, MAILWEIR_DNS_ENABLED: "false" } });
  t.onTestFinished(() => child.kill("SIGKILL"));
  t.onTestFinished(() => rmSync(cwd, { recursive: true }));
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const link = await until("the sign-in link", () => /Sign in.* (http:\S+)\n/.exec(output)?.[1]);
  assert.equal((await fetch(link)).status, 200);
  assert.match(output, /Milter +127.0.0.1:\d+/);

  const port = Number(/SMTP proxy +127.0.0.1:(\d+)/.exec(output)?.[1]);
  for (const name of ["clean", "phishing"] as const) {
    assert.match(await sendMail(port, { raw: sample(name), to: ["ann@any.example"] }), /^250/);
  }
  const inbox = join(cwd, "data/Maildir/new");
  assert.deepEqual(
    readdirSync(inbox).map((name) => readFileSync(join(inbox, name)).subarray(-raw.length)),
    [raw],
  );
  for (const name of readdirSync(cwd, { recursive: true }))
    assert.equal(statSync(join(cwd, name)).mode & 0o077, 0, name);
  await until("a readable line", () => /\d\d:\d\d:\d\d message .*action=quarantine/.test(output));
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "close"), [0, null]);
});

for (const log of ["a pipe that nobody reads", "a full disk"]) {
  test(`a log that goes to ${log} holds up neither mail nor the shutdown`, async (t) => {
    const gateway = await Gateway.start({ smtp: { listen: await freePort() } });
    t.onTestFinished(() => gateway.stop());
    gateway.process.kill();
    await gateway.exited;
    const stdio = ["ignore", log === "a full disk" ? openSync("/dev/full", "w") : "pipe", "ignore"];
    const child = spawn(process.execPath, [CLI, "serve", "--config", gateway.configFile], { stdio });
    t.onTestFinished(() => child.kill("SIGKILL"));
    await until("the proxy", async () => (await gateway.send({ raw })).startsWith("250"));
    const client = await gateway.connect();
    await client.say("MAIL FROM:<>");
    for (let line = 0; line < 1000; line++) await client.say(`RCPT TO:<${"x".repeat(800)}@other.example>`);
    client.close();
    assert.match(await gateway.send({ raw }), /^250/);
    child.kill();
    await until("the exit", () => child.exitCode !== null);
    assert.equal(child.exitCode, 0);
  });
}

test("a bad setting gets one line", async () => {
  const { stderr, code } = await runCli(["serve"], { env: { MAILWEIR_LIMITS_MESSAGE_SIZE: "big" } });
  assert.match(stderr, /^mailweir: MAILWEIR_LIMITS_MESSAGE_SIZE: .*"big"; write a size.*\n$/);
  assert.equal(code, 1);
});

describe("a running service", () => {
  const site = relaying({ monitoring: { listen: ANY_PORT }, limits: { connections: 4 } });
  const get = (path: string) => fetch(`http://${site.gateway.addresses.monitoring}${path}`);

  test("a busy port gets one line", async () => {
    const start = Gateway.start({ smtp: { listen: site.gateway.addresses.smtp } });
    await assert.rejects(start, /start: mailweir: smtp.listen 127.0.0.1:\d+ is in use; stop the program .*\n$/);
  });

  test("each message has one line in the log, without its text, and is counted", async () => {
    await site.gateway.send({ raw });
    await site.gateway.send({ raw: sample("phishing", "Verify your account, Zebedee") });
    await site.gateway.logged(({ action }) => action === "quarantine");
    const lines = site.gateway.log.filter(({ msg }) => msg === "message");
    assert.deepEqual(
      lines.map(({ result, verdict, action, held }) => [result, verdict, action, held?.length]),
      [
        ["accepted", "clean", "deliver", undefined],
        ["accepted", "phishing", "quarantine", 1],
      ],
    );
    assert.doesNotMatch(JSON.stringify(site.gateway.log), /Zebedee|Tuesday|desks|https?:/);
    const metrics = await (await get("/metrics")).text();
    assert.match(metrics, /^mailweir_messages_total\{front="smtp",result="accepted"\} 2$/m);
    assert.match(metrics, /^mailweir_outcomes_total\{verdict="phishing",action="quarantine"\} 1$/m);
    assert.match(metrics, /^mailweir_memory_bytes [1-9]/m);
  });

  test("it stays alive but is not ready while the next hop is down", async () => {
    assert.equal((await get("/readyz")).status, 200);
    await site.hop.stop();
    const readiness = await get("/readyz");
    assert.deepEqual([readiness.status, (await readiness.json()).checks.nextHop], [503, false]);
    assert.equal((await get("/healthz")).status, 200);
    await site.hop.listen();
  });

  test("connections past the limit are told to come back", async () => {
    const clients = [];
    while (clients.length < 5) clients.push(await site.gateway.connect());
    assert.deepEqual(
      clients.slice(3).map(({ greeting }) => greeting.slice(0, 3)),
      ["220", "421"],
    );
    for (const client of clients) await client.say("QUIT");
  });

  test("SIGHUP replaces the scanners while mail flows", async () => {
    const [old] = site.gateway.scanners();
    site.gateway.process.kill("SIGHUP");
    await until("the old scanner to go", async () => {
      assert.match(await site.gateway.send({ raw }), /^250/);
      return !site.gateway.scanners().includes(old);
    });
  });

  test("SIGTERM to every process lets the message under way finish, and sends idle clients away", async () => {
    const [idle, busy] = [await site.gateway.connect(), await site.gateway.connect()];
    await busy.begin();
    for (const pid of [site.gateway.process.pid as number, ...site.gateway.scanners()]) process.kill(pid, "SIGTERM");
    assert.match(await idle.reply(), /^421/);
    assert.equal((await get("/readyz")).status, 503);
    busy.writeData(raw);
    assert.match(await busy.reply(), /^250/);
    assert.equal(await site.gateway.exited, 0);
    assert.equal(site.hop.deliveries.length, 1);
    assert.deepEqual(
      site.gateway.log.slice(-2).map(({ msg }) => msg),
      ["message", "stopped"],
    );
  });
});

test("a configuration with neither proxy nor milter says that it filters nothing", async (t) => {
  const gateway = await Gateway.start({ smtp: undefined });
  t.onTestFinished(() => gateway.stop());
  assert.match((await gateway.logged(({ level }) => level === "warn")).msg, /No mail is filtered.*smtp or a milter/);
});
