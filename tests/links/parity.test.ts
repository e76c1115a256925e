// probes.jsonl holds what LightGBM itself computed when the shipped model was trained.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "vitest";
import { loadLinkModel } from "../../src/detect/links/link-model.js";
import { readModelFiles } from "../../src/detect/links/model-files.js";
import { treeShap } from "../../src/detect/links/tree-shap.js";
import { installedPath } from "../../src/installation.js";

const folder = installedPath("models", "links");
const probes = readFileSync(`${folder}/probes.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function assertClose(actual, expected, what) {
  assert.ok(Math.abs(actual - expected) < 1e-9, `${what}: ${actual} is not ${expected}`);
}

test("a URL gets the score that it got in training", () => {
  const model = loadLinkModel(folder);
  assert.ok(probes.length >= 8);
  for (const { target, score } of probes) assertClose(model.score(target), score, target);
});

test("the Shapley values are LightGBM's own", () => {
  const { hostTrees, linkTrees, features: names } = readModelFiles(folder);
  const explainers = [hostTrees, linkTrees].map(treeShap);
  for (const { target, features, contributions } of probes) {
    const values = new Float64Array(names.length);
    for (const attribute of explainers) attribute(Float64Array.from(features), values);
    for (const [index, name] of names.entries())
      assertClose(values[index], contributions[index], `${name} of ${target}`);
  }
});
