// `mailweir restore`: puts a backup in the store's place, and keeps the store that was there.
import type { Command } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("restore"))
    .description("replace the store with a backup, while the gateway is stopped")
    .argument("<file>", 'a file that "mailweir backup" or an upgrade wrote')
    .action(async (file: string, options: ConfigOption) => {
      const { loadConfig } = await import("../../config/load-config.js");
      const { restore } = await import("../../store/backup.js");
      const aside = restore(loadConfig(options.config), file);
      process.stdout.write(`Restored ${file}.\n`);
      if (aside) process.stdout.write(`The store that it replaced, with any mail held since, is now ${aside}.\n`);
    });
}
