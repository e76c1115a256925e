// `mailweir evaluate`: measures the detector on a site's own mail, to help choose its thresholds.
import type { Command } from "commander";
import type { JudgingOptions } from "../../judging/judge.js";
import { historyOption, trustOption, withJudgingOptions } from "../judging-options.js";

const EXAMPLES = `
Examples:
  mailweir evaluate --legit ~/Maildir/cur --phishing reported.mbox
  mailweir evaluate --json --config mailweir.yaml --legit inbox/ archive/ --phishing phish/

Include receipts, notices and newsletters in the legitimate mail: they are what filters mistake for phishing.`;

export function register(program: Command): void {
  withJudgingOptions(program.command("evaluate"), "print the report as JSON")
    .description("measure catch and false-alarm rates on your own mail")
    .requiredOption("--legit <path...>", "legitimate mail: files, folders, Maildirs or mbox files")
    .requiredOption("--phishing <path...>", "phishing mail, likewise")
    .addOption(trustOption())
    .addOption(historyOption())
    .addHelpText("after", EXAMPLES)
    .action(async (options: JudgingOptions & { legit: string[]; phishing: string[] }) => {
      const { printEvaluation } = await import("../judging/print-evaluation.js");
      await printEvaluation(options.legit, options.phishing, options);
    });
}
