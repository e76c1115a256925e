// Reads the link model's files, which training/links writes. The tables are used as they lie in their files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../user-error.js";
import { SCORERS, type Scorer, TERM_BITS, type Weigh } from "./terms.js";
import { decodeTrees, type Trees } from "./trees.js";

interface Description {
  readonly features: readonly string[];
  /** The log-odds of an average training link, from which the Shapley values start. */
  readonly baseline: number;
  /** A weight is its byte times `step`. */
  readonly scorers: Readonly<Record<Scorer, { readonly step: number; readonly bias: number }>>;
  readonly bytes: Readonly<Record<string, number>>;
}

export interface ModelFiles {
  readonly features: readonly string[];
  readonly baseline: number;
  readonly sites: Uint32Array;
  readonly spelling: Uint8Array;
  /** These read only the host's features, so their sum can be cached. */
  readonly hostTrees: Trees;
  readonly linkTrees: Trees;
  readonly weigh: Weigh;
}

export function unusableModel(folder: string, cause: string): UserError {
  return new UserError(`The link model in ${folder} cannot be used (${cause}). Reinstall Mailweir, or train it again.`);
}

export function readModelFiles(folder: string): ModelFiles {
  try {
    const description: Description = JSON.parse(readFileSync(join(folder, "model.json"), "utf8"));
    const read = (name: string): ArrayBuffer => {
      const bytes = readFileSync(join(folder, name));
      if (bytes.length !== description.bytes[name]) throw new Error(`${name} has the wrong size`);
      return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length);
    };
    return {
      features: description.features,
      baseline: description.baseline,
      sites: new Uint32Array(read("sites.bin")),
      spelling: new Uint8Array(read("spelling.bin")),
      hostTrees: decodeTrees(new Float64Array(read("host-trees.bin"))),
      linkTrees: decodeTrees(new Float64Array(read("link-trees.bin"))),
      weigh: weigher(new Int8Array(read("terms.bin")), description.scorers),
    };
  } catch (error) {
    throw unusableModel(folder, (error as Error).message);
  }
}

/** Dividing by the root of the count keeps a long part from outweighing a short one by its length alone. */
function weigher(weights: Int8Array, scorers: Description["scorers"]): Weigh {
  return (scorer, terms) => {
    if (terms.length === 0) return 0;
    const first = SCORERS.indexOf(scorer) << TERM_BITS;
    let sum = 0;
    for (const term of terms) sum += weights[first + term] as number;
    return (sum * scorers[scorer].step) / Math.sqrt(terms.length) + scorers[scorer].bias;
  };
}
