// `mailweir init`: writes a first configuration, and prints the lines for Postfix.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { InitFlags } from "../../setup/init.js";
import { PLACES, SMTP_PORT, USUAL_CONFIG_FILE } from "../../setup/places.js";

export function register(program: Command): void {
  program
    .command("init")
    .description("write a first configuration, in monitor-only mode, and print the lines for Postfix")
    .option("--admin <address>", "the administrator's mail address; without it, init asks its questions")
    .option("--domains <list>", "your mail domains (default: the administrator's)")
    .option("--place <place>", `${PLACES.join(", ")} (default: milter)`)
    .option("--port <port>", "the port on which mail from outside arrives", readPort, SMTP_PORT)
    .option("--data-dir <folder>", "where held mail is kept (default: /var/lib/mailweir)")
    .option("--config <file>", "the file to write", process.env.MAILWEIR_CONFIG || USUAL_CONFIG_FILE)
    .option("--force", "replace files that exist, and keep the old ones beside them")
    .addOption(
      new Option(
        "--update",
        "keep the configuration, and fit it and the lines to this version and to Postfix",
      ).conflicts(["admin", "domains", "place", "dataDir", "force"]),
    )
    .action(async (flags: InitFlags) => (await import("../../setup/init.js")).init(flags));
}

function readPort(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Write a number from 1 to 65535.");
}
