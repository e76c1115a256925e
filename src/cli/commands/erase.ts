// `mailweir erase`: shows, exports and removes what is stored about one person.
import type { Command } from "commander";
import type { EraseOptions } from "../erase.js";
import { withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("erase"))
    .description("show what is stored about a person, and with --yes remove it")
    .argument("<address>", "a user's or a correspondent's; a user's aliases are taken in")
    .option("--export <file>", "first write their records and held mail to a new file, as JSON lines")
    .option("--yes", "remove it for good, held mail included")
    .action(async (address: string, options: EraseOptions) =>
      (await import("../erase.js")).erasePerson(address, options),
    );
}
