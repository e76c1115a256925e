// Signals from how a message asks to be answered or paid.

import { domainOf } from "../../mail/address.js";
import { addressesIn } from "../../mail/addresses-in-text.js";
import type { LinkModel } from "../links/link-model.js";
import { type Case, isBounce, isRelayed, ramp, type Signal, suspicion } from "./signal.js";

/** After a word for calling, which tells it from an order or parcel number. */
const PHONE_NUMBER =
  /(?:call|phone|dial|ring|contact|reach|toll|help|support|care|tel|rufen|appel|llam|ligu|bel)[^\d+(]{0,80}(\+?\(?\d(?:[ ().‑–-]{0,3}\d){9,12})(?![\w/]|[.,-]\d)/i;
const WALLET =
  /(?<![\w/=.-])(?:bc1[02-9ac-hj-np-z]{25,60}|[13](?=\w*[a-z])(?=\w*[A-Z])[1-9A-HJ-NP-Za-km-z]{26,33})(?![\w/=-])/;

/** Lures without a link still need a way back to their author. */
export function* contactSignals(of: Case, model: LinkModel): Generator<Signal> {
  const { message, wording, sender } = of;
  const value = suspicion(wording);
  const isFreeMail = (address: string): boolean => model.reputation(domainOf(address)).freeMail;
  const from = message.from.address;

  // A mailing list that puts its own address in From says so, and sends answers to the author.
  const replyTo = isRelayed(of)
    ? undefined
    : message.replyTo.find(({ address }) => address.includes("@") && address !== from);
  if (replyTo) {
    const finding = { code: "reply-elsewhere", evidence: { address: replyTo.address } } as const;
    if (isFreeMail(replyTo.address)) yield { name: "reply-to-free-mail", value, finding };
    else if (!replyTo.address.includes(sender.site.name)) yield { name: "reply-elsewhere", value, finding };
  }
  if (value === 0) return;

  const bounced = isBounce(of);
  const written = bounced ? [] : [...message.mailtoLinks, ...addressesIn(message.text)];
  const address = written.map((each) => each.toLowerCase()).find((each) => each !== from && isFreeMail(each));
  if (address)
    yield { name: "contact-elsewhere", value, finding: { code: "contact-elsewhere", evidence: { address } } };

  // With no link to follow, such a lure lives on the answer. A company's notice takes that at its own domain.
  const mailbox = [replyTo?.address, address, bounced ? undefined : from].find((each) => each && isFreeMail(each));
  if (mailbox && of.links.length === 0) {
    const code = mailbox === from ? "free-mail-sender" : mailbox === address ? "contact-elsewhere" : "reply-elsewhere";
    yield {
      name: "answer-to-free-mail",
      value: ramp(wording.logOdds, -1, 3),
      finding: { code, evidence: { address: mailbox } },
    };
  }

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
