#!/usr/bin/env node
// The `mailweir` command. Each file in commands/ exports `register`, and imports its heavy parts only when it runs.
import "./check-node.js";
import { Command } from "commander";
import { VERSION } from "../installation.js";
import { UserError } from "../user-error.js";

/** The files in commands/, under their headings in `--help`. What a newcomer needs comes first. */
const COMMANDS = {
  "Filter mail:": ["init", "serve", "doctor", "quarantine", "retract", "sign-in"],
  "Judge without a gateway:": ["scan", "check-url", "evaluate", "sweep", "unwrap"],
  "Adapt to your mail:": ["learn", "rules", "export", "train", "models"],
  "Operate:": ["backup", "restore", "erase", "token", "directory", "store", "worker"],
};

const program = new Command("mailweir")
  .description("An anti-phishing mail gateway that says why a message is risky.")
  .version(VERSION)
  .showSuggestionAfterError();

for (const [heading, names] of Object.entries(COMMANDS)) {
  program.commandsGroup(heading);
  for (const name of names) {
    const command: { register(program: Command): void } = await import(`./commands/${name}.js`);
    command.register(program);
  }
}
program.helpCommand(true);

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  process.stderr.write(`mailweir: ${error.message}\n`);
  process.exitCode = 1;
}
