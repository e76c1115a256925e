// Writes the words of every training message as JSON Lines: node wording.js CORPUS OUTPUT
import { writeFileSync } from "node:fs";
import { foldLetters } from "../../src/detect/brands/fold-letters.js";
import { chunksOf, sentencesOf, wordsOf } from "../../src/detect/wording/words.js";
import { readMessage } from "../../src/mail/read-message.js";
import { corpusMail, type Entry, writtenMail } from "./corpus.js";

/** In words. Training never reads further into a message. */
const MAX_WORDS = 600;

function line(entry: Entry & { original?: object }, message: { subject: string; text: string }): string {
  const sentences = sentencesOf(message.subject, message.text);
  const [subject = [], ...text] = sentences.map((sentence) => chunksOf(foldLetters(sentence).text).flatMap(wordsOf));
  return `${JSON.stringify({ ...entry, subject: subject.join(" "), text: text.flat().slice(0, MAX_WORDS).join(" ") })}\n`;
}

const [corpus = "", output = ""] = process.argv.slice(2);
const lines: string[] = [];
for (const [entry, raw] of corpusMail(corpus)) lines.push(line(entry, readMessage(raw)));
for (const [entry, written] of writtenMail()) lines.push(line({ ...entry, original: written }, written));
writeFileSync(output, lines.join(""));
