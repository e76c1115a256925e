import assert from "node:assert/strict";
import { Kysely, sql } from "kysely";
import { afterAll, test } from "vitest";
import { MIGRATIONS, migrate } from "../../src/store/migrations.js";
import { postgresDialect } from "../../src/store/postgres.js";
import { openStore } from "../../src/store/store.js";
import { Gateway } from "../support/gateway.js";
import { newDatabase, startPostgres } from "../support/postgres.js";
import { sample } from "../support/samples.js";
import { ADMIN, openSite } from "../support/site.js";

const server = await startPostgres();
afterAll(() => server.remove());

test("nodes that start together on an empty database make one store and one key", async () => {
  const settings = { dataDir: "", store: { url: await newDatabase(server.folder) } };
  const stores = await Promise.all([1, 2, 3].map(() => openStore(settings)));
  const keys = await Promise.all(stores.map((store) => store.keys.secret("click")));
  await Promise.all(stores.map((store) => store.close()));
  assert.equal(new Set(keys.map((key) => key.toString("hex"))).size, 1);
});

test("while the server is away a hold fails, and afterwards nothing is missing", async (t) => {
  const site = await openSite(t, { store: { url: await newDatabase(server.folder) } });
  const { id } = await site.receive();
  await server.stop();
  await assert.rejects(site.receive());
  await site.receive({ risk: 0.1 });
  await site.store.log.flush();
  await server.start();
  assert.equal((await site.review.release(ADMIN, id)).status, "delivered");
  assert.equal((await site.store.log.search()).items.length, 2);
});

test("a node that starts while the server is away ends with one line, and its next start serves", async (t) => {
  const gateway = await Gateway.start({ store: { url: await newDatabase(server.folder) } });
  t.onTestFinished(() => gateway.stop());
  gateway.process.kill();
  await gateway.exited;
  await server.stop();
  for (const command of ["serve", "worker"]) {
    const { code, stderr } = await gateway.cli(command);
    assert.match(stderr, /^mailweir: Cannot open the store in PostgreSQL: .*that the server is running\.\n$/);
    assert.equal(code, 1);
  }
  await server.start();
  assert.match(await (await gateway.run()).send({ raw: sample("phishing") }), /^250/);
});

test("an upgrade first copies the tables into a schema of their own", async (t) => {
  const url = await newDatabase(server.folder);
  const site = await openSite(t, { store: { url } });
  await site.receive();
  const dialect = postgresDialect(url, assert.ifError);
  const db = new Kysely<never>({ dialect: dialect.kysely });
  t.onTestFinished(() => db.destroy());
  await migrate(db, dialect, {
    ...MIGRATIONS,
    "9999-later": async (on) => void (await sql`delete from held_copies`.execute(on)),
  });
  const [{ name }] = (await db.introspection.getSchemas()).filter((schema) =>
    schema.name.startsWith("before-9999-later"),
  );
  assert.equal((await site.store.db.withSchema(name).selectFrom("held_copies").select("id").execute()).length, 1);
  await assert.rejects(site.node(), /newer Mailweir/);
});
