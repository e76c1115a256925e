// Works out the checksums of a model folder, and seals a newly trained one with its manifest.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CARD, FEATURE_VERSION, MANIFEST, type Manifest } from "./manifest.js";

const ID_DIGITS = 12;
/** Lists the site's messages that the models learnt from, by their `fingerprint`. */
export const LEARNT = "learnt.txt";

function sha256(bytes: Buffer | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The same for a message in a file, a Maildir or an mbox, whose line ends differ. */
export function fingerprint(raw: Buffer): string {
  return sha256(raw.toString("latin1").replaceAll("\r", "").trimEnd()).slice(0, 16);
}

export function checksumsOf(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => path !== MANIFEST && path !== CARD && statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.sort().map((path) => [path, sha256(readFileSync(join(folder, path)))]));
}

export function writeManifest(folder: string): void {
  const files = checksumsOf(folder);
  const manifest: Manifest = {
    featureVersion: FEATURE_VERSION,
    id: sha256(JSON.stringify(files)).slice(0, ID_DIGITS),
    date: new Date().toISOString().slice(0, "2000-01-01".length),
    files,
  };
  writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest, undefined, 2)}\n`);
}
