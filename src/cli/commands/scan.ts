// `mailweir scan`: judges stored mail, one result a message, without the network or the store.
import type { Command } from "commander";
import type { JudgingOptions } from "../../judging/judge.js";
import { historyOption, trustOption, withJudgingOptions } from "../judging-options.js";

const EXAMPLES = `
Examples:
  mailweir scan message.eml
  mailweir scan --explain --language de message.eml
  mailweir scan --json ~/Maildir archive.mbox > verdicts.jsonl
  mailweir scan --trust-auth mx.example.org - < message.eml

The exit status is 0 whatever the verdicts. It is 1 if a path could not be read, there was no mail or the scanner failed.`;

export function register(program: Command): void {
  withJudgingOptions(program.command("scan"), "print one line of JSON a message")
    .description("judge stored mail, and say why it is risky")
    .argument("<path...>", "message files, folders, Maildirs, mbox files, or - for standard input")
    .option("--explain", "show all that moved the risk as bars, and the sentences that weighed most")
    .addOption(trustOption())
    .addOption(historyOption())
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], options: JudgingOptions) => {
      const { printScans } = await import("../judging/print-scans.js");
      await printScans(paths, options);
    });
}
