// The options of the commands that work on the store.
import { type Command, Option } from "commander";
import type { Lure } from "../../detect/lure.js";

export interface ConfigOption {
  readonly config?: string;
}

export interface FilterOptions extends ConfigOption {
  readonly recipient?: string;
  readonly search?: string;
  readonly reason?: string;
  readonly lure?: Lure;
  readonly since?: string;
  readonly until?: string;
  readonly requested?: boolean;
  readonly json?: boolean;
}

export function withConfigOption(command: Command): Command {
  return command.addOption(new Option("--config <file>", "the gateway's configuration").env("MAILWEIR_CONFIG"));
}
