// Writes people's decisions into a folder of labelled mail that only this user can read. Exporting into the same
// folder again adds to it, so it can outlast retention.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decisions } from "../../review/decisions.js";
import { counted, safe } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import type { ConfigOption } from "./options.js";
import { withSession } from "./session.js";

export function exportDecisions(folder: string, options: ConfigOption): Promise<void> {
  const folders = { legitimate: join(folder, "legit"), phishing: join(folder, "phishing") };
  function written(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw new UserError(
        `cannot write to ${safe(folder)} (${(error as NodeJS.ErrnoException).code}); name a writable folder with room`,
      );
    }
  }
  return withSession(options, async ({ store, record }) => {
    await record("export-decisions", folder);
    const counts = { legitimate: 0, phishing: 0 };
    for (const path of Object.values(folders)) written(() => mkdirSync(path, { recursive: true, mode: 0o700 }));
    for await (const { label, filename, raw } of decisions(store)) {
      written(() => {
        writeFileSync(join(folders[label], filename), raw, { mode: 0o600 });
        rmSync(join(label === "phishing" ? folders.legitimate : folders.phishing, filename), { force: true });
      });
      counts[label] += 1;
    }
    process.stdout.write(
      `Wrote ${counts.legitimate} legitimate and ${counted(counts.phishing, "phishing message")}. To measure on them:\n` +
        `  mailweir evaluate --legit ${safe(folders.legitimate)} --phishing ${safe(folders.phishing)}\n`,
    );
  });
}
