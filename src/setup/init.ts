// `mailweir init`: writes a first configuration, or brings one up to date, with the commands for Postfix, and says what
// to run next. It changes neither Postfix nor the system, and replaces a file only when told to, keeping the old one.
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { loadConfig } from "../config/load-config.js";
import { installedPath } from "../installation.js";
import { UserError } from "../user-error.js";
import { finished, firstDraft, updatedDraft } from "./config-text.js";
import { learningOffer, learnNow } from "./offer-learning.js";
import { SMTP_PORT, scriptBeside, USUAL_CONFIG_FILE } from "./places.js";
import type { Plan } from "./plan.js";
import { postfixBehind, readPostfix } from "./postfix.js";
import { postfixCommands, shellWord } from "./postfix-commands.js";
import { type AnswerFlags, agrees, answersFor } from "./questions.js";

export interface InitFlags extends AnswerFlags {
  readonly config: string;
  readonly dataDir?: string;
  readonly port: number;
  readonly force?: boolean;
  readonly update?: boolean;
}

/** A longer command for `learn` goes into a file. */
const MAX_PRINTED_CHARACTERS = 4000;

const indented = (lines: string): string => lines.replace(/^/gm, "    ");
const shellScript = (purpose: string, commands: string): string =>
  `#!/bin/sh\n# ${purpose} Run it as root.\nset -e\n${commands}\n`;

export async function init(flags: InitFlags): Promise<void> {
  const configFile = resolve(flags.config);
  const script = scriptBeside(configFile);
  const existing = [configFile, script].find((file) => existsSync(file));
  if (existing && !flags.force && !flags.update) {
    throw new UserError(`${existing} exists; bring it up to date with --update, or replace it with --force`);
  }
  const postfix = flags.update ? postfixBehind(loadConfig(configFile, {})) : readPostfix();
  const draft = flags.update
    ? await updatedDraft(configFile, flags.port, postfix)
    : await firstDraft(await answersFor(flags), flags.dataDir && resolve(flags.dataDir), flags.port, postfix);
  const { plan } = draft;
  const commands = postfixCommands(plan, postfix).join("\n");
  const { text, corrections } = await finished(draft, configFile, postfix);
  const offer = learningOffer(configFile, postfix);
  const learnScript = offer.command.length > MAX_PRINTED_CHARACTERS && join(dirname(configFile), "learn.sh");
  const kept = [
    ...write(configFile, text),
    ...write(script, shellScript(`Sets Postfix up for Mailweir (${plan.place}).`, commands)),
    ...(learnScript ? write(learnScript, shellScript("Fills Mailweir's history.", offer.command)) : []),
  ];
  const paragraphs = [
    ...kept.map((file) => `Kept the old file as ${file}.`),
    flags.update
      ? `Updated ${configFile}.`
      : `Wrote ${configFile}, in monitor-only mode: mail gets headers, and nothing is tagged or held.`,
    ...(corrections.length > 0 ? [`From Postfix it has ${corrections.map(({ key }) => key).join(", ")}.`] : []),
    postfix
      ? `These lines keep what your Postfix has. They are also in ${script}.`
      : `Postfix is not on this machine, so these lines are for one without milters or filters. They are also in ${script}.`,
    indented(commands),
    "Next, as root:",
    indented(nextSteps(plan, configFile, flags.update).join("\n")),
    offer.text,
    indented(learnScript ? `sh ${shellWord(learnScript)}` : offer.command),
  ];
  process.stdout.write(`${paragraphs.join("\n\n")}\n`);
  // After --update the old version still runs, and must keep the store in its format until the restart.
  if (offer.args && !flags.update && (await agrees(flags, "\nLearn from them now?")))
    learnNow(offer.args, loadConfig(configFile).dataDir);
}

/** Mailweir runs before Postfix calls on it, but in front it can start only once Postfix has left the port. */
function nextSteps({ place, smtpPort }: Plan, configFile: string, isRunning = false): string[] {
  const units = installedPath("config/systemd");
  const unit = "/etc/systemd/system/mailweir.service";
  const start = "systemctl enable --now mailweir";
  const setUp = `sh ${shellWord(scriptBeside(configFile))}`;
  const doctor = [
    "sudo -u mailweir mailweir doctor",
    ...(configFile === USUAL_CONFIG_FILE ? [] : ["--config", shellWord(configFile)]),
    ...(smtpPort === SMTP_PORT ? [] : ["--smtp", smtpPort]),
  ].join(" ");
  if (isRunning) return [setUp, "systemctl restart mailweir", doctor];
  return [
    `cp ${shellWord(join(units, "mailweir.service"))} ${unit}`,
    ...(configFile === USUAL_CONFIG_FILE ? [] : ["# Name your configuration and dataDir in that unit."]),
    ...(place === "front"
      ? [`install -D -m 644 -t ${unit}.d ${shellWord(join(units, "port-25.conf"))}`, setUp, start]
      : [start, setUp]),
    doctor,
  ];
}

/** Gives where the file that was there has gone. */
function write(file: string, text: string): string[] {
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    // A second run would otherwise keep its own result, as the newest file to roll back to.
    if (old && readFileSync(file, "utf8") === text) return [];
    const kept = old ? [`${file}.${new Date().toISOString().replaceAll(":", "")}.old`] : [];
    // The service must be able to read it, whatever root's umask is.
    if (mkdirSync(dirname(file), { recursive: true })) chmodSync(dirname(file), 0o755);
    for (const name of kept) renameSync(file, name);
    writeFileSync(file, text, { flag: "wx", mode: 0o600 });
    // It may have passwords, now or later, so where the service has a group, others are kept out.
    const isRoot = process.getuid?.() === 0;
    const group = isRoot ? Number(spawnSync("id", ["-g", "mailweir"]).stdout) : 0;
    if (isRoot) chownSync(file, old?.uid ?? 0, old?.gid ?? group);
    chmodSync(file, old?.mode ?? (group ? 0o640 : 0o644));
    return kept;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`${file} cannot be written (${code}); run this as root, or name another file with --config`);
  }
}
