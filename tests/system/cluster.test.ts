import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { afterAll, describe, type TestContext, test } from "vitest";
import { parse, stringify } from "yaml";
import { mailOf } from "../../bench/traffic/mail.js";
import { backendOf } from "../../src/queue/backend.js";
import { Passes } from "../../src/store/access/passes.js";
import { openStore, type Store } from "../../src/store/store.js";
import { DAY_MS } from "../../src/time.js";
import { Command } from "../support/command.js";
import { startDnsStub } from "../support/dns-stub.js";
import { freePort } from "../support/free-port.js";
import { ANY_PORT, Gateway, runCli } from "../support/gateway.js";
import { newDatabase, startPostgres } from "../support/postgres.js";
import { startRedis } from "../support/redis.js";
import { ADMIN, openSite } from "../support/site.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";

const steady = await startPostgres();
afterAll(() => steady.remove());

const USERS = ["ann", "bob", "cy"].map((name) => `${name}@example.org`);
const phishing = (name: string, to = USERS[0]) => mailOf(name, "phishing", [to], 100);
const clean = (name: string) => mailOf(name, "clean", [USERS[0]], 100);

/** Two gateways and a worker on one store, in which each user has had mail held for two days. */
async function openCluster(t: TestContext, url: string, settings: object) {
  const site = await openSite(t, { store: { url } });
  for (const to of USERS) await site.receive({ to: [to], at: Date.now() - 2 * DAY_MS });
  const web = { listen: ANY_PORT, publicUrl: "http://review.example.org" };
  const all = { store: { url }, relay: { to: site.hop.address }, web, ...settings };
  // Senders go on calling a gateway that is down, so its port must not pass to another server.
  const gateways = await Promise.all(
    [1, 2].map(async () => Gateway.start({ ...all, smtp: { listen: await freePort() } })),
  );
  t.onTestFinished(() => Promise.all(gateways.map((gateway) => gateway.stop())));
  async function startWorker() {
    const worker = await Command.worker(gateways[0].configFile);
    t.onTestFinished(() => worker.kill());
    return worker;
  }
  const reports = async () => (await site.letters()).filter(({ from }) => from?.value[0].name === "Mailweir");
  const copiesOf = (name: string) => site.hop.deliveries.filter(({ sender }) => sender === `${name}@sender.example`);
  return { site, gateways, startWorker, reports, copiesOf };
}

describe("several nodes", { concurrent: true }, () => {
  test("share held mail, sign-ins, settings and jobs through PostgreSQL alone", async (t) => {
    const url = await newDatabase(steady.folder);
    const { site, gateways, startWorker, reports, copiesOf } = await openCluster(t, url, {
      queue: { workersOnly: true },
    });
    const [a, b] = gateways;
    assert.match(await a.send(phishing("held")), /^250/);
    assert.deepEqual(await reports(), []);

    const onB = await new WebClient(b.addresses.web).signIn((await a.cli("sign-in")).stdout.trim());
    const onA = new WebClient(a.addresses.web);
    for (const [name, value] of onB.cookies) onA.cookies.set(name, value);
    const [{ id }] = (await site.store.quarantine.list({})).items;
    for (const admin of [onA, onB]) assert.match((await admin.get(`/quarantine/${id}`)).text, /PayPal/);
    await Promise.all([onB, onA, onB].map((admin) => admin.submit("/quarantine", { action: "release", id })));

    const workers = await Promise.all([startWorker(), startWorker()]);
    await until("the reports", async () => (await reports()).length >= USERS.length);
    assert.match((await reports())[0].text ?? "", /http:\/\/review.example.org\/sign-in\/link/);

    await onB.submit("/lists", { list: "block", sender: "sender.example", scope: "" });
    let sent = 0;
    await until("the block to reach the other node", async () => {
      await a.send(clean(`c${++sent}`));
      return copiesOf(`c${sent}`).length === 0;
    });

    await sql`alter table history rename to gone`.execute(site.store.db);
    const queue = (await backendOf(url, site.store, "jobs")).queue().on("error", () => {});
    t.onTestFinished(() => queue.close());
    const job = await queue.add("retention", {});
    await until("the failure", async () => (await onA.get("/jobs")).body.includes(`value="${job.id}"`));
    assert.match((await onB.get("/jobs")).text, /Deleting old mail.*"history" does not exist/);
    await sql`alter table gone rename to history`.execute(site.store.db);
    for (const _ of ["a click", "and another"]) await onB.submit("/jobs/retry", { id: job.id });
    await until("the retry", () => job.isCompleted());

    const again = await queue.addBulk([1, 2, 3, 4].map(() => ({ name: "reports", data: {} })));
    for (const each of again) await until("more runs of the reports", () => each.isCompleted());
    await until("an empty outbox", async () => (await site.store.outbox.list("queued", 0, 1)).length === 0);
    assert.deepEqual((await reports()).flatMap(({ recipients }) => recipients).sort(), USERS);
    assert.equal(copiesOf("held").length, 1);

    for (const node of [...workers, ...gateways]) node.process.kill("SIGTERM");
    assert.deepEqual(await Promise.all([...workers, ...gateways].map(({ exited }) => exited)), [0, 0, 0, 0]);
  });

  test("lose nothing under load when a node or worker is killed, or Redis or PostgreSQL restarts", async (t) => {
    const [postgres, redis, dns] = await Promise.all([startPostgres(), startRedis(), startDnsStub()]);
    const settings = { queue: { url: redis.url }, dns: { servers: [dns.address] } };
    const cluster = await openCluster(t, await newDatabase(postgres.folder), settings);
    t.onTestFinished(() => Promise.all([postgres.remove(), redis.stop(), dns.close()]));
    const { site, gateways, reports, copiesOf } = cluster;
    const [a, b] = gateways;
    const worker = await cluster.startWorker();
    await until("the reports", async () => (await site.store.outbox.list("sent", 0, 9)).length >= USERS.length);

    const accepted: string[] = [];
    /** Only a gateway that dies before its reply can make a sender deliver twice. */
    const cutOff = new Set<string>();
    let sending = true;
    t.onTestFinished(() => (sending = false));
    const senders = [0, 1, 2, 3].map(async (sender) => {
      for (let number = 0; sending; number++) {
        const name = `${sender % 2 ? "p" : "c"}${sender}-${number}`;
        for (let attempt = number; !t.signal.aborted; attempt++) {
          await sleep(20);
          const mail = name.startsWith("p") ? phishing(name) : clean(name);
          const reply = await gateways[attempt % 2].send(mail).catch(() => "closed");
          if (reply.startsWith("250")) break;
          if (reply === "closed") cutOff.add(name);
          else assert.match(reply, /^4/);
        }
        accepted.push(name);
      }
    });
    const flowing = (from = accepted.length) => until("mail to flow", () => accepted.length > from + 20);
    /** The next hop defers a release, which is then the job of the outbox. */
    async function outboxWorks(name: string) {
      assert.match(await b.send(phishing(name, `${name}@example.org`)), /^250/);
      const [{ id }] = (await site.store.quarantine.list({ mailboxes: [`${name}@example.org`] })).items;
      let refusals = 0;
      site.hop.script = (command) =>
        command.includes(`<${name}@example.org>`) && !refusals++ ? "450 later" : undefined;
      assert.match((await site.review.release(ADMIN, id)).reply ?? "", /^450/);
      await site.store.db.updateTable("outbox").set({ due_at: 0 }).where("held_id", "=", id).execute();
      await until("the retry", async () => (await site.store.quarantine.get(id))?.state === "released");
      assert.equal(copiesOf(name).length, 1);
    }

    await flowing();
    a.process.kill("SIGKILL");
    await Promise.all([a.exited, worker.kill(), redis.stop()]);
    await flowing();
    await a.run();
    await a.logged(({ msg }) => msg === "the queue is away");
    await outboxWorks("without-queue");
    const lines = gateways.map(({ log }) => log.length);
    await redis.start();
    for (const [index, { log }] of gateways.entries())
      await until("the queue", () => log.slice(lines[index]).some(({ msg }) => msg === "the queue is connected"));

    await postgres.stop();
    for (const gateway of gateways) {
      assert.match(await gateway.send(phishing("deferred")), /^4/);
      assert.match(await gateway.send(clean("passed")), /^250/);
    }
    await flowing();
    await postgres.start();
    await outboxWorks("after-restarts");
    await flowing();
    sending = false;
    await Promise.all(senders);

    const held = await site.store.db.selectFrom("held_copies").select(["id", "sender"]).execute();
    for (const name of accepted) {
      const copies = held.filter(({ sender }) => sender === `${name}@sender.example`);
      const counts = [copies.length, cutOff.has(name) ? Math.min(1, copiesOf(name).length) : copiesOf(name).length];
      assert.deepEqual(counts, name.startsWith("p") ? [1, 0] : [0, 1], name);
      for (const { id } of copies) assert.deepEqual(await site.store.quarantine.raw(id), phishing(name).raw);
    }
    await until("the log of the outage", async () => {
      const { items } = await site.store.log.search({ search: "passed@sender.example" });
      return items.length === 2;
    });
    assert.deepEqual((await reports()).flatMap(({ recipients }) => recipients).sort(), USERS);
  });

  test("outlive restarts of the PostgreSQL that holds their queue, and take jobs again", async (t) => {
    const postgres = await startPostgres();
    const url = await newDatabase(postgres.folder);
    const { site, gateways, startWorker } = await openCluster(t, url, {});
    t.onTestFinished(() => postgres.remove());
    const worker = await startWorker();
    const nodes = [...gateways, worker];
    const count = (text: string) => text.split("the queue is connected").length - 1;
    /** A worker has two queues. */
    const connections = () => [...gateways.map(({ log }) => count(JSON.stringify(log))), count(worker.said) / 2];
    async function workingAfter(before: number[]) {
      await until("every node to connect", () => {
        assert.deepEqual(
          nodes.map(({ process }) => process.exitCode),
          [null, null, null],
        );
        return connections().every((now, index) => now >= before[index] + 1);
      });
      const queue = (await backendOf(url, site.store, "jobs")).queue().on("error", () => {});
      await until("every node to listen", async () => (await queue.getWorkersCount()) === nodes.length);
      const job = await queue.add("retention", {});
      await until("a job", () => job.isCompleted());
      await queue.close();
    }

    await workingAfter([0, 0, 0]);
    // The first is what an update of the package does, and the second a crash.
    for (const mode of ["fast", "immediate"] as const) {
      const before = connections();
      await postgres.stop(mode);
      assert.match(await gateways[0].send(clean(`during-${mode}`)), /^250/);
      await postgres.start();
      await workingAfter(before);
    }
    for (const gateway of gateways) assert.match(await gateway.send(phishing("after")), /^250/);
    for (const node of nodes) node.process.kill("SIGTERM");
    assert.deepEqual(await Promise.all(nodes.map(({ exited }) => exited)), [0, 0, 0]);
  });

  test("get an error from a PostgreSQL that falls silent, and go on when it answers again", async (t) => {
    const sockets: Socket[] = [];
    const wire = createServer((near) => {
      const far = connect(`${steady.folder}/.s.PGSQL.5432`);
      for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
      near.pipe(far).pipe(near);
    }).listen(0, "127.0.0.1");
    await once(wire, "listening");
    const [, database] = /\/(\w+)\?/.exec(await newDatabase(steady.folder)) ?? [];
    const url = `postgres://mailweir@127.0.0.1:${(wire.address() as AddressInfo).port}/${database}`;
    const store = await openStore({ dataDir: "", store: { url } });
    t.onTestFinished(async () => {
      await store.close();
      for (const socket of sockets) socket.destroy();
      wire.close();
    });
    for (const socket of sockets) socket.unpipe();
    await assert.rejects(store.keys.secret("click"), /stopped answering/);
    assert.equal((await store.keys.secret("click")).length, 32);
  });

  test("take over all of a SQLite store with `store copy`", async (t) => {
    const site = await openSite(t);
    const { id, raw } = await site.receive({ raw: Buffer.from("Subject: \xff\0\r\n\r\n".repeat(400_000), "latin1") });
    for (let number = 0; number < 600; number++) await site.receive({ risk: 0.1 + number / 7001, aligned: true });
    await site.policy.set("", { "thresholds.phishing": 0.93 }, ADMIN.name);
    await new Passes(site.store).issue("token", { holder: "x", role: "admin", origin: "command line" }, DAY_MS);
    await site.store.keys.secret("click");
    await site.store.log.flush();
    async function contents({ db }: Store) {
      const names = (await db.introspection.getTables()).map(({ name }) => name).sort();
      const rowsOf = async (name) =>
        (await db.selectFrom(name).selectAll().execute()).map((row) => JSON.stringify(row));
      return Promise.all(names.map(async (name) => [name, (await rowsOf(name)).sort()]));
    }
    const before = await contents(site.store);

    const url = await newDatabase(steady.folder);
    writeFileSync(site.configFile, stringify({ ...parse(readFileSync(site.configFile, "utf8")), store: { url } }));
    const copy = () => runCli(["store", "copy", "--config", site.configFile]);
    assert.match((await copy()).stderr, /in use; stop Mailweir/);
    await site.close();
    assert.match((await copy()).stdout, /^log: 601 rows$/m);
    assert.match((await copy()).stderr, /has been used already/);
    const moved = await site.node();
    assert.deepEqual(await contents(moved.store), before);
    assert.equal((await moved.review.release(ADMIN, id)).status, "delivered");
    assert.ok(site.hop.deliveries[0].raw.includes(raw.subarray(0, 100_000)));
  });
});
