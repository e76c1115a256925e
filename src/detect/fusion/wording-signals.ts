// Signals from what a message says, how it hides it, and how it asks to be answered.
import { domainOf } from "../../mail/address.js";
import { foldLetters } from "../brands/fold-letters.js";
import type { LinkModel } from "../links/link-model.js";
import { type Case, doubt, isRelayed, ramp, type Signal, WELL_KNOWN } from "./signal.js";

const QUOTE_LENGTH = 200;
/** After a word for calling, which tells it from an order or parcel number. */
const PHONE_NUMBER =
  /(?:call|phone|dial|ring|contact|reach|toll|help|support|care|tel|rufen|appel|llam|ligu|bel)[^\d+(]{0,80}(\+?\(?\d(?:[ ().‑–-]{0,3}\d){9,12})(?![\w/]|[.,-]\d)/i;
const WALLET =
  /(?<![\w/=.-])(?:bc1[02-9ac-hj-np-z]{25,60}|[13](?=\w*[a-z])(?=\w*[A-Z])[1-9A-HJ-NP-Za-km-z]{26,33})(?![\w/=-])/;
const ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d.-]{1,100}\.[a-z]{2,10}/gi;

export function* wordingSignals({ message, wording, links, sender }: Case): Generator<Signal> {
  const quote = (wording.sentences[0]?.text ?? message.subject).slice(0, QUOTE_LENGTH);
  const finding = { code: `wording-${wording.lure}`, evidence: { quote } } as const;
  yield { name: "wording-doubtful", value: ramp(wording.logOdds, -2, 1), finding };
  yield { name: "wording-lure", value: ramp(wording.logOdds, 1, 3), finding };
  yield { name: "wording-certain", value: ramp(wording.logOdds, 3, 5), finding };
  // Real mail often sounds like a request to sign in or to pay, and seldom like an inheritance or an airdrop.
  const { lures } = wording;
  const sure = ramp(wording.logOdds, 0, 4);
  yield { name: "wording-outlandish", value: sure * (lures["advance-fee"] + lures.crypto + lures.extortion), finding };
  yield { name: "wording-prize", value: sure * lures.reward, finding };
  // Without a link of its own there is nothing else to go by, and nothing to vouch for the message either.
  if (
    links.every(({ site, reputation }) => reputation.linkPopularity >= WELL_KNOWN && site.name !== sender.site.name)
  ) {
    yield {
      name: links.length === 0 ? "wording-alone" : "wording-beside-well-known",
      value: ramp(wording.logOdds, -2, 3),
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

/** Lures without a link still need a way back to their author. */
export function* contactSignals({ message, wording, sender }: Case, model: LinkModel): Generator<Signal> {
  const value = doubt(wording);
  const isFreeMail = (address: string): boolean => model.reputation(domainOf(address)).freeMail;
  const from = message.from.address;

  // A mailing list that puts its own address in From says so, and sends answers to the author.
  const replyTo = isRelayed(message.from)
    ? undefined
    : message.replyTo.find(({ address }) => address.includes("@") && address !== from);
  if (replyTo) {
    const finding = { code: "reply-elsewhere", evidence: { address: replyTo.address } } as const;
    if (isFreeMail(replyTo.address)) yield { name: "reply-to-free-mail", value, finding };
    else if (!replyTo.address.includes(sender.site.name)) yield { name: "reply-elsewhere", value, finding };
  }
  if (value === 0) return;

  const written = [...message.mailtoLinks, ...(message.text.match(ADDRESS) ?? [])].map((each) => each.toLowerCase());
  const address = written.find((each) => each !== from && isFreeMail(each));
  if (address)
    yield { name: "contact-elsewhere", value, finding: { code: "contact-elsewhere", evidence: { address } } };

  const number = wording.lures.callback > 0.2 ? PHONE_NUMBER.exec(message.text)?.[1] : undefined;
  if (number) {
    const finding = { code: "callback-number", evidence: { number } } as const;
    yield {
      name: "callback-number",
      value: ramp(wording.logOdds, 0, 2.5) * ramp(wording.lures.callback, 0.2, 0.6),
      finding,
    };
  }
  const wallet = WALLET.exec(message.text)?.[0];
  if (wallet) yield { name: "wallet-address", value, finding: { code: "wallet-address", evidence: { wallet } } };
}
