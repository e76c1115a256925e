// Objections to what has changed about a known sender: bank details, Reply-To, authentication or links.
// They hold for the real, authenticated address too, as that is where mail from a stolen account comes from.
import { isFreeMailbox, type NamedAccount } from "./facts.js";
import { resemblance } from "./similar-domains.js";
import { type Objection, type Situation, UNQUOTED } from "./situation.js";

/** A firm that has given more accounts than this passes on other people's, as a bank or a notary does. */
const MAX_OWN_ACCOUNTS = 8;
/** An account that another party gave this long ago was not planted for the occasion. */
const SETTLED_DAYS = 30;
/** The link's risk and the wording's, added. */
const RISKY_LINK_IN_LURE = 1.5;

/** A sender with this many places for its answers relays other people's mail. */
const MANY_REPLY_PLACES = 5;

export function* changeObjections(at: Situation): Generator<Objection> {
  const { sender, kind } = at.facts;
  if (kind === "list") return;
  yield* bankChange(at);
  if (kind === "for-customer" || at.isStranger(sender) || at.isOwn(sender.party)) return;
  const { address } = sender;
  const replyTo = newReplyTo(at);
  if (replyTo) yield replyTo;

  if (at.failsAuthentication && at.known.ofParty(sender.party).authenticates) {
    // Forwarding breaks authentication too, but changes nothing else.
    const isRoutine = !at.newLink && !replyTo && newAccounts(at).length === 0;
    const isDisowned = at.newLink !== undefined && at.context.authentication?.dmarc === "fail";
    const tags = isRoutine
      ? at.asks("change-bank", "disclose", "switch-channel", "favour")
      : at.hasStakes || isDisowned;
    yield { finding: { code: "lost-authentication", evidence: { address } }, weight: 1, tags };
  }
  const link = at.newLink;
  if (
    link &&
    at.facts.standing === 0 &&
    (at.isPartner(sender.party) || at.known.habitCountOf(sender.party, "links") === 0) &&
    (at.clearlyAsks("sign-in", "disclose") || link.risk + at.facts.wording > RISKY_LINK_IN_LURE)
  ) {
    yield { finding: { code: "new-kind-of-link", evidence: { address, host: link.place } }, weight: 2, tags: true };
  }
}

/** The accounts that the author has not given before, and that are not the site's own or long known as another's. */
export function newAccounts(at: Situation): NamedAccount[] {
  const { known, author } = at;
  return at.facts.accounts.filter(({ id }) => {
    if (known.isAccountOf(author.party, id)) return false;
    const givers = [...known.giversOf(id)];
    return !givers.some(
      ([party, day]) => at.isOwn(party) || (known.today - day >= SETTLED_DAYS && !at.asks("change-bank")),
    );
  });
}

/** "We now collect for your supplier, who confirms it below", outside any thread that the site knows. */
function invokedPartner(at: Situation): string | undefined {
  const { facts, known, author } = at;
  if (facts.kind !== "letter" || at.isAcquaintance(author) || known.answersOurMail) return undefined;
  return facts.quotations
    .map(({ author }) => author.party)
    .find((party) => party !== author.party && !at.isOwn(party) && at.isPartner(party) && !known.tookPart(party));
}

function* bankChange(at: Situation): Generator<Objection> {
  if (at.isOwn(at.author.party)) return;
  const [account] = newAccounts(at);
  const invoked = account && invokedPartner(at);
  const firm = invoked ?? at.author.party;
  const given = at.known.accountCountOf(firm);
  const announces = at.asks("change-bank");
  const isOther = invoked ? !at.known.isAccountOf(firm, account.id) : given > 0;
  if (account && isOther && (given <= MAX_OWN_ACCOUNTS || announces)) {
    yield {
      finding: { code: "changed-bank-details", evidence: { firm, ending: account.ending } },
      weight: 3,
      tags: true,
    };
  } else if (announces && (account || at.facts.accounts.length === 0)) {
    const evidence = { quote: at.facts.asks["change-bank"]?.quote ?? "" };
    const tags = account !== undefined && at.announcesBankChange;
    const isShown = account !== undefined || at.isQuotable("change-bank");
    yield { finding: isShown ? { code: "announces-bank-change", evidence } : UNQUOTED, weight: 1.5, tags };
  }
}

function newReplyTo(at: Situation): Objection | undefined {
  const { sender, replyTo, kind } = at.facts;
  if (!replyTo || replyTo.party === sender.party || !at.isStranger(replyTo)) return undefined;
  const places = at.known.habitCountOf(sender.party, "replyTo");
  const isRelay = places >= MANY_REPLY_PLACES || (places > 0 && /\bvia\b/i.test(sender.name));
  if (isRelay || at.known.isUsual(sender.party, "replyTo", replyTo.party)) return undefined;
  const isDisguised =
    isFreeMailbox(replyTo) ||
    replyTo.address.split("@")[0] === sender.address.split("@")[0] ||
    resemblance(replyTo.party, sender.party) !== undefined;
  const tags = at.isPartner(sender.party)
    ? (isDisguised && kind === "letter") || at.hasStakes
    : at.hasHighStakes || (isDisguised && at.hasStakes);
  return {
    finding: { code: "new-reply-address", evidence: { address: replyTo.address } },
    weight: tags ? 2 : 0.5,
    tags,
  };
}
