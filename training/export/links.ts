// Writes what training/links fits on: the tables, and for each example its features and its scorers' terms.
// Usage: node dist/training/export/links.js CORPUS WORK
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostFeatures, restFeatures } from "../../src/detect/links/features.js";
import { disguiseOverride, hostOverride } from "../../src/detect/links/overrides.js";
import { SCORERS, TERM_BITS, type Weigh } from "../../src/detect/links/terms.js";
import { splitUrl } from "../../src/detect/links/url-parts.js";
import { foldOf, gatherExamples, locate, ownerOf } from "./links-examples.js";
import { graftsOf } from "./links-grafts.js";
import { buildSiteTable, buildSpellingTable, readList } from "./links-tables.js";
import { readCommandLine } from "./selection.js";

/** Training records LightGBM's own scores and Shapley values of these, for the tests to compare. */
const PROBES = [
  "https://www.harbour-bakery.example/menu/breakfast",
  "https://en.wikipedia.org/wiki/Shapley_value",
  "https://click.news.garden-shop.example/ls/click?upn=u001.Zk3-2Fq9XbT7w-3D",
  "http://192.0.2.44:8081/secure/Login.php?id=77120",
  "https://netflix-films.qzkvw7.example/paypal/signin",
  "https://guest@xq7-wallet.test/wp-includes/x/a.html",
  "https://made-up-tenant-for-a-probe.pages.dev/",
  "https://bit.ly/made-up-probe",
];

const { selection, paths } = readCommandLine();
const [work = ""] = paths;
mkdirSync(work, { recursive: true });

const ranking = readList(selection.corpus, "tranco_top_100k");
const sites = buildSiteTable(selection.corpus, ranking);
const spelling = buildSpellingTable(ranking);
const gathered = gatherExamples(selection, sites);
const probes = PROBES.map((target) => ({ target, phishing: false, source: "probes", kind: "invented" as const }));
const examples = [...gathered, ...[...graftsOf(gathered), ...probes].map((example) => locate(example, sites))];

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

writeFileSync(join(work, "sites.bin"), sites);
writeFileSync(join(work, "spelling.bin"), spelling);
writeFileSync(join(work, "examples.tsv"), `${lines.join("\n")}\n`);
writeFileSync(join(work, "features.f64"), Float64Array.from(values));
writeFileSync(join(work, "layout.json"), JSON.stringify({ ...names, scorers: SCORERS, termBits: TERM_BITS }));
for (const [scorer, { terms, ends }] of recorded) {
  writeFileSync(join(work, `${scorer}-terms.i32`), Int32Array.from(terms));
  writeFileSync(join(work, `${scorer}-ends.i32`), Int32Array.from(ends));
}
