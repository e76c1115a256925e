// Signals from what a message says, and how it hides it.
import { foldLetters } from "../brands/fold-letters.js";
import { type Case, foreignReplyTo, ramp, type Signal, sureness, suspicion, WELL_KNOWN } from "./signal.js";

const QUOTE_LENGTH = 200;

/**
 * From 0 to 1: how surely the message asks for a click and offers nothing to click, open or scan. A company's notice or
 * one-time code reads like that, and could do no harm if it were false.
 */
function deadEnd({ message, wording: { lures, asks }, links, sender }: Case): number {
  const offersSomething =
    links.length + message.attachments.length + message.imageCount + message.mailtoLinks.length > 0;
  if (offersSomething || sender.reputation.freeMail || foreignReplyTo(message, sender)) return 0;
  // An answer, a call or a command needs no link.
  const needsNoLink = Math.max(asks.disclose, asks.call, asks["switch-channel"], asks["run-command"]);
  return (lures.credential + lures.malware) * ramp(needsNoLink, 0.4, 0.1);
}

export function* wordingSignals(of: Case): Generator<Signal> {
  const { message, wording, filename, links, sender } = of;
  const live = 1 - deadEnd(of);
  const quote = (wording.sentences[0]?.text ?? message.subject).slice(0, QUOTE_LENGTH);
  const finding = { code: `wording-${wording.lure}`, evidence: { quote, ...(filename ? { filename } : {}) } } as const;
  yield { name: "wording-doubtful", value: ramp(wording.logOdds, -2, 1), finding };
  yield { name: "wording-lure", value: ramp(wording.logOdds, 1, 3), finding };
  yield { name: "wording-certain", value: live * ramp(wording.logOdds, 3, 5), finding };
  yield { name: "wording-throughout", value: live * suspicion(wording) * ramp(wording.gist, 0, 1), finding };
  // Real mail often sounds like a request to sign in or to pay, and seldom like an inheritance or an airdrop.
  const { lures } = wording;
  const sure = sureness(wording);
  yield { name: "wording-outlandish", value: sure * (lures["advance-fee"] + lures.extortion), finding };
  yield { name: "wording-coins", value: sure * lures.crypto, finding };
  yield { name: "wording-prize", value: sure * lures.reward, finding };
  // Without a link of its own there is nothing else to go by, and nothing to vouch for the message either.
  if (
    links.every(({ site, reputation }) => reputation.linkPopularity >= WELL_KNOWN && site.name !== sender.site.name)
  ) {
    yield {
      name: links.length === 0 ? "wording-alone" : "wording-beside-well-known",
      value: live * ramp(wording.logOdds, -2, 3),
      finding,
    };
  }
  yield {
    name: "wording-ordinary",
    value: ramp(wording.logOdds, -2, -5),
    finding: { code: "ordinary-wording", evidence: {} },
  };

  const word = foldLetters(message.from.name).firstDisguised ?? wording.disguisedWords[0];
  if (word) yield { name: "disguised-letters", value: 1, finding: { code: "disguised-letters", evidence: { word } } };
  yield {
    name: "hidden-text",
    // Newsletters hide a preview line, and a second layout for phones that is no longer than the first.
    value: ramp(message.hiddenText.length - message.text.length, 200, 1000),
    finding: { code: "hidden-text", evidence: { quote: message.hiddenText.slice(0, QUOTE_LENGTH) } },
  };
}
