// Objections to what a message asks, in the light of who is asking. Honest mail asks the same things.

import type { Finding } from "../reason.js";
import { type DangerousStep, RUN_BOX } from "./dangerous-steps.js";
import { demandedSecret } from "./demanded-secret.js";
import { isFreeMailbox, type Person } from "./facts.js";
import { inventedQuotation } from "./invented-quotation.js";
import { plainLetters } from "./letter-shapes.js";
import { fitsAddress } from "./person-names.js";
import { nameOfDomain } from "./similar-domains.js";
import { type Objection, type Situation, UNQUOTED } from "./situation.js";

const STEP_CODES = {
  command: "asks-to-run-command",
  "device-code": "asks-for-device-code",
  "app-consent": "asks-for-app-consent",
  "remote-control": "asks-for-remote-control",
} as const satisfies Record<DangerousStep["kind"], Finding["code"]>;

/** Below this the wording is that of any note. Most shared files need a sign-in, and most invitations give a number. */
const ORDINARY = 0.3;

export function* requestObjections(at: Situation): Generator<Objection> {
  const { facts, author } = at;
  const isUnknown = !at.isAcquaintance(author) || at.failsAuthentication;
  const isWellKnown = facts.standing > 0 && facts.kind !== "for-customer" && !at.failsAuthentication;
  const isUnsolicited = isUnknown && !isWellKnown && facts.kind !== "list" && !at.known.answersOurMail;

  yield* stepObjections(at, isWellKnown, isUnsolicited);
  if (isUnsolicited) yield* strangersRequest(at);
  yield* inventedQuotation(at, isUnknown);
}

export function* stepObjections(at: Situation, isWellKnown: boolean, isUnsolicited: boolean): Generator<Objection> {
  for (const { kind, what, blatant } of at.facts.steps) {
    // A stranger who has the reader start remote control needs nothing more; the site's own IT firm does it daily.
    const isAsked =
      kind === "command"
        ? at.asks("run-command")
        : at.facts.kind === "letter" && at.mayAsk("install", "call", "run-command", "disclose");
    if ((blatant && !isWellKnown) || (isUnsolicited && isAsked)) {
      yield { finding: { code: STEP_CODES[kind], evidence: { what } }, weight: 3, tags: true };
    }
  }
}

/** "Dropbox", "Google Calendar" or "service@paypal.com". */
const isServicesOwnName = ({ name, address, party }: Person): boolean =>
  name === address ||
  [name, name.replace(/ \S+$/, "")].some((each) => plainLetters(each) === plainLetters(nameOfDomain(party)));

function* strangersRequest(at: Situation): Generator<Objection> {
  const { facts, author } = at;
  if (facts.kind === "for-customer") {
    const isNameless =
      facts.isCustomersDocument &&
      facts.replyTo !== undefined &&
      !fitsAddress(facts.sender.name, author.address) &&
      (isFreeMailbox(author) || !isServicesOwnName(facts.sender));
    const tags =
      at.clearlyAsks("disclose", "change-bank", "install", "switch-channel") ||
      (facts.isCustomersDocument && facts.wording > ORDINARY && at.clearlyAsks("sign-in", "call")) ||
      (facts.isCustomersDocument && at.readsAsLure && at.clearlyAsks("pay")) ||
      (isNameless && at.hasStakes) ||
      (facts.isCustomersDocument && isFreeMailbox(author) && facts.wording > 0.5) ||
      (isNameless && isFreeMailbox(author) && !isServicesOwnName(facts.sender));
    const evidence = {
      service: facts.sender.party,
      name: facts.replyTo?.address ?? (facts.sender.name || author.address),
    };
    if (tags || at.hasStakes)
      yield { finding: { code: "stranger-through-service", evidence }, weight: tags ? 2 : 0.5, tags };
    return;
  }
  const ask = requestToRunCode(at);
  if (!ask) return yield* requestForSecrets(at);
  const evidence = { ask, quote: facts.asks[ask]?.quote ?? "" };
  yield { finding: { code: "wording-request", evidence }, weight: 2, tags: true };
}

/** Where the text has no command to show: a linked page puts it into the clipboard, or it is in a file's macros. */
function requestToRunCode(at: Situation): "run-command" | "install" | undefined {
  const { steps, asks, hasRiskyFile } = at.facts;
  if (steps.length > 0) return undefined;
  if (at.clearlyAsks("run-command") && RUN_BOX.test(asks["run-command"]?.quote ?? "")) return "run-command";
  return hasRiskyFile && at.clearlyAsks("install") ? "install" : undefined;
}

function* requestForSecrets(at: Situation): Generator<Objection> {
  const { asks, kind, letterhead, wording } = at.facts;
  const likeliest = asks.disclose?.quote ?? "";
  const demand = kind === "letter" ? demandedSecret(`${likeliest}\n${letterhead}`) : undefined;
  if (!demand && !at.clearlyAsks("disclose")) return;
  const finding: Finding =
    demand || at.isQuotable("disclose")
      ? { code: "stranger-asks-for-secrets", evidence: { quote: demand ?? likeliest } }
      : UNQUOTED;
  yield { finding, weight: 2, tags: Boolean(demand) || wording > 0.5 };
}
