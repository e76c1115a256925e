// Measures how detection holds up on a folder of phishing: under each evasion, and without the sentences that the
// reasons quote. node dist/bench/evasion.js FOLDER...
import { verdictOf } from "../src/detect/verdict.js";
import { loadWordingModel } from "../src/detect/wording/wording-model.js";
import { installedPath } from "../src/installation.js";
import { readMessage } from "../src/mail/read-message.js";
import { loadScanner } from "../src/scan/load-scanner.js";
import { readMail } from "../src/sources/read-mail.js";
import { EVASIONS, type Evasion, evade } from "../training/export/evasions.js";
import { harmlessTexts } from "../training/export/written.js";

const scanner = await loadScanner();
const wording = await loadWordingModel(installedPath("models", "wording"));
const harmless = harmlessTexts();
const results = new Map<string, boolean[]>();

function note(trial: string, passed: boolean): void {
  results.set(trial, [...(results.get(trial) ?? []), passed]);
}

for await (const stored of readMail(process.argv.slice(2))) {
  if (!("raw" in stored)) continue;
  const { risk, sentences } = (await scanner.scan(stored.raw)).assessment;
  if (verdictOf(risk) !== "phishing") continue;
  for (const evasion of Object.keys(EVASIONS) as Evasion[]) {
    const evaded = await scanner.scan(await evade(stored.raw, evasion, harmless.next().value));
    note(`still flagged with ${evasion}`, verdictOf(evaded.assessment.risk) !== "clean");
  }

  const quoted = sentences[0]?.text;
  if (quoted === undefined) continue;
  const message = readMessage(stored.raw);
  const without = {
    ...message,
    subject: message.subject.replaceAll(quoted, ""),
    text: message.text.replaceAll(quoted, ""),
  };
  const [before, after] = [await wording.judge(message), await wording.judge(without)];
  note("wording scores lower without the quoted sentence", after.logOdds < before.logOdds);
}

for (const [trial, passes] of results) {
  const share = (100 * passes.filter(Boolean).length) / passes.length;
  console.log(`${share.toFixed(1).padStart(5)}% of ${passes.length} held messages: ${trial}`);
}
