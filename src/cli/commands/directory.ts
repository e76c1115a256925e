// `mailweir directory`: reads the LDAP directory at once, and shows what the copy says of an address.
import type { Command } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  const directory = program.command("directory").description("read the LDAP directory now, or look an address up");
  withConfigOption(directory.command("update"))
    .description("read the directory now, and put it in force")
    .option("--force", "also if most of its people, aliases or groups are gone")
    .action(async (options: ConfigOption & { force?: boolean }) => (await import("../directory.js")).update(options));
  withConfigOption(directory.command("show"))
    .description("show whose address this is, with their aliases, groups and role")
    .argument("<address>")
    .action(async (address: string, options: ConfigOption) => (await import("../directory.js")).show(address, options));
}
