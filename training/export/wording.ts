// Writes the words of every training message, sentence by sentence, then those of the labelled sentences and of the
// preambles: node wording.js CORPUS WORK
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { foldLetters } from "../../src/detect/brands/fold-letters.js";
import { sentencesOf, wordsOf } from "../../src/detect/wording/words.js";
import { withoutQuotedWarnings } from "../../src/edit/quoted-warnings.js";
import { installedPath } from "../../src/installation.js";
import { readMessage } from "../../src/mail/read-message.js";
import { corpusMail } from "./corpus.js";
import { readCommandLine } from "./selection.js";
import { type Written, writtenMail } from "./written.js";

/** In characters. Training never reads further into a message. */
const MAX_LENGTH = 4000;
/** In characters: enough of a quote to find the sentence in which it begins. */
const QUOTE_START = 20;

function words(sentence: string): string {
  return wordsOf(foldLetters(sentence).text).join(" ");
}

function linesOf(...path: string[]): string[] {
  return readFileSync(installedPath("training/data", ...path), "utf8")
    .trim()
    .split("\n");
}

/** For each ask, the number of the sentence that holds it, or -1 if the quote is in none. */
function placesOf({ asks }: Written, sentences: readonly string[]): Record<string, number> | undefined {
  const placeOf = (quote: string): number => sentences.findLastIndex((sentence) => sentence.includes(quote));
  const places = Object.entries(asks ?? {}).map(([ask, quote]) => [
    ask,
    placeOf(quote) < 0 ? placeOf(quote.slice(0, QUOTE_START)) : placeOf(quote),
  ]);
  return asks && Object.fromEntries(places);
}

const { selection, paths } = readCommandLine();
const [work = ""] = paths;
const write = (name: string, records: readonly unknown[]): void =>
  writeFileSync(join(work, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));

const messages: object[] = [];
for (const [entry, raw] of corpusMail(selection)) {
  const { subject, text } = withoutQuotedWarnings(readMessage(raw));
  messages.push({ ...entry, sentences: sentencesOf(subject, text.slice(0, MAX_LENGTH)).map(words) });
}
for (const [entry, original] of writtenMail()) {
  const sentences = sentencesOf(original.subject, original.text);
  messages.push({ ...entry, original, sentences: sentences.map(words), asks: placesOf(original, sentences) });
}
write("wording.jsonl", messages);
write(
  "sentences.jsonl",
  readdirSync(installedPath("training/data/sentences")).flatMap((file) =>
    linesOf("sentences", file).map((line) => ({ shows: basename(file, ".txt"), text: words(line) })),
  ),
);
write(
  "preambles.jsonl",
  linesOf("preambles.txt").map((line) => ({ text: words(line) })),
);
