import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { modelsInUse } from "../../src/models/choice.js";
import { Gateway } from "../support/gateway.js";
import { changeJson, modelsThatHold } from "../support/model-folder.js";
import { sample } from "../support/samples.js";

async function holds(gateway: Gateway): Promise<boolean> {
  const inbox = join(gateway.folder, "Maildir");
  const delivered = () => readdirSync(inbox, { recursive: true }).filter((path) => /\bnew\//.test(`${path}`)).length;
  mkdirSync(inbox, { recursive: true });
  const before = delivered();
  assert.match(await gateway.send({ raw: sample("clean") }), /^250/);
  return delivered() === before;
}

async function stop(gateway: Gateway): Promise<void> {
  gateway.process.kill();
  await gateway.exited;
}

test("a choice outlasts its folder and a restart, and `back` undoes one choice at a time", async (t) => {
  const gateway = await Gateway.start();
  t.onTestFinished(() => gateway.stop());
  assert.match((await gateway.cli("models", "back")).stderr, /no earlier models/);
  const all = modelsThatHold("all", join(gateway.folder, "all"));
  assert.match((await gateway.cli("models", "use", all)).stdout, /has switched/);
  assert.equal(await holds(gateway), true);
  rmSync(all, { recursive: true });

  await stop(gateway);
  const none = modelsThatHold("none", join(gateway.folder, "none"));
  assert.match((await gateway.cli("models", "use", none)).stdout, /next start/);
  await gateway.run();
  assert.equal(await holds(gateway), false);
  assert.match((await gateway.cli("models")).stdout, /Before: .* in .*\nBefore: .*as shipped\nThe gateway serves the/);

  await gateway.cli("models", "back");
  assert.equal(await holds(gateway), true);
  assert.match((await gateway.cli("scan", "test-fixtures/samples/clean.eml")).stdout, /phishing/i);
  assert.match((await gateway.cli("models", "back")).stdout, /as shipped/);
  assert.equal(await holds(gateway), false);
});

test("the old models stay if a new scanner cannot start", async (t) => {
  const gateway = await Gateway.start();
  t.onTestFinished(() => gateway.stop());
  await stop(gateway);
  const plugin = join(gateway.folder, "plugin.mjs");
  writeFileSync(plugin, "export default () => ({ inspectUrl() {} });");
  writeFileSync(gateway.configFile, `plugins: { modules: [{ module: ${plugin} }] }\n`, { flag: "a" });
  await gateway.run();
  rmSync(plugin);

  const { stderr, code } = await gateway.cli("models", "use", modelsThatHold("all", join(gateway.folder, "all")));
  assert.equal(code, 1);
  assert.match(stderr, /^mailweir: the gateway keeps its models: .*plugin/);
  assert.equal(await holds(gateway), false);
  assert.match((await gateway.cli("models")).stdout, /^In use: .*as shipped/);
});

test("after an upgrade to other features, the gateway starts on the shipped models and says so", async (t) => {
  const gateway = await Gateway.start();
  t.onTestFinished(() => gateway.stop());
  await gateway.cli("models", "use", modelsThatHold("all", join(gateway.folder, "all")));
  await stop(gateway);
  changeJson(join(modelsInUse({ dataDir: join(gateway.folder, "data") }), "manifest.json"), { featureVersion: 0 });
  await gateway.run();
  await gateway.logged(({ cause }) => /feature version 0/.test(cause));
  assert.equal(await holds(gateway), false);
  assert.match((await gateway.cli("models")).stdout, /The gateway serves .*as shipped: .*feature version 0/);
});
