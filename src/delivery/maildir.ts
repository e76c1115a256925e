// Delivers into one Maildir. A message counts as taken only when its file and the folder's entry are synced.
import { randomBytes } from "node:crypto";
import { constants, mkdirSync } from "node:fs";
import { access, open, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../user-error.js";
import type { Destination, Path } from "./destination.js";
import { envelopeBytes } from "./envelope-text.js";
import { clientGone, MailError } from "./mail-error.js";

export function openMaildir(folder: string): Destination {
  try {
    for (const name of ["tmp", "new", "cur"]) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`cannot create the Maildir ${folder} (${code}); set maildir to a folder that this user owns`);
  }
  return {
    extensions: undefined,
    begin: (sender) => ({
      offer: async () => {},
      send: (recipients, pieces, cancelled) => store(folder, [envelopeLines(sender, recipients), ...pieces], cancelled),
      end: () => {},
    }),
    check: () => access(join(folder, "new"), constants.W_OK),
    close: () => {},
  };
}

/** RFC 5321 4.4 and RFC 9228: the last stop writes the envelope down. */
function envelopeLines(sender: Path, recipients: readonly Path[]): Buffer {
  const deliveredTo = recipients.map(({ address }) => `Delivered-To: ${address}\r\n`);
  return Buffer.from(envelopeBytes(`Return-Path: <${sender.address}>\r\n${deliveredTo.join("")}`), "latin1");
}

async function store(folder: string, pieces: readonly Buffer[], cancelled: () => boolean): Promise<string> {
  const name = `${Math.floor(Date.now() / 1000)}.P${process.pid}R${randomBytes(8).toString("hex")}.mailweir`;
  const draft = join(folder, "tmp", name);
  try {
    await writeFile(draft, Buffer.concat(pieces), { flag: "wx", mode: 0o600, flush: true });
    if (cancelled()) throw clientGone();
    await rename(draft, join(folder, "new", name));
    const entries = await open(join(folder, "new"));
    await entries.sync().finally(() => entries.close());
    return `Delivered as ${name}`;
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {});
    if (cause instanceof MailError) throw cause;
    throw new MailError(452, "4.3.1", "The message could not be stored, try again later", { cause });
  }
}
