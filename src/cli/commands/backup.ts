// `mailweir backup`: copies the store into one file while mail flows.
import type { Command } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("backup"))
    .description("copy held mail, the log, settings and keys into one file, while the gateway runs")
    .argument("<path>", "a new file, or a folder to make one in")
    .action(async (path: string, options: ConfigOption) => {
      const { loadConfig } = await import("../../config/load-config.js");
      const { backUp } = await import("../../store/backup.js");
      process.stdout.write(`${backUp(loadConfig(options.config), path)}\n`);
    });
}
