import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { notScanned } from "../../src/detect/assessment.js";
import { Audit } from "../../src/store/access/audit.js";
import { DAY_MS } from "../../src/time.js";
import { runCli } from "../support/gateway.js";
import { openSite } from "../support/site.js";

const cli = (site, ...args: string[]) => runCli([...args, "--config", site.configFile]);

test("list, show, release and delete work without a gateway, and keep mail from steering the terminal", async (t) => {
  const site = await openSite(t);
  const subject = "Pay\x1b[2J\x9b now";
  const [first, second] = [await site.receive({ subject }), await site.receive({ to: ["bob@example.org"] })];
  const listed = JSON.parse(
    (await cli(site, "quarantine", "list", "--json", "--recipient", "ANN+x@example.org")).stdout,
  );
  assert.deepEqual(
    [listed.id, listed.recipient, listed.subject, listed.risk],
    [first.id, "ann@example.org", subject, 0.95],
  );
  for (const args of [["list"], ["show", first.id]]) {
    const { stdout } = await cli(site, "quarantine", ...args);
    assert.ok(stdout.includes("Pay[2J now") && stdout.includes(first.id), stdout);
  }

  const released = await cli(site, "quarantine", "release", "nothing", first.id, first.id);
  assert.equal(released.code, 1);
  assert.match(released.stderr, /no copy nothing/);
  assert.match(released.stdout, /released\n.*not sent again/);
  assert.equal(site.hop.deliveries.length, 1);
  assert.equal((await cli(site, "quarantine", "delete", second.id)).code, 0);
  assert.equal(await site.store.quarantine.count(), 0);
  const audited = await new Audit(site.store).search({ search: "cli:" });
  assert.deepEqual(
    audited.items.map(({ action }) => action),
    ["delete", "release", "release"],
  );
});

test("bulk release goes by reason and time, and a missing or mistyped filter releases nothing", async (t) => {
  const site = await openSite(t);
  await site.receive({ ...notScanned("deadline"), at: Date.now() - 3 * DAY_MS });
  const { id } = await site.receive(notScanned("deadline"));
  await site.receive();
  const release = (...args: string[]) => cli(site, "quarantine", "release", ...args);
  assert.match((await release("--search", " ")).stderr, /by ID or by a filter/);
  assert.match((await release("--reason", "notscaned")).stderr, /did you mean not-scanned/);
  assert.match((await release("--since", "01/02/2027")).stderr, /--since cannot be/);
  assert.match((await release("--reason", "not-scanned", "--dry-run")).stdout, new RegExp(id));
  assert.equal(site.hop.deliveries.length, 0);
  assert.equal(
    (await release("--reason", "not-scanned", "--since", "2d")).stdout,
    `${id} released\n1 message released.\n`,
  );
});

test("export writes each judged message once, under its latest label", async (t) => {
  const site = await openSite(t);
  const [bad, good] = [await site.receive({ to: ["ann@example.org", "bob@example.org"] }), await site.receive()];
  await site.receive();
  const out = join(site.folder, "out");
  await cli(site, "quarantine", "confirm", ...bad.hold.copies.map(({ id }) => id), good.id);
  await cli(site, "export", out);
  await cli(site, "quarantine", "release", good.id, "--not-phishing");
  await cli(site, "export", out);
  const files = (label: string) => readdirSync(join(out, label)).map((name) => readFileSync(join(out, label, name)));
  assert.deepEqual([files("legit"), files("phishing")], [[good.raw], [bad.raw]]);
});

test("backup runs beside an open store, restore waits for it to close, and no command makes a store", async (t) => {
  const site = await openSite(t);
  await site.receive();
  const file = (await cli(site, "backup", site.folder)).stdout.trim();
  await site.receive();
  assert.match((await cli(site, "restore", file)).stderr, /in use/);
  await site.close();
  assert.equal((await cli(site, "restore", file)).code, 0);
  assert.equal(await (await site.node()).store.quarantine.count(), 1);

  writeFileSync(site.configFile, "dataDir: elsewhere\nmaildir: Maildir\n");
  assert.match((await cli(site, "quarantine", "list")).stderr, /no store in .*elsewhere/);
  assert.ok(!existsSync(join(site.folder, "elsewhere")));
});
