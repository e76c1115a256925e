// Judges what a message says. The student reads the opening, and reads again wherever the skimmer finds something
// worse, so harmless text above, below or beside a lure does not hide it.
import { join } from "node:path";
import type { Message } from "../../mail/message.js";
import type { WeighedSentence } from "../assessment.js";
import { CONSTANTS } from "../constants.js";
import { LURES, type Lure } from "../lure.js";
import { type Passage, readPassage, skimmedPassage, weightiest } from "./passage.js";
import { type Asks, asksIn, lureShown, type ShownLure } from "./quotes.js";
import { loadSentenceModel } from "./sentence-model.js";
import type { Stretch } from "./skim.js";
import { loadStudent, type Reading } from "./student.js";
import { loadTextLayout, type TextLayout } from "./text-layout.js";

/**
 * In characters: about what fills a window. Only some clients show the plain alternative, or text that styles hide, so
 * the opening of each may raise the score and never lowers it.
 */
const UNSEEN_LENGTH = 1000;
/** In log-odds: about the most that a reading gives. */
const SURE = 6;

/** In log-odds. Half of legitimate mail skims below these, and is spared the student. */
const CLEAR = { whole: -5, part: 1 };

/** In log-odds. A harmless text has many parts, and the worst of them looks worse than the whole is. */
interface SecondReading {
  readonly leastSkim: number;
  readonly discount: number;
}
const OF_A_STRETCH: SecondReading = { leastSkim: 2.5, discount: 2.5 };
const BESIDE_A_RISKY_LINK: SecondReading = { leastSkim: 1, discount: 1.5 };
const OF_THE_HEAD: SecondReading = { leastSkim: 0, discount: 1.5 };
/** In log-odds. What follows the head, such as a thread or a footer, must have taken this much off its skim. */
const DILUTED = 2;
/** In log-odds. Below this the wording is no reason, and needs no quote. */
const LEAST_QUOTED = -1;
/** In log-odds: what a sentence that shows a lure adds to that lure. */
const SHOWN_LURE = 2;

const FEW_TOKENS = 40;
/** Numbers and codes are none. Scripts that do without spaces count by pairs of letters. */
const WORD = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}]{2}|(?<![\p{L}\d])\p{L}[\p{L}\p{M}]*(?![\p{L}\d])/gu;

export interface Wording extends Asks {
  readonly logOdds: number;
  /** The lure, if this is phishing. */
  readonly lure: Lure;
  /** The probability of each lure, if this is phishing. */
  readonly lures: Readonly<Record<Lure, number>>;
  /** The sentence that shows a lure on its own, if there is one. */
  readonly shown: ShownLure | undefined;
  /** That sentence, then those that raised the log-odds most. */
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
  const sentenceModel = loadSentenceModel(folder);
  const student = await loadStudent(join(folder, "student.onnx"));

  return {
    async judge({ subject, text, alternativeText, hiddenText, links }, hasRiskyLink): Promise<Wording> {
      const visible = layOut(subject, text);
      const { skim, starts } = visible;
      const [skimmed, stretch, head] = [
        skim.score(0, CONSTANTS.skim.tokens),
        skim.worst(starts),
        skim.worstHead(starts),
      ];
      const isClear = !hasRiskyLink && skimmed < CLEAR.whole && Math.max(stretch.logOdds, head.logOdds) < CLEAR.part;
      let passage = isClear
        ? skimmedPassage(visible, skimmed)
        : await readPassage(student, visible, 0, CONSTANTS.skim.tokens);

      async function readAgain(source: TextLayout, stretch: Stretch, rule: SecondReading): Promise<void> {
        if (stretch.logOdds < rule.leastSkim || passage.logOdds >= SURE - rule.discount) return;
        const second = await readPassage(student, source, stretch.start, stretch.end);
        if (second.logOdds - rule.discount > passage.logOdds)
          passage = { ...second, logOdds: second.logOdds - rule.discount };
      }
      await readAgain(visible, stretch, hasRiskyLink ? BESIDE_A_RISKY_LINK : OF_A_STRETCH);
      if (head.logOdds > skimmed + DILUTED) await readAgain(visible, head, OF_THE_HEAD);
      for (const unseen of [alternativeText, hiddenText]) {
        if (!unseen || passage.logOdds >= SURE - OF_A_STRETCH.discount) continue;
        const source = layOut("", unseen.slice(0, UNSEEN_LENGTH));
        await readAgain(source, source.skim.worst(source.starts), OF_A_STRETCH);
      }

      const logOdds = Math.min(passage.logOdds, mostFor(passage, links.length > 0));
      const read = luresOf(passage.reading);
      const shown = logOdds > LEAST_QUOTED ? lureShown(sentenceModel, passage, read.lures) : undefined;
      const others = weightiest(passage).filter(({ text }) => text !== shown?.text);
      return {
        logOdds,
        ...asksIn(sentenceModel, visible),
        ...(shown ? luresOf(passage.reading, shown.lure) : read),
        shown,
        sentences: shown ? [{ text: shown.text, weight: shown.weight }, ...others] : others,
        disguisedWords: visible.disguisedWords,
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

function luresOf(reading: Reading, shown?: Lure): Pick<Wording, "lure" | "lures"> {
  const odds = Array.from(reading.lures, (each, place) => Math.exp(each + (LURES[place] === shown ? SHOWN_LURE : 0)));
  const total = odds.reduce((sum, each) => sum + each);
  const lures = Object.fromEntries(LURES.map((lure, index) => [lure, (odds[index] ?? 0) / total]));
  return { lure: LURES[odds.indexOf(Math.max(...odds))] as Lure, lures: lures as Record<Lure, number> };
}
