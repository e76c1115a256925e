// The manifest of a model folder: which features its models were trained on, when, and each file's checksum.
// Reading it is cheap enough for every start; only `check.ts` compares the checksums.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../user-error.js";

/** Raise this whenever tokens, link features or the fusion's signals change their meaning, and train again. */
export const FEATURE_VERSION = 2;
export const MANIFEST = "manifest.json";
export const CARD = "README.md";

export interface Manifest {
  readonly featureVersion: number;
  /** The start of a checksum over all the files. */
  readonly id: string;
  readonly date: string;
  /** SHA-256 by path. The card is not among them, so that a site may add its notes. */
  readonly files: Readonly<Record<string, string>>;
}

/** Refuses models that would misread this version's features. */
export function readManifest(folder: string): Manifest {
  let manifest: Manifest | null;
  try {
    manifest = JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code ?? "no JSON";
    throw new UserError(
      `the models in ${folder} cannot be loaded (${MANIFEST}: ${cause}); name a folder that training wrote, or reinstall`,
    );
  }
  if (typeof manifest?.featureVersion !== "number" || !manifest.files || !/^[\da-f]+$/.test(manifest.id)) {
    throw new UserError(`the ${MANIFEST} in ${folder} is not Mailweir's; name a folder that training wrote`);
  }
  if (manifest.featureVersion === FEATURE_VERSION) return manifest;
  throw new UserError(
    `the models in ${folder} are for feature version ${manifest.featureVersion}, and this Mailweir has ` +
      `${FEATURE_VERSION}; train them again with this Mailweir`,
  );
}
