// Scans invented mail before the first real message, so that libraries are loaded and the busiest code is compiled.
// Nothing comes of the verdicts, and the administrator's own plugins see none of it.
import { optimiseLater, optimiseSooner } from "../../jit.js";
import { loadScanner, type ScanOptions } from "../../scan/load-scanner.js";
import type { Scan, Scanner } from "../../scan/scanner.js";
import { inventedMail, keepScans } from "./invented-mail.js";

const ROUNDS = 100;
/** On a slow or busy machine, taking mail matters more. */
const MAX_MS = 2000;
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
  const mail = inventedMail();
  const deadline = performance.now() + MAX_MS;
  optimiseSooner();
  for (let round = 0; round < ROUNDS && performance.now() < deadline; round++) {
    const scans: Scan[] = [];
    for (const raw of mail(round)) scans.push(await scanner.scan(raw, CONTEXT));
    keepScans(scans);
  }
  optimiseLater();
}
