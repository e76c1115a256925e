// Writes what training/links fits on: the tables, and for each example its features and its scorers' terms.
// Usage: node dist/training/export/links.js CORPUS WORK, with name-suggestion-index unpacked in WORK/package
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { siteOf } from "../../src/detect/links/site.js";
import { gatherExamples, locate } from "./links-examples.js";
import { readFirms } from "./links-firms.js";
import { graftsOf } from "./links-grafts.js";
import { buildSiteTable, buildSpellingTable, popularities, readList } from "./links-tables.js";
import { writeExamples } from "./links-write.js";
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

const firms = readFirms(join(work, "package"));
const banks = readList(selection.corpus, "bank_domains").map((domain) => siteOf(domain).domain);
const firmsSites = new Set([...banks, ...firms.flatMap(({ domains }) => domains)]);
const popularity = popularities(readList(selection.corpus, "crux_top_1m"), [...firmsSites]);
const sites = buildSiteTable(selection.corpus, popularity);
const spelling = buildSpellingTable([...popularity.keys()].filter((domain) => popularity.get(domain) !== 1));
const gathered = gatherExamples(selection, sites);
const probes = PROBES.map((target) => ({ target, phishing: false, source: "probes", kind: "invented" as const }));
const examples = [...gathered, ...[...graftsOf(gathered), ...probes].map((example) => locate(example, sites))];

writeFileSync(join(work, "sites.bin"), sites);
writeFileSync(join(work, "spelling.bin"), spelling);
writeFileSync(join(work, "firms.json"), JSON.stringify(firms));
writeExamples(examples, spelling, work);
