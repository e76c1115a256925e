// Lets `npm start` and `npm test` work in a fresh clone: installs the dependencies when they are missing or stale.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  const { status } = spawnSync("npm", ["install", "--include=dev", "--no-audit", "--no-fund"], { stdio: "inherit" });
  process.exit(status ?? 1);
}
