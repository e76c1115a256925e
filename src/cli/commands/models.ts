// `mailweir models`: shows, checks, compares and switches the models that judge mail.
import type { Command } from "commander";
import type { JudgingOptions } from "../../judging/judge.js";
import { trustOption, withJudgingOptions } from "../judging-options.js";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

const EXAMPLES = `
Examples:
  mailweir train --site labelled/ --out new-models
  mailweir models compare new-models --legit later/legit --phishing later/phishing
  mailweir models use new-models
  mailweir models back`;

const choosing = (): Promise<typeof import("../models/choose.js")> => import("../models/choose.js");

export function register(program: Command): void {
  const models = program
    .command("models")
    .description("show, check, compare and switch the models")
    .addHelpText("after", EXAMPLES);
  withConfigOption(models.command("show", { isDefault: true }))
    .description("say which models are in use, and which came before")
    .action(async (options: ConfigOption) => (await choosing()).show(options));
  withConfigOption(models.command("check"))
    .description("check a model folder's feature version, checksums and probes")
    .argument("[folder]", "default: the models in use")
    .action(async (folder: string | undefined, options: ConfigOption) => (await choosing()).check(folder, options));
  withJudgingOptions(models.command("compare"), "print both reports as JSON")
    .description("measure a model folder beside the models in use, on your own mail")
    .argument("<folder>")
    .requiredOption("--legit <path...>", "legitimate mail: files, folders, Maildirs or mbox files")
    .requiredOption("--phishing <path...>", "phishing mail, likewise")
    .addOption(trustOption())
    .action(async (folder: string, options: JudgingOptions & { legit: string[]; phishing: string[] }) => {
      const { printComparison } = await import("../models/compare.js");
      await printComparison(folder, options.legit, options.phishing, options);
    });
  withConfigOption(models.command("use"))
    .description("check a model folder, and switch the gateway to it without dropping a message")
    .argument("<folder>")
    .action(async (folder: string, options: ConfigOption) => (await choosing()).use(folder, options));
  withConfigOption(models.command("back"))
    .description("return to the models that were in use before")
    .action(async (options: ConfigOption) => (await choosing()).back(options));
}
