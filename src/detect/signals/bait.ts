// Signals from two baits that few words can carry: coins, and a file to open. Neither counts from a well-known sender.
import { lengthOf } from "../text-length.js";
import { type Case, ramp, type Signal, standingOf, suspicion } from "./signal.js";

/** In characters: how far into the text its topic shows. */
const OPENING_LENGTH = 1500;
const COINS =
  /(?<![a-z])(?:bitcoins?|btc|usd[tc]|ethereum|xrp|airdrops?|nfts?|[ck]r[iy]pto[ -]?(?:currenc|währung|mon[en]|moeda|valut|wallet|munt)\p{L}*|(?:seed|recovery) phrase)(?![a-z])|биткои\p{L}+|криптовалют\p{L}+|κρυπτονομ\p{L}+|ビットコイン|暗号資産|仮想通貨|比特币|加密货币|비트코인|가상자산/iu;
/** As in "$MOON coins". Without the word beside it, that is a variable or a share. */
const COIN_NAME = /\$[A-Z]{3,10}(?= (?:[Cc]oins?|[Tt]okens?|[Rr]ewards?|[Pp]resale)\b)/;
/** In characters: a greeting and a line. */
const COVER_NOTE = { most: 250, least: 100 };
/** Signatures, cards, invitations and the pictures of a letterhead, which nobody is asked to open. */
const ADDED_BY_CLIENT = /^(?:image\d{3}\.|outlook-|winmail\.dat$)|logo|\.(?:p7[sm]|asc|sig|vcf|ics)$/i;

export function* baitSignals({ message, text, wording, sender, links, own, strange }: Case): Generator<Signal> {
  if (suspicion(wording) === 0) return;
  const unknown = 1 - standingOf(sender);
  const filenames = message.attachments.map(({ filename }) => filename).filter(Boolean);

  // A small exchange writes of little else, but links to its own site.
  if (own.length === 0 || strange.length > 0) {
    const opening = [message.subject, text.slice(0, OPENING_LENGTH), message.from.name, ...filenames].join("\n");
    const word = (COINS.exec(opening) ?? COIN_NAME.exec(opening))?.[0];
    const value = unknown * ramp(wording.logOdds, -4, -1);
    if (word) yield { name: "speaks-of-coins", value, finding: { code: "speaks-of-coins", evidence: { word } } };
  }

  const filename = filenames.find((name) => !ADDED_BY_CLIENT.test(name));
  if (filename && links.length === 0) {
    const value = unknown * suspicion(wording) * ramp(lengthOf(text), COVER_NOTE.most, COVER_NOTE.least);
    yield { name: "attachment-only", value, finding: { code: "attachment-only", evidence: { filename } } };
  }
}
