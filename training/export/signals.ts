// Writes the fusion's signals for every training message, each from models that did not learn from it, and again for
// an evasive rewrite of each phishing message: node signals.js CORPUS WORK LINK_MODEL
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { buildCase } from "../../src/detect/case.js";
import { type LinkModel, loadLinkModel } from "../../src/detect/links/link-model.js";
import { signalsOf } from "../../src/detect/signals/signals-of.js";
import { withoutQuotedWarnings } from "../../src/edit/quoted-warnings.js";
import { readMessage } from "../../src/mail/read-message.js";
import { corpusMail, type Entry } from "./corpus.js";
import { EVASIONS, type Evasion, evade } from "./evasions.js";
import { loadFolds } from "./folds.js";
import { readCommandLine } from "./selection.js";
import { composed, harmlessTexts, writtenMail } from "./written.js";

const { selection, paths } = readCommandLine();
const [work = "", linkFolder = ""] = paths;
const foldOf = await loadFolds(join(work, "wording"));
const fitted = loadLinkModel(linkFolder);
const scores = parse(readFileSync(join(work, "links/mail-link-scores.tsv")), {
  delimiter: "\t",
  from: 2,
  quote: false,
});
const outOfFold = new Map(scores.map(([target, logOdds]) => [target, Number(logOdds)]));
const links: LinkModel = { ...fitted, score: (target) => outOfFold.get(target) ?? fitted.score(target) };

async function line(entry: Entry, raw: Buffer, evasion: string): Promise<string> {
  const { fold, wording } = foldOf(entry.id);
  const of = await buildCase(withoutQuotedWarnings(readMessage(raw)), {}, { links, wording });
  const signals = Object.fromEntries(signalsOf(of, links).map(({ name, value }) => [name, value]));
  return `${JSON.stringify({ ...entry, fold, evasion, wording: of.wording.logOdds, signals })}\n`;
}

const evasions = Object.keys(EVASIONS) as Evasion[];
const harmless = harmlessTexts();
const lines: string[] = [];
let evaded = 0;
for (const [entry, raw] of corpusMail(selection)) {
  if (entry.label === "spam") continue;
  lines.push(await line(entry, raw, ""));
  if (entry.label === "phishing") {
    const evasion = evasions[evaded++ % evasions.length] as Evasion;
    lines.push(await line(entry, await evade(raw, evasion, harmless.next().value), evasion));
  }
}
for (const [entry, written] of writtenMail()) {
  if (written.address) lines.push(await line(entry, await composed(written), ""));
}
writeFileSync(join(work, "signals.jsonl"), lines.join(""));
