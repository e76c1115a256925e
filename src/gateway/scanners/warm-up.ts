// Scans invented mail before the first real message, so that libraries are loaded and the busiest code is compiled.
// Nothing comes of the verdicts, and the administrator's own plugins see none of it.
import { readdirSync, readFileSync } from "node:fs";
import { installedPath } from "../../installation.js";
import { optimiseLater, optimiseSooner } from "../../jit.js";
import { loadScanner, type ScanOptions } from "../../scan/load-scanner.js";
import type { Scanner } from "../../scan/scanner.js";

const ROUNDS = 100;
/** On a slow or busy machine, taking mail matters more. */
const MAX_MS = 2000;
/** Stands in host names and links, and is replaced in each round so that no cache does the work. */
const ROUND_MARK = "0000";
const CONTEXT = { ownDomains: ["example.org"] };

export async function loadWarmScanner(options: ScanOptions): Promise<Scanner> {
  const scanner = await loadScanner(options);
  const { modules = [], ...bundled } = options.plugins ?? {};
  const standIn = modules.length > 0 ? await loadScanner({ ...options, plugins: bundled }) : undefined;
  await warmUp(standIn ?? scanner);
  await standIn?.close();
  return scanner;
}

async function warmUp(scanner: Scanner): Promise<void> {
  const folder = installedPath("assets/warm-up");
  const messages = readdirSync(folder).map((name) =>
    readFileSync(`${folder}/${name}`, "latin1").replace(/\r?\n/g, "\r\n"),
  );
  const deadline = performance.now() + MAX_MS;
  optimiseSooner();
  for (let round = 0; round < ROUNDS && performance.now() < deadline; round++) {
    for (const text of messages) {
      await scanner.scan(Buffer.from(text.replaceAll(ROUND_MARK, String(round)), "latin1"), CONTEXT);
    }
  }
  optimiseLater();
}
