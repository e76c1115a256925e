// What is deleted or has expired cannot be read in SQLite's files either.
import assert from "node:assert/strict";
import { test } from "vitest";
import { DAY_MS } from "../../src/time.js";
import { filesNaming } from "../support/files-naming.js";
import { ADMIN, openSite } from "../support/site.js";

test("the text of deleted and of expired mail is overwritten", async (t) => {
  const site = await openSite(t);
  const hold = (word: string) => site.receive({ raw: Buffer.from(`Subject: x\r\n\r\n${`${word} `.repeat(2000)}`) });
  const holds = (trace: RegExp) => filesNaming(site.config.dataDir, trace) !== "";
  const [{ id }] = [await hold("firstsecret"), await hold("secondsecret")];
  await site.review.delete(ADMIN, id);
  assert.deepEqual([holds(/firstsecret/), holds(/secondsecret/)], [false, true]);
  await site.run("retention", Date.now() + 31 * DAY_MS);
  assert.ok(!holds(/secondsecret/));
});
