// Judges a message's text and that of each of its files apart, so that none can pad another. The worst counts.
import type { Message } from "../../mail/message.js";
import { ASKS } from "../ask.js";
import type { Wording, WordingModel } from "./wording-model.js";

export interface JudgedTexts {
  /** That of the worst text, with the asks of all. */
  readonly wording: Wording;
  /** All the texts, the worst first. */
  readonly text: string;
  /** The file with the worst text, unless that is the message's own. */
  readonly filename?: string;
}

export async function judgeTexts(model: WordingModel, message: Message, hasRiskyLink: boolean): Promise<JudgedTexts> {
  const own = { wording: await model.judge(message, hasRiskyLink), text: message.text };
  if (message.documents.length === 0) return own;

  const all: JudgedTexts[] = [own];
  for (const { filename, text } of message.documents) {
    const wording = await model.judge({ ...message, text, alternativeText: "", hiddenText: "" }, hasRiskyLink);
    all.push({ wording, text, filename });
  }
  const [worst = own] = all.sort((a, b) => b.wording.logOdds - a.wording.logOdds);
  const [asks, askQuotes] = [{ ...worst.wording.asks }, { ...worst.wording.askQuotes }];
  for (const { wording } of all) {
    for (const ask of ASKS) {
      if (wording.asks[ask] > asks[ask]) [asks[ask], askQuotes[ask]] = [wording.asks[ask], wording.askQuotes[ask]];
    }
  }
  return { ...worst, wording: { ...worst.wording, asks, askQuotes }, text: all.map(({ text }) => text).join("\n") };
}
