// The options of the commands that work on the store.
import type { Command } from "commander";
import type { Lure } from "../../detect/lure.js";
import { configOption } from "../config-option.js";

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
  return command.addOption(configOption("the gateway's configuration"));
}
