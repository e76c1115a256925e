// Writes the words of every training message as JSON Lines, and those of the preambles: node wording.js CORPUS WORK
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { foldLetters } from "../../src/detect/brands/fold-letters.js";
import { sentencesOf, wordsOf } from "../../src/detect/wording/words.js";
import { withoutQuotedWarnings } from "../../src/edit/quoted-warnings.js";
import { installedPath } from "../../src/installation.js";
import { readMessage } from "../../src/mail/read-message.js";
import { corpusMail, type Entry } from "./corpus.js";
import { readCommandLine } from "./selection.js";
import { writtenMail } from "./written.js";

/** In words. Training never reads further into a message. */
const MAX_WORDS = 600;

function words(sentence: string): string[] {
  return wordsOf(foldLetters(sentence).text);
}

function line(entry: Entry & { original?: object }, message: { subject: string; text: string }): string {
  const [subject = [], ...text] = sentencesOf(message.subject, message.text).map(words);
  return `${JSON.stringify({ ...entry, subject: subject.join(" "), text: text.flat().slice(0, MAX_WORDS).join(" ") })}\n`;
}

const { selection, paths } = readCommandLine();
const [work = ""] = paths;
const lines: string[] = [];
for (const [entry, raw] of corpusMail(selection)) lines.push(line(entry, withoutQuotedWarnings(readMessage(raw))));
for (const [entry, written] of writtenMail()) lines.push(line({ ...entry, original: written }, written));
writeFileSync(join(work, "wording.jsonl"), lines.join(""));
const preambles = readFileSync(installedPath("training/data/preambles.txt"), "utf8").trim().split("\n");
writeFileSync(join(work, "preambles.txt"), preambles.map((preamble) => words(preamble).join(" ")).join("\n"));
