// Carries out `mailweir erase`. Nothing is removed without --yes, or before an export is whole and on disk.
import { rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { erase, keepsSome, personAt, STEP_TEXTS, survey } from "../erasure/erase.js";
import { exportLines } from "../erasure/export.js";
import { safe, table } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import type { ConfigOption } from "./quarantine/options.js";
import { withSession } from "./quarantine/session.js";

/** A running gateway writes its log and its history a second after the mail. */
const GATEWAY_WRITES_WITHIN_MS = 1500;

export interface EraseOptions extends ConfigOption {
  readonly export?: string;
  readonly yes?: boolean;
}

async function writeExport(file: string, lines: AsyncIterable<string>): Promise<void> {
  const refusal = ({ code, message }: NodeJS.ErrnoException): UserError =>
    new UserError(
      `Cannot write ${file} (${code ?? message}), so nothing was removed. Name a new file in a folder with room.`,
    );
  const handle = await open(file, "wx", 0o600).catch((error) => Promise.reject(refusal(error)));
  try {
    for await (const line of lines) await handle.writeFile(line);
    await handle.sync();
  } catch (error) {
    rmSync(file);
    throw refusal(error as Error);
  } finally {
    await handle.close();
  }
}

export function erasePerson(address: string, options: EraseOptions): Promise<void> {
  const say = (text: string): void => void process.stdout.write(`${text.trimEnd()}\n`);
  return withSession(options, async (session) => {
    const person = personAt(session, address);
    if (options.yes) await sleep(Math.max(0, GATEWAY_WRITES_WITHIN_MS - performance.now()));
    if (options.export) {
      await writeExport(options.export, exportLines(session.store, person));
      await session.record("export-person", person.addresses.join(", "));
      say(`Exported to ${safe(options.export)}.`);
    }
    const found = await survey(session, person);
    const addresses = safe(person.addresses.join(", "));
    const rows = found.findings.map(({ kind, step, count }) => [kind, String(count), STEP_TEXTS[step][0]]);
    say(
      rows.length > 0
        ? `Stored about ${addresses}:\n\n${table(["What", "Number", "Step"], rows)}`
        : `No record names ${addresses}.`,
    );
    say(`\n${found.notes.map((note) => safe(note)).join("\n")}`);
    if (!options.yes) return say("\nNothing was removed. Add --yes to erase, and --export FILE for a copy first.");
    await erase(session, found, { holder: session.actor.name, client: "" });
    say(keepsSome(found) ? "\nErased, except what is kept." : "\nErased.");
  });
}
