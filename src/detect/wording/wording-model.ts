// Judges what a message says. The student reads the opening, and reads again wherever the skimmer finds something
// worse, so harmless text above, below or beside a lure does not hide it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../mail/message.js";
import type { WeighedSentence } from "../assessment.js";
import { foldLetters } from "../brands/fold-letters.js";
import { LURES, type Lure } from "../reason.js";
import { Skim, type Stretch } from "./skim.js";
import { loadStudent, type Reading, WINDOW } from "./student.js";
import { createTokenizer } from "./tokenizer.js";
import { sentencesOf } from "./words.js";

const SUBJECT_TOKENS = 32;
/** In characters: about what fills a window. Few readers see the plain alternative, so only its opening is judged. */
const ALTERNATIVE_LENGTH = 2000;
/** The skimmer is the weaker judge, but errs elsewhere than the student. */
const SKIM_SHARE = 0.2;
/** In log-odds: an opening this bad needs no second reading, and a stretch that skims better than this earns none. */
const SURE = 3;
const LEAST_SECOND_READING = 4;
/** In log-odds. A long harmless text has many stretches, and the worst of them looks worse than the whole is. */
const SECOND_READING_DISCOUNT = 2;
const MAX_SENTENCES = 3;

export interface Wording {
  readonly logOdds: number;
  /** The lure, if this is phishing. */
  readonly lure: Lure;
  /** The probability of each lure, if this is phishing. */
  readonly lures: Readonly<Record<Lure, number>>;
  /** Those that raised the log-odds most, weightiest first. */
  readonly sentences: readonly WeighedSentence[];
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
  readonly skim: Skim;
  readonly disguisedWords: readonly string[];
}

interface Passage {
  readonly reading: Reading;
  readonly sentences: readonly WeighedSentence[];
  readonly logOdds: number;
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
    return { sentences, starts, tokens, skim: new Skim(skimWeights, tokens), disguisedWords };
  }

  async function read(source: Tokenised, start: number, end: number): Promise<Passage> {
    const reading = await student.read(source.tokens.slice(start, end));
    const sentences = weigh(source, start, reading);
    return { reading, sentences, logOdds: sentences.reduce((sum, { weight }) => sum + weight, 0) };
  }

  return {
    async judge({ subject, text, alternativeText }): Promise<Wording> {
      const shown = tokenise(subject, text);
      let passage = await read(shown, 0, WINDOW);

      if (passage.logOdds < SURE) {
        const sources = [shown];
        if (alternativeText) sources.push(tokenise(subject, alternativeText.slice(0, ALTERNATIVE_LENGTH)));
        const [source, stretch] = sources
          .map((each): [Tokenised, Stretch] => [each, each.skim.worst(each.starts)])
          .reduce((worst, next) => (next[1].logOdds > worst[1].logOdds ? next : worst));
        if (stretch.logOdds > LEAST_SECOND_READING) {
          const second = await read(source, stretch.start, stretch.end);
          const logOdds = second.logOdds - SECOND_READING_DISCOUNT;
          if (logOdds > passage.logOdds) passage = { ...second, logOdds };
        }
      }

      const raising = passage.sentences.filter(({ text, weight }) => text && weight > 0);
      return {
        logOdds: passage.logOdds,
        ...luresOf(passage.reading),
        sentences: raising.sort((a, b) => b.weight - a.weight).slice(0, MAX_SENTENCES),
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

/** Each sentence's share of the log-odds of the window that begins at `start`. */
function weigh({ sentences, starts, tokens, skim }: Tokenised, start: number, { shares }: Reading): WeighedSentence[] {
  const end = start + shares.length;
  const weighed: WeighedSentence[] = [];
  for (let index = starts.indexOf(start); (starts[index] ?? end) < end; index++) {
    const from = starts[index] as number;
    const to = Math.min(starts[index + 1] ?? tokens.length, end);
    let read = 0;
    for (let at = from; at < to; at++) read += shares[at - start] as number;
    const weight = (1 - SKIM_SHARE) * read + SKIM_SHARE * skim.share(from, to, shares.length);
    weighed.push({ text: sentences[index] as string, weight });
  }
  return weighed;
}
