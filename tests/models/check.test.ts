import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { writeManifest } from "../../src/models/checksums.js";
import { FEATURE_VERSION } from "../../src/models/manifest.js";
import { checkModelFolder } from "../../src/scan/check-models.js";
import { runCli } from "../support/gateway.js";
import { changeJson, copyOfModels, modelsThatHold } from "../support/model-folder.js";

const scratch = mkdtempSync(join(tmpdir(), "mailweir-models-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const copy = () => copyOfModels(mkdtempSync(join(scratch, "copy-")));

test("the shipped models match their manifest and their probes", async () => {
  const { stdout, stderr } = await runCli(["models", "check"], { cwd: scratch });
  assert.match(stdout, /as shipped: feature version \d+, \d+ checksums and \d+ probes are right/, stderr);
});

test("no command loads models of another feature version", async () => {
  const folder = copy();
  changeJson(join(folder, "manifest.json"), { featureVersion: FEATURE_VERSION + 1 });
  const config = join(scratch, "other-version.yaml");
  writeFileSync(config, `models: ${folder}`);
  const { stderr, code } = await runCli(["check-url", "https://shop.example/", "--config", config]);
  assert.equal(code, 1);
  assert.match(stderr, /^mailweir: the models in .* are for feature version \d+.*train them again[^\n]*\n$/);
});

test("a changed, missing or foreign file is named, and notes on the card are no change", async () => {
  const folder = copy();
  const refused = (message: RegExp) => assert.rejects(checkModelFolder(folder), { name: "UserError", message });
  appendFileSync(join(folder, "README.md"), "Approved for use.\n");
  await checkModelFolder(folder);
  appendFileSync(join(folder, "wording/skim.bin"), "more");
  await refused(/skim.bin has changed since training/);
  rmSync(join(folder, "wording/skim.bin"));
  await refused(/skim.bin is missing/);
  for (const text of ["null", "{}", '{"featureVersion":1,"files":{},"id":"../up"}']) {
    writeFileSync(join(folder, "manifest.json"), text);
    await refused(/is not Mailweir's/);
  }
});

test("the probes catch weights that differ from training's, whatever the checksums say", async () => {
  for (const file of ["wording/skim.bin", "links/terms.bin"]) {
    const folder = copy();
    writeFileSync(join(folder, file), readFileSync(join(folder, file)).fill(0));
    writeManifest(folder);
    await assert.rejects(checkModelFolder(folder), /probes otherwise than in training/, file);
  }
});

test("compare measures both models on the same mail", async () => {
  const mail = ["--legit", "test-fixtures/samples/clean.eml", "--phishing", "test-fixtures/samples/phishing.eml"];
  const { stdout } = await runCli(["models", "compare", modelsThatHold("all", join(scratch, "all")), ...mail]);
  assert.match(stdout, /^Held +in use .* 0\/1\n +new .* 1\/1 .* 1\/1$/m);
});
