// `mailweir doctor`: runs every check, whatever the ones before it found, and prints each finding with its fix.
import type { z } from "zod";
import { loadConfig } from "../config/load-config.js";
import { mailAddress } from "../policy/address.js";
import { safe, styled } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import { duration, tcpAddress } from "../values.js";
import { CHECKS } from "./checks/all.js";
import { type Finding, findingsOf, type SiteUnderCheck } from "./checks/check.js";
import { checkTestMessage } from "./checks/test-message.js";
import { SMTP_PORT } from "./places.js";
import { postfixBehind } from "./postfix.js";

export interface DoctorFlags {
  readonly config?: string;
  readonly smtp?: string;
  readonly to?: string;
  readonly wait: string;
  readonly message: boolean;
}

const COLOURS = { ok: "green", off: "dim", warn: "yellow", FAIL: "red" } as const;
const NAME_WIDTH = 14;

export async function doctor(flags: DoctorFlags): Promise<void> {
  const site = siteOf(flags);
  const all: Finding[] = [];
  for (const [name, check] of Object.entries({
    ...CHECKS,
    ...(flags.message && { "test message": checkTestMessage }),
  })) {
    for (const finding of await findingsOf(check, site)) {
      const { status, text, fix } = finding;
      process.stdout.write(`${styled(COLOURS[status], status.padEnd(6))}${name.padEnd(NAME_WIDTH)}${safe(text)}\n`);
      if (fix) process.stdout.write(`${" ".repeat(6 + NAME_WIDTH)}Fix: ${safe(fix)}\n`);
      all.push(finding);
    }
  }
  const failed = all.some(({ status }) => status === "FAIL");
  process.stdout.write(
    failed ? "\nMend the first failure first: later ones may follow from it.\n" : "\nNothing failed.\n",
  );
  if (failed) process.exitCode = 1;
}

function siteOf(flags: DoctorFlags): SiteUnderCheck {
  const config = loadConfig(flags.config);
  const inFront = config.smtp?.mode === "front" ? config.smtp.listen : undefined;
  return {
    config,
    configFile: flags.config,
    postfix: postfixBehind(config),
    entrance: flags.smtp ? flag("smtp", tcpAddress, flags.smtp) : (inFront ?? { host: "127.0.0.1", port: SMTP_PORT }),
    recipient: flags.to && flag("to", mailAddress, flags.to),
    waitMs: flag("wait", duration, flags.wait),
  };
}

function flag<T>(name: string, schema: z.ZodType<T>, text: string): T {
  const { success, data, error } = schema.safeParse(text);
  if (!success) throw new UserError(`--${name} cannot be ${JSON.stringify(text)}; ${error.issues[0]?.message}`);
  return data;
}
