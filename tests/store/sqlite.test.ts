import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Kysely, sql } from "kysely";
import { test } from "vitest";
import { backUp, restore } from "../../src/store/backup.js";
import { MIGRATIONS, migrate } from "../../src/store/migrations.js";
import { sqliteDialect, storeFile } from "../../src/store/sqlite.js";
import { openSite } from "../support/site.js";

const modeOf = (path: string) => statSync(path).mode & 0o777;

async function upgrade(dataDir: string, step) {
  const dialect = sqliteDialect(dataDir);
  const db = new Kysely<never>({ dialect: dialect.kysely });
  await migrate(db, dialect, { ...MIGRATIONS, "9999-later": step }).finally(() => db.destroy());
}
const addTable = (db) => db.schema.createTable("later").addColumn("id", "text").execute();

test("only the service's user can read the store and its backups", async (t) => {
  const site = await openSite(t);
  await site.receive();
  const { dataDir } = site.config;
  assert.equal(modeOf(dataDir), 0o700);
  assert.deepEqual(
    readdirSync(dataDir).map((name) => modeOf(join(dataDir, name))),
    [0o600, 0o600, 0o600],
  );
  assert.equal(modeOf(backUp(site.config, site.folder)), 0o600);
});

test("an upgrade backs up first, older code refuses the result, and the backup rolls it back", async (t) => {
  const site = await openSite(t);
  const { id, raw } = await site.receive();
  await site.close();
  const { dataDir } = site.config;
  await upgrade(dataDir, addTable);
  await assert.rejects(site.node(), /newer Mailweir \(format 9999-later\)/);
  assert.throws(() => restore(site.config, backUp(site.config, site.folder)), /newer Mailweir/);

  const [backup] = readdirSync(join(dataDir, "backups"));
  restore(site.config, join(dataDir, "backups", backup));
  assert.deepEqual(await (await site.node()).store.quarantine.raw(id), raw);
});

test("a migration that fails leaves nothing behind", async (t) => {
  const site = await openSite(t);
  await assert.rejects(
    upgrade(site.config.dataDir, (db) => addTable(db).then(() => Promise.reject(new Error("midway")))),
    /midway/,
  );
  const tables = await (await site.node()).store.db.introspection.getTables();
  assert.ok(tables.length > 0 && !tables.some(({ name }) => name === "later"));
});

test("a backup is made while the store is open, and restoring keeps the store that it replaces", async (t) => {
  const site = await openSite(t);
  await site.receive();
  const file = backUp(site.config, join(site.folder, "copy"));
  assert.throws(() => backUp(site.config, file), /exists/);
  await site.receive();
  assert.throws(() => restore(site.config, file), /in use/);
  await site.close();

  const aside = restore(site.config, file);
  const restored = await site.node();
  assert.equal(await restored.store.quarantine.count(), 1);
  await restored.close();
  restore(site.config, aside);
  assert.equal(await (await site.node()).store.quarantine.count(), 2);
});

test("a damaged backup is refused, and a damaged store can be restored over", async (t) => {
  const site = await openSite(t);
  await site.receive();
  const file = backUp(site.config, site.folder);
  await site.close();
  const bad = join(site.folder, "bad");
  for (const content of ["", "no database", readFileSync(file).subarray(0, 40_000)]) {
    writeFileSync(bad, content);
    assert.throws(() => restore(site.config, bad), /^UserError: Cannot restore/);
  }
  assert.ok(!existsSync(join(site.config.dataDir, "backups")));

  writeFileSync(storeFile(site.config.dataDir), "x".repeat(9000));
  await assert.rejects(site.node(), /^UserError: Cannot open the store/);
  restore(site.config, file);
  assert.equal(await (await site.node()).store.quarantine.count(), 1);
});

test("a full disk fails the hold, keeps what was held, and delays the log without losing it", async (t) => {
  const site = await openSite(t);
  const { store } = site;
  const kept = await site.receive();
  await sql`pragma max_page_count = 1`.execute(store.db);
  await assert.rejects(site.receive({ raw: randomBytes(500_000) }), /full/);
  for (let n = 0; n < 100; n++) await site.receive({ risk: 0.1 });
  await store.log.flush();
  assert.match(String(site.errors[0]), /log could not be written; 0 entries/);
  assert.deepEqual(await store.quarantine.raw(kept.id), kept.raw);

  await sql`pragma max_page_count = 100000`.execute(store.db);
  await site.receive({ raw: randomBytes(500_000) });
  assert.deepEqual(
    [await store.quarantine.count(), (await store.db.selectFrom("held_messages").select("id").execute()).length],
    [2, 2],
  );
  assert.equal((await store.log.search({ limit: 1000 })).items.length, 102);
});
