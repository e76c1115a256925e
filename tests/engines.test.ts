import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { subset } from "semver";
import { test } from "vitest";
import { installedPath } from "../src/installation.js";

const read = (name: string) => JSON.parse(readFileSync(installedPath(name), "utf8"));

test("every Node that we admit is admitted by all that we need", () => {
  // Some packages list only the releases that exist.
  const ours = read("package.json").engines.node.replace(/>=\s*24\S*$/, "24.x || 25.x || 26.x");
  const packages = Object.entries<{ engines?: { node?: string }; optional?: boolean }>(
    read("npm-shrinkwrap.json").packages,
  );
  const refusing = packages.filter(
    ([, { engines, optional }]) => !optional && engines?.node && !subset(ours, engines.node),
  );
  assert.deepEqual(
    refusing.map(([name, { engines }]) => `${name} ${engines.node}`),
    [],
  );
});
