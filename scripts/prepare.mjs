// Builds the package when npm installs or packs it from source.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// `npm install --global GIT_URL` runs this in a clone without dependencies, and passes its own flags down.
const isForGlobal = (/** @type {string} */ name) => /^npm_config_(global|location|prefix|allow_scripts)$/i.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isForGlobal(name)));
const run = (/** @type {string} */ command) => execSync(command, { stdio: "inherit", env });

if (!existsSync("node_modules/typescript")) run("npm ci --include=dev --ignore-scripts");
run("npm run --silent build");
