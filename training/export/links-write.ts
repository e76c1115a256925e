// Writes examples in the layout that training/links/examples.py loads: a table, the features and the scorers' terms.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostFeatures, restFeatures } from "../../src/detect/links/features.js";
import { disguiseOverride, hostOverride } from "../../src/detect/links/overrides.js";
import { SCORERS, TERM_BITS, type Weigh } from "../../src/detect/links/terms.js";
import { splitUrl } from "../../src/detect/links/url-parts.js";
import { type Example, foldOf, ownerOf } from "./links-examples.js";

export function writeExamples(examples: readonly Example[], spelling: Uint8Array, work: string): void {
  // The scorers are not trained yet: their terms are recorded, and training fills in their columns.
  const recorded = new Map(SCORERS.map((scorer) => [scorer, { terms: [] as number[], ends: [0] }]));
  const record: Weigh = (scorer, terms) => {
    const matrix = recorded.get(scorer);
    matrix?.ends.push(matrix.terms.push(...terms));
    return 0;
  };

  let names: { hostFeatures: string[]; restFeatures: string[] } | undefined;
  const values: number[] = [];
  const lines = ["target\tphishing\tsource\tkind\tfold\towner\tending\thome\tbound"];
  for (const { target, place, phishing, source, kind } of examples) {
    const parts = splitUrl(target);
    const host = hostFeatures(place, spelling, record);
    const rest = restFeatures(parts, host, record);
    names ??= { hostFeatures: Object.keys(host), restFeatures: Object.keys(rest) };
    values.push(...Object.values(host), ...Object.values(rest));
    const bound = (disguiseOverride(parts) ?? hostOverride(parts.host, place, host, []))?.bound ?? 0;
    const home = parts.rest === "";
    lines.push([target, +phishing, source, kind, foldOf(place), ownerOf(place), place.ending, +home, bound].join("	"));
  }

  writeFileSync(join(work, "examples.tsv"), `${lines.join("\n")}\n`);
  writeFileSync(join(work, "features.f64"), Float64Array.from(values));
  writeFileSync(join(work, "layout.json"), JSON.stringify({ ...names, scorers: SCORERS, termBits: TERM_BITS }));
  for (const [scorer, { terms, ends }] of recorded) {
    writeFileSync(join(work, `${scorer}-terms.i32`), Int32Array.from(terms));
    writeFileSync(join(work, `${scorer}-ends.i32`), Int32Array.from(ends));
  }
}
