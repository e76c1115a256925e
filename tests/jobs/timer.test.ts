import assert from "node:assert/strict";
import { sql } from "kysely";
import { test } from "vitest";
import { startJobs } from "../../src/jobs/timer.js";
import { DAY_MS } from "../../src/time.js";
import { openSite } from "../support/site.js";
import { until } from "../support/until.js";

test("a job that failed is listed, and a retry runs it long before its next turn", async (t) => {
  const site = await openSite(t);
  const { db } = site.store;
  await db.insertInto("senders").values({ address: "a@b.example", known_from: 0, last_seen: DAY_MS }).execute();
  await sql`alter table senders rename to gone`.execute(db);
  const jobs = startJobs(site.services);
  t.onTestFinished(() => jobs.close());
  const failed = await until("a failure", async () => (await jobs.failed())[0]);
  assert.equal(failed.name, "retention");
  assert.match(failed.cause, /senders/);

  await sql`alter table gone rename to senders`.execute(db);
  await jobs.retry(failed.id);
  await until("the retry", async () => (await db.selectFrom("senders").selectAll().execute()).length === 0);
  assert.deepEqual(await jobs.failed(), []);
});
