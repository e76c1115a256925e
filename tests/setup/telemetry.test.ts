// onnxruntime's telemetry, if it is on, begins by writing a device ID and its queue of events into the home folder.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "vitest";
import { installedPath } from "../../src/installation.js";
import { runCli } from "../support/gateway.js";

test("running the models starts no telemetry", async (t) => {
  const home = mkdtempSync(join(tmpdir(), "mailweir-home-"));
  t.onTestFinished(() => rmSync(home, { recursive: true }));
  const { stdout } = await runCli(["scan", "--json", installedPath("test-fixtures/samples")], { env: { HOME: home } });
  assert.match(stdout, /"verdict":"phishing"/);
  assert.deepEqual(readdirSync(home), []);
});
