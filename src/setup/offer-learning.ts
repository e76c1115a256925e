// Offers to fill the site's history from the Maildirs on this machine, so that it is of use from the first day.
import { spawnSync } from "node:child_process";
import { installedPath } from "../installation.js";
import { counted } from "../terminal/text.js";
import { findStoredMail } from "./maildirs.js";
import type { Postfix } from "./postfix.js";
import { shellWord } from "./postfix-commands.js";

export interface Offer {
  readonly text: string;
  /** Undefined where no sent mail was found, without which stored mail teaches nothing. */
  readonly args?: readonly string[];
  readonly command: string;
}

export function learningOffer(configFile: string, postfix: Postfix | undefined): Offer {
  const { sent, received } = postfix ? findStoredMail(postfix) : { sent: [], received: [] };
  const opening = ["learn", "--config", configFile];
  const line = (words: readonly string[]): string => words.map(shellWord).join(" ");
  const purpose = "Mailweir spots false suppliers and colleagues by the site's earlier mail.";
  if (sent.length === 0) {
    return {
      text: `${purpose} No Sent folder was found here, so name your Maildirs or mbox files:`,
      command: `mailweir ${line(opening)} --sent PATH... --received PATH...`,
    };
  }
  const parts = [opening, ["--sent", ...sent], ["--received", ...received]];
  const found = `${counted(received.length, "Maildir")} with ${counted(sent.length, "Sent folder")}`;
  return {
    text: `${purpose} This learns from ${found}, and leaves out Junk and Trash. Run it as root:`,
    args: parts.flat(),
    command: `mailweir ${parts.map(line).join(" \\\n  ")}`,
  };
}

/** Only root can read everybody's mail, but the store that this may make must be the service's. */
export function learnNow(args: readonly string[], dataDir: string): void {
  const { status } = spawnSync(process.execPath, [installedPath("dist/src/cli/main.js"), ...args], {
    stdio: "inherit",
  });
  if (process.getuid?.() === 0) spawnSync("chown", ["-R", "--from=root", "mailweir:", dataDir]);
  process.exitCode = status ?? 1;
}
