// `mailweir init`: writes a first configuration and the commands for Postfix, and says what to run next.
// It changes neither Postfix nor the system, and replaces a file only when told to, keeping the old one.
import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { installedPath } from "../installation.js";
import { UserError } from "../user-error.js";
import { firstConfig } from "./first-config.js";
import { SMTP_PORT, USUAL_CONFIG_FILE } from "./places.js";
import { choosePorts, type Plan } from "./plan.js";
import { readPostfix } from "./postfix.js";
import { postfixCommands, shellWord } from "./postfix-commands.js";
import { type AnswerFlags, answersFor } from "./questions.js";

export interface InitFlags extends AnswerFlags {
  readonly config: string;
  readonly dataDir?: string;
  readonly port: number;
  readonly force?: boolean;
}

export async function init(flags: InitFlags): Promise<void> {
  const configFile = resolve(flags.config);
  const script = join(dirname(configFile), "postfix-setup.sh");
  const existing = [configFile, script].find((file) => existsSync(file));
  if (existing && !flags.force) {
    throw new UserError(`${existing} exists; name another folder with --config, or replace it with --force`);
  }
  const postfix = readPostfix();
  const plan: Plan = {
    ...(await answersFor(flags)),
    dataDir: flags.dataDir && resolve(flags.dataDir),
    smtpPort: flags.port,
    ports: await choosePorts(postfix),
  };
  const commands = postfixCommands(plan, postfix).join("\n");
  const kept = [
    ...write(configFile, firstConfig(plan, postfix)),
    ...write(
      script,
      `#!/bin/sh\n# Sets Postfix up for Mailweir (${plan.place}). Run it as root.\nset -e\n${commands}\n`,
    ),
  ];
  const paragraphs = [
    ...kept.map((file) => `Kept the old file as ${file}.`),
    `Wrote ${configFile}, in monitor-only mode: mail gets headers, and nothing is tagged or held.`,
    postfix
      ? `These lines keep what your Postfix has. They are also in ${script}.`
      : `Postfix is not on this machine, so these lines are for one without milters or filters. They are also in ${script}.`,
    commands.replace(/^/gm, "    "),
    `Next, as root:\n\n${nextSteps(plan, configFile, script).join("\n").replace(/^/gm, "    ")}`,
  ];
  process.stdout.write(`${paragraphs.join("\n\n")}\n`);
}

/** Mailweir runs before Postfix calls on it, but in front it can start only once Postfix has left the port. */
function nextSteps({ place, smtpPort }: Plan, configFile: string, script: string): string[] {
  const units = installedPath("config/systemd");
  const unit = "/etc/systemd/system/mailweir.service";
  const start = "systemctl enable --now mailweir";
  const setUp = `sh ${shellWord(script)}`;
  const doctor = [
    "sudo -u mailweir mailweir doctor",
    ...(configFile === USUAL_CONFIG_FILE ? [] : ["--config", shellWord(configFile)]),
    ...(smtpPort === SMTP_PORT ? [] : ["--smtp", smtpPort]),
  ];
  return [
    `cp ${shellWord(join(units, "mailweir.service"))} ${unit}`,
    ...(configFile === USUAL_CONFIG_FILE ? [] : ["# Name your configuration and dataDir in that unit."]),
    ...(place === "front"
      ? [`install -D -m 644 -t ${unit}.d ${shellWord(join(units, "port-25.conf"))}`, setUp, start]
      : [start, setUp]),
    doctor.join(" "),
  ];
}

/** Gives where the file that was there has gone. */
function write(file: string, text: string): string[] {
  const kept = existsSync(file) ? [`${file}.${new Date().toISOString().replaceAll(":", "")}.old`] : [];
  try {
    // The service must be able to read it, whatever root's umask is.
    if (mkdirSync(dirname(file), { recursive: true })) chmodSync(dirname(file), 0o755);
    for (const old of kept) renameSync(file, old);
    writeFileSync(file, text, { flag: "wx" });
    // Passwords may be added to it later, so where the service has a group, others are kept out.
    const group = process.getuid?.() === 0 ? Number(spawnSync("id", ["-g", "mailweir"]).stdout) : 0;
    if (group) chownSync(file, 0, group);
    chmodSync(file, group ? 0o640 : 0o644);
    return kept;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`${file} cannot be written (${code}); run this as root, or name another file with --config`);
  }
}
