import assert from "node:assert/strict";
import { test } from "vitest";
import { DAY_MS } from "../../src/time.js";
import { openSite } from "../support/site.js";

const person = (id: number, name = "") => ({
  address: `u${id}@example.org`,
  aliases: [],
  name,
  nameKeys: [],
  groups: [],
});

test("only changes of the directory are written, and a copy that is no longer configured expires", async (t) => {
  const site = await openSite(t);
  const rows = site.store.directory;
  const people = Array.from({ length: 1100 }, (_, id) => person(id));
  assert.equal(await rows.replace([], people), 1100);
  const revision = await rows.revision();
  assert.equal(await rows.replace(await rows.entries(), people), 0);
  assert.equal(await rows.revision(), revision, "so no node reads it again");
  assert.equal(await rows.replace(await rows.entries(), [person(0, "Ann\0"), ...people.slice(2)]), 2);
  const copy = await rows.load();
  assert.deepEqual([copy.size, copy.person("u0@example.org").name], [1099, "Ann\0"]);

  await site.run("retention");
  assert.equal((await rows.entries()).length, 1099);
  await site.run("retention", Date.now() + site.config.retention.log + DAY_MS);
  assert.deepEqual(await rows.entries(), []);
});
