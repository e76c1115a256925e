// `mailweir train`: runs the Python training that comes with the package. Its options are read there.
import type { Command } from "commander";
import { installedPath } from "../../installation.js";
import { UserError } from "../../user-error.js";
import { defaultConfigFile } from "../config-option.js";

export function register(program: Command): void {
  program
    .command("train")
    .description("adapt the models to your own labelled mail")
    .helpOption(false)
    .allowUnknownOption()
    .argument("[options...]")
    .action(train);
}

async function train(options: string[]): Promise<void> {
  const { spawnSync } = await import("node:child_process");
  const python = process.env.TRAINING_PYTHON || "python3";
  if (spawnSync(python, ["-P", "-c", "import numpy, scipy"]).status !== 0) {
    throw new UserError(
      `training needs Python 3.11 or later with NumPy and SciPy, and ${python} is not that; ` +
        'run "apt install python3-scipy", or set TRAINING_PYTHON to another',
    );
  }
  // -P keeps Python from importing out of the current folder, which may be full of mail.
  const env = { ...process.env, PYTHONPATH: installedPath(), MAILWEIR_CONFIG: defaultConfigFile("optional") };
  process.exitCode = spawnSync(python, ["-P", "-m", "training", ...options], { env, stdio: "inherit" }).status ?? 1;
}
