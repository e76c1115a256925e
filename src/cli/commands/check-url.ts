// `mailweir check-url`: judges web addresses by their text alone. None is ever opened.
import type { Command } from "commander";
import type { JudgingOptions } from "../../judging/judge.js";
import { withJudgingOptions } from "../judging-options.js";

const EXAMPLES = `
Examples:
  mailweir check-url https://paypal.com.account-check.example/login
  mailweir check-url --explain 'hxxps://pay-secure[.]example/verify'
  mailweir check-url --json - < urls.txt > verdicts.jsonl

The exit status is 0 whatever the verdicts, and 1 if an argument is no web address.`;

export function register(program: Command): void {
  withJudgingOptions(program.command("check-url"), "print one line of JSON an address")
    .description("judge web addresses without opening them")
    .argument("<url...>", "addresses, also defanged or without a scheme, or - for one a line on standard input")
    .option("--explain", "show all that moved the risk as bars")
    .addHelpText("after", EXAMPLES)
    .action(async (urls: string[], options: JudgingOptions) => {
      const { printUrlChecks } = await import("../judging/print-url-checks.js");
      await printUrlChecks(urls, options);
    });
}
