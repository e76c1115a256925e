import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { ChildCommand } from "bullmq";
import { test } from "vitest";
import { installedPath } from "../../src/installation.js";

test("a batch's process ends when its worker is gone by the time of its answer", async (t) => {
  const child = fork(installedPath("node_modules/bullmq/dist/cjs/classes/main.js"), { execArgv: [], stdio: "ignore" });
  t.onTestFinished(() => void child.kill("SIGKILL"));
  const ended = once(child, "exit").then(() => true);
  const job = { id: "1", name: "batch", data: '{"text":""}', opts: {}, returnvalue: "null" };
  const start = { cmd: ChildCommand.Start, job };
  const processor = pathToFileURL(installedPath("dist/src/sweep/batch-process.js")).href;
  for (const message of [{ cmd: ChildCommand.Init, value: processor }, start]) {
    child.send(message);
    await once(child, "message");
  }
  child.kill("SIGSTOP");
  await sleep(100);
  await new Promise((resolve) => child.send(start, resolve));
  child.disconnect();
  await sleep(100);
  child.kill("SIGCONT");
  assert.ok(await Promise.race([ended, sleep(15_000, false, { ref: false })]));
});
