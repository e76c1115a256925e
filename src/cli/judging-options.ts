// The options that the commands which judge mail and addresses have in common.

import { type Command, Option } from "commander";
import { LANGUAGES } from "../catalogue/words.js";
import { configOption } from "./config-option.js";

export function withJudgingOptions(command: Command, jsonMeans: string): Command {
  const config = "judge with the thresholds, domains, block list, site rules, models and plugins in this file";
  return command
    .option("--json", jsonMeans)
    .addOption(configOption(config, "optional"))
    .addOption(new Option("--language <code>", "the language of reasons and actions").choices(LANGUAGES));
}

export function trustOption(): Option {
  return new Option("--trust-auth <id>", "believe the Authentication-Results headers that this mail server wrote");
}

export function historyOption(): Option {
  return new Option("--history", "also hold the mail against the site's history, which is only read");
}
