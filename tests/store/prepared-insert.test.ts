import assert from "node:assert/strict";
import { test } from "vitest";
import { PreparedInsert } from "../../src/store/prepared-insert.js";
import { openSite } from "../support/site.js";

test("any number of rows is inserted, whatever the order of their keys", async (t) => {
  const { db } = (await openSite(t)).store;
  const insert = new PreparedInsert((rows) => db.insertInto("marks").values(rows).returningAll());
  for (const length of [0, 1, 7, 8, 32, 83]) {
    const rows = Array.from({ length }, (_, value) => {
      const name = `${length} ${value}`;
      return value % 2 ? { name, value } : { value, name };
    });
    assert.deepEqual(await insert.run(db, rows), rows);
  }
});
