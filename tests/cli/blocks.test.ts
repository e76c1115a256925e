import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { compose } from "../support/compose.js";
import { runCli } from "../support/gateway.js";
import { openSite } from "../support/site.js";

test("scan and check-url apply the block list of their configuration", async (t) => {
  const { folder, configFile } = await openSite(t, { policy: { block: ["bad.example"] } });
  const [url, file] = ["https://www.bad.example/", join(folder, "a.eml")];
  writeFileSync(file, compose({ text: `The notes are at ${url}` }));
  for (const args of [
    ["scan", file],
    ["check-url", url],
  ]) {
    const { verdict, reasons } = JSON.parse((await runCli([...args, "--json", "--config", configFile])).stdout);
    assert.deepEqual([verdict, reasons[0].code], ["phishing", "blocked-link"]);
  }
});
