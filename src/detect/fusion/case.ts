// Has the three judges look at a message, and gathers the signals that they give. Training exports exactly these.
import { domainOf } from "../../mail/address.js";
import type { Message } from "../../mail/message.js";
import type { ScanContext } from "../context.js";
import type { LinkModel } from "../links/link-model.js";
import { siteOf } from "../links/site.js";
import { splitUrl } from "../links/url-parts.js";
import { addressSignals } from "../sender/address.js";
import { claimSignals } from "../sender/claims.js";
import type { WordingModel } from "../wording/wording-model.js";
import { baitSignals } from "./bait-signals.js";
import { contactSignals } from "./contact-signals.js";
import { linkSignals } from "./link-signals.js";
import type { Case, Host, Signal } from "./signal.js";
import { subjectSignals } from "./subject-signals.js";
import { sortLinks } from "./whose-links.js";
import { wordingSignals } from "./wording-signals.js";

/** In log-odds. Beside such a link, the wording model looks harder for a lure in a harmless text. */
const RISKY_LINK = 1.5;

export interface Judges {
  readonly links: LinkModel;
  readonly wording: WordingModel;
}

export async function buildCase(message: Message, context: ScanContext, judges: Judges): Promise<Case> {
  const hostOf = (name: string): Host => ({ site: siteOf(name), reputation: judges.links.reputation(name) });
  const links = message.links.map((link) => {
    const { site, reputation } = hostOf(splitUrl(link.target).host);
    return { link, site, reputation, logOdds: judges.links.score(link.target, context.ownDomains) };
  });
  const wording = await judges.wording.judge(
    message,
    links.some(({ logOdds }) => logOdds > RISKY_LINK),
  );
  const sender = hostOf(domainOf(message.from.address));
  return { message, context, wording, sender, links, ...sortLinks(links, sender, context) };
}

/** A sender who poses as someone else, or wants the answer in a private mailbox, has borrowed the domain's good name. */
const POSING = ["sender-claims-brand-in-lure", "role-mismatch", "reply-to-free-mail"];
const GOOD_NAME = ["established-sender", "links-to-sender", "links-to-established-sender"];

/** The strongest signal of each name. */
export function signalsOf(of: Case, links: LinkModel): Signal[] {
  const strongest = new Map<string, Signal>();
  for (const signals of [
    wordingSignals(of),
    linkSignals(of),
    baitSignals(of),
    subjectSignals(of),
    addressSignals(of),
    claimSignals(of),
    contactSignals(of, links),
  ]) {
    for (const signal of signals) {
      if (signal.value > (strongest.get(signal.name)?.value ?? 0)) strongest.set(signal.name, signal);
    }
  }
  const posing = Math.max(...POSING.map((name) => strongest.get(name)?.value ?? 0));
  return Array.from(strongest.values(), (signal) =>
    GOOD_NAME.includes(signal.name) ? { ...signal, value: signal.value * (1 - posing) } : signal,
  );
}
