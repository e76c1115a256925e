// Objections to mail from the site's own accounts, which may have been taken over.
import { stepObjections } from "./requests.js";
import type { Objection, Situation } from "./situation.js";

export function* outgoingObjections(at: Situation): Generator<Objection> {
  const { facts, known } = at;
  const { address } = facts.sender;
  yield* stepObjections(at, false, false);
  const link = at.newLink;
  if (link && at.mayAsk("sign-in", "disclose")) {
    yield { finding: { code: "new-kind-of-link", evidence: { address, host: link.place } }, weight: 2, tags: true };
  }
  // A supplier's account has come in a bill before a colleague passes it on, and the site's own has gone out before.
  const account = facts.accounts.find(({ id, quoted }) => !quoted && known.giversOf(id).size === 0);
  const hasGivenOthers = at.ownParties.some((party) => known.accountCountOf(party) > 0);
  const isInternal = facts.recipients.every(({ party }) => at.isOwn(party));
  const isTelling = isInternal ? known.site.from.length > 1 && at.mayAsk("pay") : hasGivenOthers && !at.isForward;
  if (account && (isTelling || at.announcesBankChange)) {
    yield { finding: { code: "unknown-bank-account", evidence: { ending: account.ending } }, weight: 2, tags: true };
  }
}
