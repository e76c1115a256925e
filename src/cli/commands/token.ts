// `mailweir token`: makes, lists and revokes the tokens of the JSON API.
import type { Command } from "commander";
import type { TokenOptions } from "../access.js";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  const token = program.command("token").description("make, list and revoke tokens for the JSON API");
  withConfigOption(token.command("create"))
    .description("print a new token, which cannot be shown again")
    .argument("<name>", "what will use it")
    .option("--scan-only", "it may only have messages and links judged")
    .option("--days <days>", "how long it is valid (default: 365)")
    .action(async (name: string, options: TokenOptions) => (await import("../access.js")).printNewToken(name, options));
  withConfigOption(token.command("list"))
    .description("list the tokens that are valid")
    .action(async (options: ConfigOption) => (await import("../access.js")).listTokens(options));
  withConfigOption(token.command("revoke"))
    .description("make a token useless at once")
    .argument("<id>", "as `token list` shows it")
    .action(async (id: string, options: ConfigOption) => (await import("../access.js")).revokeToken(id, options));
}
