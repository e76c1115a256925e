import assert from "node:assert/strict";
import { test } from "vitest";
import { openWeb } from "../support/web-site.js";

test("an administrator vouches for a domain, accepts its account and forgets it; a user cannot", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  const shown = async () => (await admin.get("/correspondents?search=Mail.Larkspur.example")).text;
  const step = (step, value = "") => admin.post("/correspondents", { party: "larkspur.example", step, value });
  assert.match(await shown(), /Nothing is remembered.*Vouch for larkspur\.example/);
  await step("vouch");
  assert.match(await shown(), /By an administrator/);
  const refused = await step("accept-written", "12345");
  assert.deepEqual([refused.status, /That is no bank account/.test(refused.text)], [400, true]);
  await step("accept-written", "nl91 abna 0417 1643 00");
  assert.match(await shown(), /Known/);
  assert.doesNotMatch((await admin.get("/audit")).text, /0417/);
  await step("forget");
  assert.match(await shown(), /Nothing is remembered/);
  assert.equal((await (await site.user("ann@example.org")).get("/correspondents")).status, 403);
});
