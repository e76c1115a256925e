// Judges what a message says. The student reads the opening, and reads again wherever the skimmer finds something
// worse, so harmless text above, below or beside a lure does not hide it.
import { join } from "node:path";
import type { Message } from "../../mail/message.js";
import type { WeighedSentence } from "../assessment.js";
import { LURES, type Lure } from "../lure.js";
import { type Asks, loadAsks } from "./asks.js";
import { loadGist } from "./gist.js";
import { type Passage, quotable, readPassage, weightiest } from "./passage.js";
import type { Stretch } from "./skim.js";
import { loadStudent, type Reading, WINDOW } from "./student.js";
import { loadTextLayout, type TextLayout } from "./text-layout.js";

/**
 * In characters: about what fills a window. Only some clients show the plain alternative, or text that styles hide, so
 * the opening of each may raise the score and never lowers it.
 */
const UNSEEN_LENGTH = 1000;
/** In log-odds: about the most that a reading gives. */
const SURE = 4.5;

/** In log-odds. A harmless text has many parts, and the worst of them looks worse than the whole is. */
interface SecondReading {
  readonly leastSkim: number;
  readonly discount: number;
}
const OF_A_STRETCH: SecondReading = { leastSkim: 4, discount: 2 };
const BESIDE_A_RISKY_LINK: SecondReading = { leastSkim: 2.5, discount: 1 };
const OF_THE_HEAD: SecondReading = { leastSkim: 0.5, discount: 1.5 };
/** In log-odds. Below this the wording is at most a minor reason, and its quote is not worth another reading. */
const LEAST_CHECKED = 0;

const FEW_TOKENS = 40;
/** Numbers and codes are none. Scripts that may do without spaces count by pairs of letters. */
const WORD = /(?<![\p{L}\d])\p{sc=Latn}+(?![\p{L}\d])|[^\P{L}\p{sc=Latn}]{2}/gu;

export interface Wording extends Asks {
  readonly logOdds: number;
  /** The margin of the model of the longer text: positive for phishing. */
  readonly gist: number;
  /** The lure, if this is phishing. */
  readonly lure: Lure;
  /** The probability of each lure, if this is phishing. */
  readonly lures: Readonly<Record<Lure, number>>;
  /** Those that raised the log-odds most, weightiest first. */
  readonly sentences: readonly WeighedSentence[];
  readonly disguisedWords: readonly string[];
}

export interface WordingModel {
  judge(
    message: Pick<Message, "subject" | "text" | "alternativeText" | "hiddenText" | "links">,
    hasRiskyLink?: boolean,
  ): Promise<Wording>;
  close(): Promise<void>;
}

export async function loadWordingModel(folder: string): Promise<WordingModel> {
  const layOut = loadTextLayout(folder);
  const gistOf = loadGist(folder);
  const asksOf = loadAsks(folder);
  const student = await loadStudent(join(folder, "student.onnx"));

  return {
    async judge({ subject, text, alternativeText, hiddenText, links }, hasRiskyLink): Promise<Wording> {
      const shown = layOut(subject, text);
      let passage = await readPassage(student, shown, 0, WINDOW);

      async function readAgain(source: TextLayout, stretch: Stretch, rule: SecondReading): Promise<void> {
        if (stretch.logOdds < rule.leastSkim || passage.logOdds >= SURE - rule.discount) return;
        const second = await readPassage(student, source, stretch.start, stretch.end);
        if (second.logOdds - rule.discount > passage.logOdds)
          passage = { ...second, logOdds: second.logOdds - rule.discount };
      }
      await readAgain(shown, shown.skim.worst(shown.starts), hasRiskyLink ? BESIDE_A_RISKY_LINK : OF_A_STRETCH);
      await readAgain(shown, shown.skim.worstHead(shown.starts), OF_THE_HEAD);
      for (const unseen of [alternativeText, hiddenText]) {
        if (!unseen || passage.logOdds >= SURE - OF_A_STRETCH.discount) continue;
        const source = layOut("", unseen.slice(0, UNSEEN_LENGTH));
        await readAgain(source, source.skim.worst(source.starts), OF_A_STRETCH);
      }

      const logOdds = Math.min(passage.logOdds, mostFor(passage, links.length > 0));
      const sentences = logOdds > LEAST_CHECKED ? await quotable(student, passage) : weightiest(passage);
      return {
        logOdds,
        gist: gistOf(shown.tokens),
        ...asksOf(shown),
        ...luresOf(passage.reading),
        sentences: sentences.map(({ text, weight }) => ({ text, weight })),
        disguisedWords: shown.disguisedWords,
      };
    },
    close: () => student.close(),
  };
}

/** It takes words to ask for something, more so without a link. A handful, as in a test mail, prove nothing. */
function mostFor({ reading, sentences }: Passage, hasLink: boolean): number {
  if (reading.shares.length > FEW_TOKENS) return Number.POSITIVE_INFINITY;
  const words = sentences.reduce((count, { text }) => count + (text.match(WORD)?.length ?? 0), 0);
  return hasLink ? 1.5 * words - 1 : 0.8 * words - 4;
}

function luresOf(reading: Reading): Pick<Wording, "lure" | "lures"> {
  const odds = Array.from(reading.lures, Math.exp);
  const total = odds.reduce((sum, each) => sum + each);
  const lures = Object.fromEntries(LURES.map((lure, index) => [lure, (odds[index] ?? 0) / total]));
  return { lure: LURES[odds.indexOf(Math.max(...odds))] as Lure, lures: lures as Record<Lure, number> };
}
