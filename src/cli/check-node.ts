// Imported first, so that a Node that cannot run Mailweir says so. npm only warns of `engines`, and installs all the same.
import { readFileSync } from "node:fs";
import { installedPath } from "../installation.js";

// Some dependencies require() an ES module, which Node 21 and the first releases of 20 and 22 cannot do.
if (!(process.features as { require_module?: boolean }).require_module) {
  const { engines } = JSON.parse(readFileSync(installedPath("package.json"), "utf8")) as { engines: { node: string } };
  process.stderr.write(`mailweir: this Node (${process.version}) is too old; install one of ${engines.node}\n`);
  process.exit(1);
}
