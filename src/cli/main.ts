#!/usr/bin/env node
// The `mailweir` command. Each file in commands/ exports `register`, and imports its heavy parts only when it runs.
import { readdirSync } from "node:fs";
import { Command } from "commander";
import { VERSION } from "../installation.js";
import { optimiseLater } from "../jit.js";
import { UserError } from "../user-error.js";

optimiseLater();

const program = new Command("mailweir")
  .description("An anti-phishing mail gateway that says why a message is risky.")
  .version(VERSION)
  .showSuggestionAfterError();

const commands = new URL("commands/", import.meta.url);
for (const file of readdirSync(commands).filter((name) => name.endsWith(".js"))) {
  const command: { register(program: Command): void } = await import(new URL(file, commands).href);
  command.register(program);
}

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
