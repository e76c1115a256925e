// Lets `npm start` and `npm test` work in a fresh clone: installs the dependencies when they are missing or stale.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("npm-shrinkwrap.json")) {
  process.stderr.write("Installing the dependencies. Where SQLite has to be compiled, that takes a few minutes.\n");
  // --no-save leaves npm-shrinkwrap.json as it is, whichever version of npm wrote it.
  const flags = ["--include=dev", "--no-save", "--no-audit", "--no-fund"];
  process.exit(spawnSync("npm", ["install", ...flags], { stdio: "inherit" }).status ?? 1);
}
