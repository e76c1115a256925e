// The objection to a quotation of a colleague's message that the site never sent.
import { DAY_MS } from "../../time.js";
import { newAccounts } from "./changes.js";
import type { Person } from "./facts.js";
import type { Quotation } from "./quoted-mail.js";
import type { Objection, Situation } from "./situation.js";

/** In days of outgoing mail. Until the first, many an answer is to mail from before the history; after the second, few. */
const SEEN = { briefly: 14, well: 90 };

export function* inventedQuotation(at: Situation, isUnknown: boolean): Generator<Objection> {
  const { facts, known } = at;
  const daysSeen = known.daysOfSentMail;
  if (daysSeen === undefined || facts.kind === "list" || known.answersOurMail) return;
  const quotation = facts.quotations.find(
    (each) => isColleague(at, each.author) && !wasSent(at, each) && !mayPredateHistory(at, each, daysSeen),
  );
  if (!quotation) return;
  const isWellSeen = daysSeen > SEEN.well;
  // A partner may have had the message from a colleague's phone, so more must speak against theirs.
  const tags = isUnknown ? at.hasStakes || isWellSeen : at.hasStakes && isWellSeen;
  if (!isUnknown && !tags) return;
  const name = quotation.author.address || quotation.author.name;
  yield { finding: { code: "invented-quotation", evidence: { name } }, weight: tags ? 3 : 1, tags };
}

function isColleague(at: Situation, { name, address, party }: Person): boolean {
  return address ? at.isOwn(party) : at.isColleaguesName(name);
}

function wasSent({ known }: Situation, { sentences }: Quotation): boolean {
  return 2 * sentences.filter((sentence) => known.wrote(sentence)).length >= sentences.length;
}

function mayPredateHistory(at: Situation, { year }: Quotation, daysSeen: number): boolean {
  // Anyone can pose as the answer to an old message, so that excuses no new account and no sign-in.
  const isGrave = newAccounts(at).length > 0 || at.hasHighStakes || (at.newLink !== undefined && at.mayAsk("sign-in"));
  if (isGrave || at.facts.references.length === 0) return false;
  const firstYear = new Date((at.known.today - daysSeen) * DAY_MS).getUTCFullYear();
  return daysSeen < SEEN.briefly || (year !== undefined && year < firstYear);
}
