// `mailweir rules`: checks the site's own rules, and tries them on recent mail.
import type { Command } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("rules"))
    .description("check the site's own rules, and show which recent mail they match")
    .argument("[name]", "list the matches of this rule")
    .action(async (name: string | undefined, options: ConfigOption) =>
      (await import("../rules.js")).run(name, options),
    );
}
