// Signals from how a message asks to be answered or paid.

import { domainOf } from "../../mail/address.js";
import { addressesIn } from "../../mail/addresses-in-text.js";
import type { LinkModel } from "../links/link-model.js";
import { type Case, foreignReplyTo, isBounce, isRelayed, ramp, type Signal, suspicion } from "./signal.js";

/** After a word for calling, which tells it from an order or parcel number. */
const PHONE_NUMBER =
  /(?:call|phone|dial|ring|contact|reach|toll|help|support|care|tel|rufen|appel|llam|ligu|bel|chiam|dzwo|aray|звон|καλέ|τηλ|電話|电|전화)[^\d+(]{0,80}(\+?\(?\d(?:[ ().‑–-]{0,3}\d){9,12})(?![\w/]|[.,-]\d)/i;
const WALLET =
  /(?<![\w/=.-])(?:bc1[02-9ac-hj-np-z]{25,60}|[13](?=\w*[a-z])(?=\w*[A-Z])[1-9A-HJ-NP-Za-km-z]{26,33})(?![\w/=-])/;

/** Lures without a link still need a way back to their author. */
export function* contactSignals(of: Case, model: LinkModel): Generator<Signal> {
  const { message, text, wording, sender } = of;
  const value = suspicion(wording);
  const isFreeMail = (address: string): boolean => model.reputation(domainOf(address)).freeMail;
  const from = message.from.address;

  // A mailing list that puts its own address in From says so, and sends answers to the author.
  const replyTo = isRelayed(of) ? undefined : foreignReplyTo(message, sender);
  if (value === 0) return;

  const bounced = isBounce(of);
  const written = bounced ? [] : [...message.mailtoLinks, ...addressesIn(text)];
  const inText = written.map((each) => each.toLowerCase()).find((each) => each !== from && isFreeMail(each));
  // However often it stands in the message, a free mailbox is one piece of evidence.
  const address = [replyTo, inText, bounced ? undefined : from].find((each) => each && isFreeMail(each));
  if (address) {
    const code = address === from ? "free-mail-sender" : address === replyTo ? "reply-elsewhere" : "contact-elsewhere";
    const finding = { code, evidence: { address } } as const;
    // With no link to follow, such a lure lives on the answer. A company's notice takes that at its own domain.
    if (of.links.length === 0) yield { name: "answer-to-free-mail", value: ramp(wording.logOdds, -0.5, 3.5), finding };
    else if (address === from) yield { name: "free-mail-sender", value, finding };
    else if (address === replyTo) yield { name: "reply-to-free-mail", value, finding };
  }
  // Providers close the mailbox that sends a fraud, so its author takes the answers in another.
  if (replyTo && sender.reputation.freeMail && isFreeMail(replyTo)) {
    yield { name: "second-free-mailbox", value, finding: { code: "reply-elsewhere", evidence: { address: replyTo } } };
  }

  const number = wording.lures.callback > 0.2 ? PHONE_NUMBER.exec(text)?.[1] : undefined;
  if (number) {
    const finding = { code: "callback-number", evidence: { number } } as const;
    yield {
      name: "callback-number",
      value: ramp(wording.logOdds, 0, 2.5) * ramp(wording.lures.callback, 0.2, 0.6),
      finding,
    };
  }
  const wallet = WALLET.exec(text)?.[0];
  if (wallet) yield { name: "wallet-address", value, finding: { code: "wallet-address", evidence: { wallet } } };
}
