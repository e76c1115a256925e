// Exports a benchmark's URLs twice: as the link model reads them, and as written, which is how the papers read them.
// Usage: node dist/training/export/papers.js WORK, where WORK/urls.json holds [url, phishing] pairs.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { censusOf, entropyOf } from "../../src/detect/links/characters.js";
import { readModelFiles } from "../../src/detect/links/model-files.js";
import { countBorrowedEndings } from "../../src/detect/links/telling-words.js";
import { resolveLink } from "../../src/mail/resolve-link.js";
import { type Example, locate } from "./links-examples.js";
import { writeExamples } from "./links-write.js";

const SHIPPED_MODEL = fileURLToPath(new URL("../../../models/links", import.meta.url));

/** The nine lexical features with scheme, "www." and final slash left in, and those three themselves. */
function writtenFeatures(written: string, { hostname, pathname, search, protocol }: URL): Record<string, number> {
  const ofPath = censusOf(pathname);
  return {
    topLevelDomains: 1 + countBorrowedEndings(hostname.slice(0, hostname.lastIndexOf("."))),
    urlLength: written.length,
    queryDigits: search === "" ? -1 : censusOf(search).digits,
    dots: censusOf(written).dots,
    hostDelimiters: censusOf(hostname).delimiters,
    pathDelimiters: ofPath.delimiters,
    longestPathToken: ofPath.longestToken,
    hostLength: hostname.length,
    hostEntropy: entropyOf(hostname),
    https: Number(protocol === "https:"),
    www: Number(hostname.startsWith("www.")),
    finalSlash: Number(written.endsWith("/")),
  };
}

const [work] = process.argv.slice(2);
if (work === undefined) throw new Error("Usage: papers.js WORK");
// Of the shipped model, only the two tables that were made without labels are used.
const { sites, spelling } = readModelFiles(SHIPPED_MODEL);
const urls: [string, boolean][] = JSON.parse(readFileSync(join(work, "urls.json"), "utf8"));

const examples: Example[] = [];
const rows: Record<string, number | string>[] = [];
for (const [row, [written, phishing]] of urls.entries()) {
  const url = URL.parse(/^\w+:\/\//.test(written) ? written : `http://${written}`);
  const target = url && resolveLink(url.href);
  if (!target) continue;
  examples.push(locate({ target, phishing, source: "benchmark", kind: "listed" }, sites));
  rows.push({ row, host: url.hostname, ...writtenFeatures(written, url) });
}
writeExamples(examples, spelling, work);
writeFileSync(join(work, "written.json"), JSON.stringify(rows));
