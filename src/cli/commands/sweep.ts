// `mailweir sweep`: bulk work that can be interrupted and taken up again, spread over the workers if there are any.
import type { Command } from "commander";
import type { JudgingOptions } from "../../judging/judge.js";
import { trustOption, withJudgingOptions } from "../judging-options.js";
import { withConfigOption } from "../quarantine/options.js";

export interface SweepOptions extends JudgingOptions {
  readonly output?: string;
  readonly since?: string;
}

const EXAMPLES = `
Examples:
  mailweir sweep mail --json --output verdicts.jsonl /srv/archive
  mailweir sweep urls --json --output verdicts.jsonl urls.txt
  mailweir sweep log --since 7d

With store.url or queue.url, mail and addresses go to every "mailweir worker"; without, they are judged here.
After an interruption, the same command with the same --output goes on where it stopped.`;

const withOutput = (command: Command): Command =>
  command.option("-o, --output <file>", "write to this new file, and be able to resume");

export function register(program: Command): void {
  const sweep = program
    .command("sweep")
    .description("judge an archive or a long list of addresses, or look for blocked links in the log")
    .addHelpText("after", EXAMPLES);

  withOutput(withJudgingOptions(sweep.command("mail"), "write one line of JSON a message"))
    .description('write what "mailweir scan" would')
    .argument("<path...>", "message files, folders, Maildirs, mbox files, or - for standard input")
    .option("--explain", "show all that moved the risk")
    .addOption(trustOption())
    .action(async (paths: string[], options: SweepOptions) =>
      (await import("../sweep/sweep-input.js")).sweepInput("mail", paths, options),
    );

  withOutput(withJudgingOptions(sweep.command("urls"), "write one line of JSON an address"))
    .description('write what "mailweir check-url" would')
    .argument("<file...>", "lists with one address a line, or - for standard input")
    .option("--explain", "show all that moved the risk")
    .action(async (paths: string[], options: SweepOptions) =>
      (await import("../sweep/sweep-input.js")).sweepInput("urls", paths, options),
    );

  withOutput(withConfigOption(sweep.command("log")))
    .description("list delivered mail with a link that today's block lists name, and who clicked it")
    .option("--since <time>", 'only mail from then on: "3d" or "2027-01-02"')
    .option("--json", "write one line of JSON a message")
    .action(async (options: SweepOptions) => (await import("../sweep/sweep-log.js")).sweepLog(options));
}
