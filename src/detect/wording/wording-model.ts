// Judges what a message says. The student reads the opening, and reads again wherever the skimmer finds something
// worse, so harmless text above, below or beside a lure does not hide it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../mail/message.js";
import type { WeighedSentence } from "../assessment.js";
import { foldLetters } from "../brands/fold-letters.js";
import { LURES, type Lure } from "../reason.js";
import { type Stretch, skim } from "./skim.js";
import { loadStudent, type Reading, WINDOW } from "./student.js";
import { createTokenizer } from "./tokenizer.js";
import { sentencesOf } from "./words.js";

const SUBJECT_TOKENS = 32;
/** In characters: about what fills a window. Few readers see the plain alternative, so only its opening is judged. */
const ALTERNATIVE_LENGTH = 2000;
/** In log-odds: by how much a stretch must skim worse than the opening reads, to earn a second reading. */
const SECOND_READING_MARGIN = 3;
/** In log-odds. A long harmless text has many stretches, and the worst of them looks worse than the whole is. */
const SECOND_READING_DISCOUNT = 2.5;
const MAX_SENTENCES = 3;

export interface Wording {
  readonly logOdds: number;
  /** The lure, if this is phishing. */
  readonly lure: Lure;
  /** The probability of each lure, if this is phishing. */
  readonly lures: Readonly<Record<Lure, number>>;
  /** Those that raised the log-odds most, weightiest first. */
  readonly sentences: readonly WeighedSentence[];
  readonly tokenCount: number;
  readonly disguisedWords: readonly string[];
}

export interface WordingModel {
  judge(message: Pick<Message, "subject" | "text" | "alternativeText">): Promise<Wording>;
  close(): Promise<void>;
}

interface Tokenised {
  readonly sentences: readonly string[];
  /** Where each sentence begins among the tokens. */
  readonly starts: readonly number[];
  readonly tokens: readonly number[];
  readonly disguisedWords: readonly string[];
}

export async function loadWordingModel(folder: string): Promise<WordingModel> {
  const tokenizer = createTokenizer(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")));
  const skimWeights = new Float32Array(new Uint8Array(readFileSync(join(folder, "skim.bin"))).buffer);
  const student = await loadStudent(join(folder, "student.onnx"));

  function tokenise(subject: string, text: string): Tokenised {
    const sentences = sentencesOf(subject, text);
    const starts: number[] = [];
    const tokens: number[] = [];
    const disguisedWords: string[] = [];
    for (const sentence of sentences) {
      starts.push(tokens.length);
      const folded = foldLetters(sentence);
      if (folded.firstDisguised) disguisedWords.push(folded.firstDisguised);
      tokenizer.append(folded.text, tokens);
      if (starts.length === 1) {
        tokens.splice(SUBJECT_TOKENS);
        tokens.push(tokenizer.bodyMark);
      }
    }
    return { sentences, starts, tokens, disguisedWords };
  }

  return {
    async judge({ subject, text, alternativeText }): Promise<Wording> {
      const shown = tokenise(subject, text);
      const opening = await student.read(shown.tokens.slice(0, WINDOW));
      let best = { source: shown, start: 0, reading: opening, logOdds: opening.logOdds };

      const sources = alternativeText
        ? [shown, tokenise(subject, alternativeText.slice(0, ALTERNATIVE_LENGTH))]
        : [shown];
      const [source, stretch] = sources
        .map((each): [Tokenised, Stretch] => [each, skim(skimWeights, each.tokens, each.starts)])
        .reduce((worst, next) => (next[1].logOdds > worst[1].logOdds ? next : worst));
      if (stretch.logOdds > Math.max(opening.logOdds + SECOND_READING_MARGIN, 1)) {
        const reading = await student.read(source.tokens.slice(stretch.start, stretch.end));
        const logOdds = reading.logOdds - SECOND_READING_DISCOUNT;
        if (logOdds > best.logOdds) best = { source, start: stretch.start, reading, logOdds };
      }

      return {
        logOdds: best.logOdds,
        ...luresOf(best.reading),
        sentences: weightiest(best.source, best.start, best.reading),
        tokenCount: shown.tokens.length,
        disguisedWords: shown.disguisedWords,
      };
    },
    close: () => student.close(),
  };
}

function luresOf(reading: Reading): Pick<Wording, "lure" | "lures"> {
  const odds = Array.from(reading.lures, Math.exp);
  const total = odds.reduce((sum, each) => sum + each);
  const lures = Object.fromEntries(LURES.map((lure, index) => [lure, (odds[index] ?? 0) / total]));
  return { lure: LURES[odds.indexOf(Math.max(...odds))] as Lure, lures: lures as Record<Lure, number> };
}

function weightiest({ sentences, starts, tokens }: Tokenised, start: number, { shares }: Reading): WeighedSentence[] {
  const weighed: WeighedSentence[] = [];
  for (let index = starts.indexOf(start); index < starts.length; index++) {
    const from = (starts[index] as number) - start;
    if (from >= shares.length) break;
    const end = Math.min((starts[index + 1] ?? tokens.length) - start, shares.length);
    let weight = 0;
    for (let at = from; at < end; at++) weight += shares[at] as number;
    if (weight > 0 && sentences[index]) weighed.push({ text: sentences[index] as string, weight });
  }
  return weighed.sort((a, b) => b.weight - a.weight).slice(0, MAX_SENTENCES);
}
