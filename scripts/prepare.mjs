// Builds the package when npm installs or packs it from source.
import { execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

// `npm install --global GIT_URL` runs this in a clone without dependencies, and passes its own flags down.
const isForGlobal = (/** @type {string} */ name) => /^npm_config_(global|location|prefix|allow_scripts)$/i.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isForGlobal(name)));
const run = (/** @type {string} */ command) => execSync(command, { stdio: "inherit", env });

if (!existsSync("node_modules")) {
  // These are enough to build. They do not stay, as `npm start` would take them for whole, though SQLite is not compiled.
  try {
    run("npm ci --include=dev --ignore-scripts");
    run("npm run --silent build");
  } finally {
    rmSync("node_modules", { recursive: true, force: true });
  }
} else if (existsSync("node_modules/typescript") || !existsSync("dist")) run("npm run --silent build");
