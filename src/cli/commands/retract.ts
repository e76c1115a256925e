// `mailweir retract`: takes delivered mail back from the mailboxes into the quarantine.
import type { Command } from "commander";
import { withConfigOption } from "../quarantine/options.js";
import type { RetractOptions } from "../retract.js";

const EXAMPLES = `
Examples:
  mailweir retract --search link:pay.odd.example --dry-run
  mailweir retract --search 'from:billing@odd.example "final notice"' --since 2d

It searches as the message log's page does, and takes each match back from all its recipients, whomever to: names.
It exits with 1 if a mailbox failed. The gateway then tries that one again.
Releasing a copy puts it back where it lay: mailweir quarantine release --reason retracted --since 1h`;

export function register(program: Command): void {
  withConfigOption(program.command("retract"))
    .description("take delivered mail back from the mailboxes into the quarantine")
    .argument("[id...]", "entries of the message log, as in the header X-Mailweir-ID")
    .option("--search <words>", "all entries with these words, addresses, link hosts or files")
    .option("--since <time>", 'only mail from then on: "2h", "3d" or "2027-01-02"')
    .option("--dry-run", "list the copies, and change nothing")
    .option("--json", "print one line of JSON for each message and mailbox")
    .addHelpText("after", EXAMPLES)
    .action(async (ids: string[], options: RetractOptions) => (await import("../retract.js")).retract(ids, options));
}
