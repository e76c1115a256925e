import assert from "node:assert/strict";
import { test } from "vitest";
import { runCli } from "../support/gateway.js";

test("a Node that lacks what 22.11 lacks is told so in one line", async () => {
  const env = { ...process.env, NODE_OPTIONS: "--no-experimental-require-module" };
  const { stderr, code } = await runCli(["scan", "-"], { env });
  assert.match(stderr, /^mailweir: this Node \(v.*\) is too old; install one of .*20\.19.*\n$/);
  assert.equal(code, 1);
});
