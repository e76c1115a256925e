// Copies of the shipped models for a test to change.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedPath } from "../../src/installation.js";
import { writeManifest } from "../../src/models/checksums.js";

export function copyOfModels(folder: string): string {
  cpSync(installedPath("models"), folder, { recursive: true });
  return folder;
}

export function changeJson(file: string, changes: object): void {
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...changes }));
}

/** Sound models, which hold every message or none. */
export function modelsThatHold(which: "all" | "none", folder: string): string {
  changeJson(join(copyOfModels(folder), "fusion.json"), { intercept: which === "all" ? 60 : -60 });
  writeManifest(folder);
  return folder;
}
