// The option --config, whose default is the same for every command: $MAILWEIR_CONFIG, or else the file of
// `mailweir init` if it is there. An empty variable means no file, as in a clone on a machine with a gateway.
import { accessSync, constants } from "node:fs";
import { Option } from "commander";
import { USUAL_CONFIG_FILE } from "../setup/places.js";

/** A command that also works without a configuration passes over one that this user may not read. */
export function defaultConfigFile(need: "needed" | "optional" = "needed"): string | undefined {
  const { MAILWEIR_CONFIG: named } = process.env;
  if (named !== undefined) return named || undefined;
  try {
    accessSync(USUAL_CONFIG_FILE, need === "needed" ? constants.F_OK : constants.R_OK);
    return USUAL_CONFIG_FILE;
  } catch {
    return undefined;
  }
}

export function configOption(description: string, need?: "needed" | "optional"): Option {
  const option = new Option("-c, --config <file>", description);
  const [file, told] = [defaultConfigFile(need), `$MAILWEIR_CONFIG, or ${USUAL_CONFIG_FILE}`];
  return file ? option.default(file) : Object.assign(option, { description: `${description} (default: ${told})` });
}
