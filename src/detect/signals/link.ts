// Signals from a message's links. Each rests on one link, or asks something of them all, so that a crowd of good
// links cannot outvote a bad one.

import { lookalikeOf } from "../brands/lookalike.js";
import { isForged } from "../context.js";
import { lengthOf } from "../text-length.js";
import type { SignalName } from "./names.js";
import { type Case, ramp, type ScoredLink, type Signal, standingOf, strangersLure, suspicion } from "./signal.js";

function worstOf(links: readonly ScoredLink[]): ScoredLink | undefined {
  return links.reduce<ScoredLink | undefined>(
    (worst, link) => (worst && worst.logOdds >= link.logOdds ? worst : link),
    undefined,
  );
}

function riskOf(name: SignalName, { link, site }: ScoredLink, value: number): Signal {
  return { name, value, finding: { code: "risky-link", evidence: { host: site.host } }, target: link.target };
}

export function* linkSignals(of: Case): Generator<Signal> {
  const { message, wording, sender, own, foreign, strange } = of;
  // A newsletter among whose links stands a stranger's is ordinary. A message with none of its sender's own is less so.
  const noneOwn = own.length === 0;

  const worst = worstOf(foreign);
  if (worst) {
    if (noneOwn) yield riskOf("foreign-link", worst, ramp(worst.logOdds, -4, 0));
    yield riskOf("bad-link", worst, ramp(worst.logOdds, 0, 4));
  }
  const worstOwn = worstOf(own);
  if (worstOwn) yield riskOf("own-link", worstOwn, ramp(worstOwn.logOdds, -3, 3));

  const stranger = worstOf(strange);
  // The owner of a free mailbox has no site that a link could be foreign to.
  if (stranger && noneOwn && message.from.address && !sender.reputation.freeMail) {
    const evidence = { host: stranger.site.host, domain: sender.site.domain };
    yield { name: "link-not-senders", value: suspicion(wording), finding: { code: "link-not-senders", evidence } };
  }
  for (const [code, kind] of [
    ["link-shortener", "shortener"],
    ["link-shared-hosting", "sharedHosting"],
  ] as const) {
    const host = worstOf(strange.filter(({ reputation }) => reputation[kind]))?.site.host;
    if (host && noneOwn) yield { name: code, value: suspicion(wording), finding: { code, evidence: { host } } };
  }
  const numeric = strange.find(({ site }) => site.isIp)?.site.host;
  if (numeric)
    yield {
      name: "link-ip-address",
      value: suspicion(wording),
      finding: { code: "link-ip-address", evidence: { host: numeric } },
    };

  const only = stranger ?? (noneOwn ? worst : undefined);
  if (only && message.imageCount > 0) {
    const finding = { code: "picture-only", evidence: { host: only.site.host } } as const;
    yield { name: "picture-only", value: ramp(lengthOf(of.text), 200, 40), finding };
  }

  if (!isForged(of.context))
    yield* inSendersFavour(of, worstOwn, strange.length > 0 ? 0 : ramp(worst?.logOdds ?? -3, 0, -3));
  yield* lookalikes(of);
}

/** Anyone can write any address into From, so a good name counts only as far as the links are `harmless`, from 0 to 1. */
function* inSendersFavour(of: Case, worstOwn: ScoredLink | undefined, harmless: number): Generator<Signal> {
  const evidence = { domain: of.sender.site.domain };
  const value = harmless * (1 - strangersLure(of));
  const standing = standingOf(of.sender);
  yield { name: "established-sender", value: value * standing, finding: { code: "established-sender", evidence } };
  if (!worstOwn) return;
  const finding = { code: "links-to-sender", evidence } as const;
  const own = value * ramp(worstOwn.logOdds, 0, -3);
  yield { name: "links-to-sender", value: own, finding };
  yield { name: "links-to-established-sender", value: own * standing, finding };
}

function* lookalikes({ strange, context }: Case): Generator<Signal> {
  for (const {
    site: { host },
    reputation,
  } of strange) {
    const lookalike = reputation.linkPopularity === 0 ? lookalikeOf(host, context.ownDomains) : undefined;
    if (!lookalike?.deceptive) continue;
    const finding = { code: "lookalike-domain", evidence: { host, brand: lookalike.name } } as const;
    yield { name: "lookalike-link", value: 1, finding };
  }
}
