// `mailweir doctor`: checks an installation from the models to a test message, and says how to fix what is wrong.
import type { Command } from "commander";
import type { DoctorFlags } from "../../setup/doctor.js";
import { SMTP_PORT } from "../../setup/places.js";
import { withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  withConfigOption(program.command("doctor"))
    .description("check the installation and Postfix, and send a test message through")
    .option("--smtp <address>", `where mail from outside arrives (default: port ${SMTP_PORT}, or the proxy in front)`)
    .option("--to <address>", "who gets the test message (default: an administrator, or postmaster)")
    .option("--wait <time>", "how long to wait for Mailweir to start, and for the test message", "10s")
    .option("--no-message", "send no test message")
    .addHelpText("after", "\nRun it as the service's user. It exits with 1 if a check fails.")
    .action(async (flags: DoctorFlags) => (await import("../../setup/doctor.js")).doctor(flags));
}
