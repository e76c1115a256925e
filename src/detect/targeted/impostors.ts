// Objections to who a message seems to be from: a domain or a name that the site knows as someone else's, or the
// site's own domain without its authentication.

import { newAccounts } from "./changes.js";
import { isFreeMailbox, isSystemMailbox, type Person } from "./facts.js";
import { letterShapes, plainLetters } from "./letter-shapes.js";
import { shownNameKeys, subjectNameKeys } from "./person-names.js";
import { nameOfDomain, type Resemblance, resemblance } from "./similar-domains.js";
import { isFamiliar, isLong, type Objection, type Situation } from "./situation.js";

/** A name that more firms than this use is a job's or a common one, and points to nobody. */
const MAX_BEARERS = 3;
const FROM_THE_CLOSEST: readonly (Resemblance | undefined)[] = ["homoglyph", "respelt", "typo", "added-word"];

export function* impostorObjections(at: Situation): Generator<Objection> {
  const { sender, replyTo } = at.facts;
  if (at.isOwn(sender.party)) yield* ownDomainUnproven(at);
  const imitation = [at.author, ...(replyTo && replyTo !== at.author ? [replyTo] : [])]
    .map((person) => imitatedDomain(at, person))
    .find(Boolean);
  if (imitation) yield imitation;
  const borrowed = imitation?.tags ? undefined : borrowedName(at);
  if (borrowed) yield borrowed;
}

/** Many sites publish no DMARC record, so SPF and DKIM alone must do. A list sends a colleague's own post back broken. */
function* ownDomainUnproven(at: Situation): Generator<Objection> {
  if (!at.failsAuthentication || (at.known.isOurs && !at.hasStakes)) return;
  const { spf, dmarc } = at.context.authentication ?? {};
  const { sender, kind } = at.facts;
  const isDisowned = (spf === "fail" || dmarc === "fail") && kind !== "list";
  const isPerson = shownNameKeys(sender.name).length > 0;
  const isColleague = at.isColleaguesName(sender.name);
  const tags = isDisowned ? isPerson || at.hasStakes : isColleague && at.hasStakes;
  yield { finding: { code: "own-domain-unproven", evidence: { address: sender.address } }, weight: 1, tags };
}

function imitatedDomain(at: Situation, person: Person): Objection | undefined {
  const { facts, known } = at;
  const isWellKnown = person === facts.sender && facts.standing > 0;
  if (isFreeMailbox(person) || isWellKnown || !at.isStranger(person)) return undefined;
  const namesakes = bearersAmong(at, shownNameKeys(facts.sender.name)).map(({ party }) => party);
  const [found] = [...new Set([...namesakes, ...known.domainsNear(person.party), ...at.ownParties])]
    .filter((original) => !original.includes("@"))
    .map((original) => ({ original, how: resemblance(person.party, original), inThread: known.tookPart(original) }))
    .filter(
      ({ how, original }) =>
        how === "homoglyph" ||
        (how !== undefined &&
          (at.isPartner(original) || at.hasHighStakes || (how !== "respelt" && namesakes.includes(original)))),
    )
    .sort(
      (a, b) =>
        Number(b.inThread) - Number(a.inThread) || FROM_THE_CLOSEST.indexOf(a.how) - FROM_THE_CLOSEST.indexOf(b.how),
    );
  // Someone who was in the thread has brought them in.
  if (!found || known.tookPart(person.party)) return undefined;

  const { original, how, inThread } = found;
  const bears = (domain: string): boolean => signsAs(at, domain);
  // Ross Homes is one letter from Voss Homes, and signs as Ross. An impostor signs as the firm that it poses as.
  const isItself =
    how !== "respelt" &&
    bears(person.party) &&
    !letterShapes(original).includes(letterShapes(nameOfDomain(person.party)));
  const poses = (inThread && !at.isOwn(original)) || namesakes.includes(original);
  const tags =
    how === "homoglyph" ||
    poses ||
    at.asks("change-bank") ||
    (!isItself && (how === "added-word" ? bears(original) && at.hasStakes : bears(original) || at.hasStakes));
  const domain = person.party;
  const finding: Objection["finding"] = at.isOwn(original)
    ? { code: "imitates-own-domain", evidence: { domain, original } }
    : { code: inThread ? "imitates-in-thread" : "imitates-correspondent", evidence: { domain, original } };
  return { finding, weight: tags ? 3 : 0.5, tags };
}

/** Whether the message gives the name of this domain as its firm's, apart from addresses. */
function signsAs({ facts, subject }: Situation, domain: string, text: string = facts.letterhead): boolean {
  const name = domain.includes("@") ? "" : plainLetters(nameOfDomain(domain));
  const shown = `${facts.sender.name}\n${subject}\n${text}`.replace(/\S*(?:@|:\/\/|www\.)\S*/g, "");
  return name.length > 3 && plainLetters(shown).includes(name);
}

const signatureIn = (text: string): string => text.replace(/^.{60,}$/gm, "");

function bearersAmong(at: Situation, keys: readonly string[]): { address: string; party: string }[] {
  return keys.flatMap((key) => {
    const bearers = at.known.bearersOf(key);
    return new Set(bearers.map(({ party }) => party)).size > MAX_BEARERS
      ? bearers.filter(({ party }) => at.isOwn(party))
      : bearers;
  });
}

function borrowedName(at: Situation): Objection | undefined {
  const { facts, known, author } = at;
  const { sender, replyTo, kind } = facts;
  // A service without a Reply-To takes the answers itself, and a list writes for its members.
  if (kind === "list" || (author === sender && facts.standing > 0) || at.isOwn(author.party)) return undefined;
  if (author.party === sender.party && kind === "for-customer") return undefined;
  if (known.isVouchedFor(author)) return undefined;

  const inName = bearersAmong(at, [sender.name, author.name].flatMap(shownNameKeys));
  const inSubject = inName.length > 0 || !at.isStranger(author) ? [] : bearersAmong(at, subjectNameKeys(at.subject));
  // A subject that names its recipient is a greeting.
  const bearers = [
    ...inName,
    ...inSubject.filter(({ address }) => !facts.recipients.some((to) => to.address === address)),
  ];
  const bearer =
    bearers.find(({ party }) => at.isOwn(party)) ??
    // Whoever took the name only today must not make its real bearer look like the impostor.
    bearers.find(
      ({ party }) => isFamiliar(known.ofParty(party), known.today) && (at.isPartner(party) || at.hasHighStakes),
    );
  if (!bearer || bearers.some(({ party }) => party === author.party)) return undefined;

  // A portal or a ticket system that writes in someone's name sends the answers to that person, or takes them itself.
  const isAnsweredThere = bearers.some(({ party }) => party === replyTo?.party);
  const isSystem = isSystemMailbox(sender) && (replyTo?.party ?? sender.party) === sender.party;
  const leadsAway = at.newLink !== undefined && at.asks("sign-in");
  const isRisky =
    isAnsweredThere || isSystem
      ? facts.accounts.length > 0 ||
        leadsAway ||
        at.asks("change-bank") ||
        (isSystem && at.clearlyAsks("disclose", "favour", "switch-channel"))
      : at.hasStakes ||
        newAccounts(at).length > 0 ||
        (facts.isCustomersDocument && isFreeMailbox(author)) ||
        signsAs(at, bearer.party, signatureIn(facts.letterhead)) ||
        (known.tookPart(bearer.party) && !at.isOwn(bearer.party));
  if ((isAnsweredThere || isSystem) && !isRisky) return undefined;
  const name = inName.length > 0 ? sender.name : at.subject;
  const finding: Objection["finding"] = at.isOwn(bearer.party)
    ? { code: "colleague-name", evidence: { name, address: author.address } }
    : { code: "borrowed-name", evidence: { name, address: author.address, usual: bearer.address } };
  // A namesake is believed once the site has dealt with them for long, or has written to them.
  const dealings = known.ofParty(author.party);
  const isEstablished = dealings.to.length > 0 || isLong(dealings, known.today);
  const tags = isRisky && (!isEstablished || at.asks("change-bank", "favour"));
  return { finding, weight: tags ? 3 : 1, tags };
}
