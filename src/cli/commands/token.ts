// `mailweir token`: makes, lists and revokes the tokens of the JSON API.
import { type Command, Option } from "commander";
import { TOKEN_SCOPES } from "../../store/access/tables.js";
import type { TokenOptions } from "../access.js";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

export function register(program: Command): void {
  const token = program.command("token").description("make, list and revoke tokens for the JSON API");
  withConfigOption(token.command("create"))
    .description("print a new token, which cannot be shown again")
    .argument("<name>", "what will use it")
    .option(
      "--scope <scopes>",
      `what it may do, with commas: ${TOKEN_SCOPES.join(", ")} (default: admin, which is everything)`,
      (scopes: string, earlier: string[] = []) => [...earlier, scopes],
    )
    .addOption(new Option("--scan-only", "the same as --scope scan").conflicts("scope"))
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
