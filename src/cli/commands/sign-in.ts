// `mailweir sign-in`: prints a one-time link that signs a member of staff in to the pages.
import { type Command, Option } from "commander";
import { STAFF_ROLES, type StaffRole } from "../../store/access/tables.js";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("sign-in"))
    .description("print a one-time link that signs you in to the pages as staff")
    .argument("[name]", "your name or address, for the audit log")
    .addOption(new Option("--role <role>", "what the link makes of its holder").choices(STAFF_ROLES).default("admin"))
    .action(async (name: string | undefined, options: ConfigOption & { role: StaffRole }) => {
      const { printSignInLink } = await import("../access.js");
      await printSignInLink(name, options);
    });
}
