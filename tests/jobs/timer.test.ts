import assert from "node:assert/strict";
import { sql } from "kysely";
import { test } from "vitest";
import { startJobs } from "../../src/jobs/timer.js";
import { openSite } from "../support/site.js";
import { until } from "../support/until.js";

test("a job that failed is listed, and a retry runs it long before its next turn", async (t) => {
  const site = await openSite(t);
  const { db } = site.store;
  await db.insertInto("log_keys").values({ day: 0, key: "old", log_id: "0" }).execute();
  await sql`alter table log_keys rename to gone`.execute(db);
  const jobs = startJobs(site.services);
  t.onTestFinished(() => jobs.close());
  const failed = await until("a failure", async () => (await jobs.failed())[0]);
  assert.equal(failed.name, "retention");
  assert.match(failed.cause, /log_keys/);

  await sql`alter table gone rename to log_keys`.execute(db);
  await jobs.retry(failed.id);
  await until("the retry", async () => (await db.selectFrom("log_keys").selectAll().execute()).length === 0);
  assert.deepEqual(await jobs.failed(), []);
});
