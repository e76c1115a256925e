// `mailweir export`: writes the mail that people judged as a labelled folder, for `evaluate` and retraining.
import type { Command } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("export"))
    .description('write mail that was confirmed as phishing or released as "not phishing" to a labelled folder')
    .argument("<folder>", "gets the folders legit and phishing")
    .action(async (folder: string, options: ConfigOption) => {
      const { exportDecisions } = await import("../quarantine/export-decisions.js");
      await exportDecisions(folder, options);
    });
}
