// What the site's history takes off a message's risk, and which of the scan's signals it shows not to apply.
// None of it counts beside an objection, a risky file or a blocked link.
import type { Reason, ReasonCode } from "../reason.js";
import { isFamiliar, isLong, type Situation } from "./situation.js";

/** In log-odds. */
const CREDIT = { familiar: -1.5, long: -3, longBothWays: -4.5, inOurThread: -2 };
const FIRST_CONTACT_IN_LURE = 0.4;
/** In a younger history every sender would be a first contact. */
const HISTORY_NEEDED_DAYS = 14;

const GOOD_NAME: readonly ReasonCode[] = ["verified-brand", "established-sender", "links-to-sender"];
const OF_A_FORM: readonly ReasonCode[] = ["reply-elsewhere", "contact-elsewhere", "sender-name-mismatch"];
const OF_STRANGERS: readonly ReasonCode[] = [
  ...OF_A_FORM,
  ...GOOD_NAME,
  "free-mail-sender",
  "odd-sender",
  "broken-sender",
  "unverified-sender",
  "protected-name",
  "false-reply",
  "odd-subject",
  "attachment-only",
];

const isGrave = ({ code, weight }: Reason): boolean =>
  weight > 0 && /^(?:attachment-(?!only)|risky-attachment|blocked-|lookalike-|protected-name|plugin)/.test(code);

/** The site's own web form puts its visitor into Reply-To. */
function isOwnForm(at: Situation): boolean {
  const { sender, replyTo } = at.facts;
  return at.isOwn(sender.party) && at.isAuthenticated && replyTo !== undefined && !at.isOwn(replyTo.party);
}

export function misplacedCodes(at: Situation): readonly ReasonCode[] {
  if (at.context.outgoingTo) return OF_STRANGERS;
  // A visitor who writes "reach me on WhatsApp" does not speak for it.
  if (isOwnForm(at)) return at.asks("sign-in", "disclose", "pay") ? OF_A_FORM : [...OF_A_FORM, "text-claims-brand"];
  if (at.facts.kind !== "for-customer") return [];
  if (at.author !== at.facts.sender && at.isAcquaintance(at.author)) return at.isAuthenticated ? OF_A_FORM : [];
  return at.facts.isCustomersDocument ? GOOD_NAME : [];
}

export function standingReason(
  at: Situation,
  contributions: readonly Reason[],
  isObjected: boolean,
): Reason | undefined {
  const { facts, known } = at;
  const { sender } = facts;
  const evidence = { address: sender.address };
  if (
    at.isStranger(sender) &&
    known.today - (known.site.from[0] ?? known.today) >= HISTORY_NEEDED_DAYS &&
    facts.wording > 0.5
  ) {
    if (!known.answersOurMail) return { code: "first-contact", evidence, weight: FIRST_CONTACT_IN_LURE };
  }
  const isUnusual = at.newLink !== undefined && Math.max(at.newLink.risk, facts.wording) > 0.5;
  if (isObjected || isUnusual || !at.isAuthenticated || facts.kind === "for-customer" || contributions.some(isGrave))
    return undefined;
  if (at.isOwn(sender.party)) return undefined;

  const dealings = known.ofAddress(sender.address);
  const weight = isLong(dealings, known.today)
    ? dealings.to.length > 0
      ? CREDIT.longBothWays
      : CREDIT.long
    : isFamiliar(dealings, known.today) ||
        known.wasKnownEarlier(sender.address) ||
        isLong(known.ofParty(sender.party), known.today)
      ? CREDIT.familiar
      : 0;
  if (weight < 0) return { code: "known-sender", evidence, weight };
  return known.answersOurMail ? { code: "answers-our-mail", evidence, weight: CREDIT.inOurThread } : undefined;
}
