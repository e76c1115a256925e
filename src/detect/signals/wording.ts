// Signals from what a message says, and how it hides it.
import { isPicture } from "../../mail/message.js";
import { ASKS, type Ask } from "../ask.js";
import { foldLetters } from "../brands/fold-letters.js";
import type { Finding } from "../reason.js";
import { lengthOf } from "../text-length.js";
import { type Case, foreignReplyTo, isBounce, ramp, type Signal, sureness, suspicion, WELL_KNOWN } from "./signal.js";

const QUOTE_LENGTH = 200;
/**
 * How sure the sentence model must be for a reason to say that a sentence asks this. It is too often wrong about the
 * other requests, which have reasons of their own where a command, a code or an account shows them.
 */
const SURE_ASK: Partial<Record<Ask, number>> = {
  "sign-in": 0.95,
  call: 0.97,
  "switch-channel": 0.99,
  pay: 0.99,
  disclose: 0.995,
};
/** In characters. A button's label shows too little, and a reason has no room for a long sentence. */
const ASK_LENGTH = { least: 20, most: 120 };
/** In log-odds: the most that the wording counts for where it leads nowhere. */
const MOST_FOR_DEAD_END = 2.5;
const ONE_TIME_CODE =
  /(?:c[oó]d[ei]|kod|код|κωδικ|コード|[码碼]|코드|번호|\b(?:pin|otp|tan)\b)\D{0,80}\b\d{3,4}[ -]?\d{1,4}\b/i;

/** A secure-mail envelope comes with its service's logo and help page. */
function offersSomething({ message, links }: Case): boolean {
  const { attachments, harmlessFiles = 0, imageCount, mailtoLinks } = message;
  if (mailtoLinks.length > 0) return true;
  if (harmlessFiles === 0) return links.length + attachments.length + imageCount > 0;
  return (
    attachments.filter((file) => !isPicture(file)).length > harmlessFiles ||
    links.some(({ reputation }) => reputation.linkPopularity < WELL_KNOWN)
  );
}

/**
 * From 0 to 1: how surely the message asks for a click and offers nothing to click, open or scan. A company's notice or
 * one-time code reads like that, and could do no harm if it were false.
 */
function deadEnd(of: Case): number {
  const { message, sender } = of;
  const { lures, asks, logOdds } = of.wording;
  if (offersSomething(of) || sender.reputation.freeMail || foreignReplyTo(message, sender)) return 0;
  // An answer, a call or a command needs no link.
  const needsNoLink = Math.max(asks.disclose, asks.call, asks["switch-channel"], asks["run-command"]);
  // Only these few kinds of honest mail read like a lure beyond doubt.
  const doubt = ramp(logOdds, 5, 3.5);
  const isExcused =
    doubt === 1 || message.harmlessFiles || isBounce(of) || ONE_TIME_CODE.test(`${message.subject}\n${message.text}`);
  return (lures.credential + lures.malware) * ramp(needsNoLink, 0.4, 0.1) * (isExcused ? 1 : doubt);
}

/** Says no more than a sentence of the message shows. */
function findingOf({ message, wording: { shown, asks, askQuotes }, filename }: Case): Finding {
  const place = filename ? { filename } : {};
  if (shown) return { code: `wording-${shown.lure}`, evidence: { quote: shown.text.slice(0, QUOTE_LENGTH), ...place } };
  const fits = (quote: string): boolean => lengthOf(quote) >= ASK_LENGTH.least && quote.length <= ASK_LENGTH.most;
  const [ask] = ASKS.filter((each) => asks[each] > (SURE_ASK[each] ?? 1) && fits(askQuotes[each])).sort(
    (a, b) => asks[b] - asks[a],
  );
  if (!ask) return { code: "wording-overall", evidence: place };
  // The asks are those of all texts, so this one may stand in another than the worst.
  const quote = askQuotes[ask];
  const file = message.text.includes(quote) ? undefined : message.documents.find(({ text }) => text.includes(quote));
  return { code: "wording-request", evidence: { ask, quote, ...(file ? { filename: file.filename } : {}) } };
}

export function* wordingSignals(of: Case): Generator<Signal> {
  const { message, wording, links, sender } = of;
  const live = 1 - deadEnd(of);
  const finding = findingOf(of);
  const logOdds = wording.logOdds - (1 - live) * Math.max(0, wording.logOdds - MOST_FOR_DEAD_END);
  yield { name: "wording-lure", value: ramp(logOdds, -1, 6), finding };
  // Real mail often sounds like a request to sign in or to pay, and seldom like an inheritance or an airdrop.
  const { lures } = wording;
  const outlandish = lures["advance-fee"] + lures.extortion + lures.crypto + lures.reward;
  yield { name: "wording-outlandish", value: sureness(wording) * outlandish, finding };
  // Without a link of its own there is nothing else to go by, and nothing to vouch for the message either.
  if (
    links.every(({ site, reputation }) => reputation.linkPopularity >= WELL_KNOWN && site.name !== sender.site.name)
  ) {
    yield { name: "wording-alone", value: live * ramp(wording.logOdds, -1, 4), finding };
  }
  yield {
    name: "wording-ordinary",
    value: ramp(wording.logOdds, -1, -5),
    finding: { code: "ordinary-wording", evidence: {} },
  };

  const word = foldLetters(message.from.name).firstDisguised ?? wording.disguisedWords[0];
  if (word) yield { name: "disguised-letters", value: 1, finding: { code: "disguised-letters", evidence: { word } } };
  yield {
    name: "hidden-text",
    // Newsletters hide a preview line, and a second layout for phones that is no longer than the first.
    value: ramp(message.hiddenText.length - message.text.length, 200, 1000) * suspicion(wording),
    finding: { code: "hidden-text", evidence: { quote: message.hiddenText.slice(0, QUOTE_LENGTH) } },
  };
}
