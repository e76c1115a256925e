// The invented mail that warms the processes up, and what the scanner made of it.
import { readdirSync, readFileSync } from "node:fs";
import { installedPath } from "../../installation.js";
import type { Scan } from "../../scan/scanner.js";

/** Stands in host names and links, and is replaced in each round so that no cache does the work. */
const ROUND_MARK = "0000";
/** Of every band, and mostly low, as in real mail. */
const RISKS = [0.01, 0.999, 0.02, 0.999, 0.03, 0.7, 0.04, 0.05, 0.06, 0.07, 0.08];

let scans: readonly Scan[] = [];
let turn = 0;

export function inventedMail(): (round: number) => Buffer[] {
  const folder = installedPath("assets/warm-up");
  const texts = readdirSync(folder).map((name) =>
    readFileSync(`${folder}/${name}`, "latin1").replace(/\r?\n/g, "\r\n"),
  );
  return (round) => texts.map((text) => Buffer.from(text.replaceAll(ROUND_MARK, String(round)), "latin1"));
}

export function keepScans(made: readonly Scan[]): void {
  scans = made;
}

/** The kept results in turn. Throws in a process that was not warmed up. */
export function inventedScan(): Scan {
  const scan = scans[++turn % scans.length];
  if (!scan) throw new Error("This scanner has read no invented mail");
  const links = turn % 13 === 0 ? [] : scan.assessment.links;
  return { ...scan, assessment: { ...scan.assessment, risk: RISKS[turn % RISKS.length] ?? 0, links } };
}
