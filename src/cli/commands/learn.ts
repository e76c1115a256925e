// `mailweir learn`: fills the site's history from stored mail.
import type { Command } from "commander";
import { trustOption } from "../judging-options.js";
import type { LearnOptions } from "../learn.js";
import { withConfigOption } from "../quarantine/options.js";

const EXAMPLES = `
Examples:
  mailweir learn --sent /var/vmail/*/Maildir/.Sent --received /var/vmail/*/Maildir
  mailweir learn --trust-auth mx.example.org --sent sent.mbox --received inbox.mbox

Give sent and received mail in one run. Without --trust-auth, received mail counts only where sent mail answers it,
or was written to its sender before.
Folders named Junk, Spam, Trash or Drafts are left out. The gateway may be running, and a second run changes nothing.`;

export function register(program: Command): void {
  withConfigOption(program.command("learn"))
    .description("learn the site's correspondents and colleagues from stored mail")
    .option("--sent <path...>", "mail that the site's people sent: files, folders, Maildirs or mbox files")
    .option("--received <path...>", "mail that they received, likewise")
    .addOption(trustOption())
    .addHelpText("after", EXAMPLES)
    .action(async (options: LearnOptions) => (await import("../learn.js")).learn(options));
}
