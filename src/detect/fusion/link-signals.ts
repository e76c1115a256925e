// Signals from a message's links. Each rests on one link, or asks something of them all, so that a crowd of good
// links cannot outvote a bad one.
import { brandsIn } from "../brands/brands-in.js";
import { lookalikeOf } from "../brands/lookalike.js";
import { brandOwning, isRunBy } from "../brands/ownership.js";
import { isForged } from "../context.js";
import { siteOf } from "../links/site.js";
import {
  type Case,
  doubt,
  type Host,
  isOwnSite,
  ramp,
  type ScoredLink,
  type Signal,
  strangersLure,
  WELL_KNOWN,
} from "./signal.js";

/** In characters. A longer link text is a headline about a brand, not a button that claims to be it. */
const BUTTON_LENGTH = 50;
const SHOWN_ADDRESS = /^(?:https?:\/\/|(?=www\.))([a-z\d.-]+\.[a-z]{2,})(?:[/?]\S*)?$/i;
/** RFC 1918 and loopback: a device on the reader's own network, which no outsider can put a page on. */
const PRIVATE_ADDRESS = /^(?:10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./;

function isSenders({ site, reputation }: Host, { sender, context }: Case): boolean {
  if (isOwnSite(site, context)) return true;
  if (sender.reputation.freeMail) return false;
  // A company writes from shop.com and links to shop.de. The name alone would let anyone pose as it.
  if (site.name === sender.site.name && reputation.linkPopularity > 0) return true;
  const owner = brandOwning(sender.site.host);
  return site.domain === sender.site.domain || (owner !== undefined && brandOwning(site.host) === owner);
}

function worstOf(links: readonly ScoredLink[]): ScoredLink | undefined {
  return links.reduce<ScoredLink | undefined>(
    (worst, link) => (worst && worst.logOdds >= link.logOdds ? worst : link),
    undefined,
  );
}

function riskOf(name: string, { link, site }: ScoredLink, value: number): Signal {
  return { name, value, finding: { code: "risky-link", evidence: { host: site.host } }, target: link.target };
}

export function* linkSignals(of: Case): Generator<Signal> {
  const { message, wording, sender } = of;
  const links = of.links.filter(({ link, site }) => !link.hidden && !(site.isIp && PRIVATE_ADDRESS.test(site.host)));
  const own = links.filter((link) => isSenders(link, of) && !link.link.carriedBy);
  const foreign = links.filter((link) => !isSenders(link, of));
  const strange = foreign.filter(({ reputation }) => !reputation.tracker && reputation.linkPopularity < WELL_KNOWN);
  // A newsletter among whose links stands a stranger's is ordinary. A message with none of its sender's own is less so.
  const apart = own.length > 0 ? "beside-own" : "alone";

  const worst = worstOf(foreign);
  if (worst) {
    yield riskOf(`foreign-link-${apart}`, worst, ramp(worst.logOdds, -4, 0));
    yield riskOf("bad-link", worst, ramp(worst.logOdds, 0, 4));
  }
  const worstOwn = worstOf(own);
  if (worstOwn) yield riskOf("own-link", worstOwn, ramp(worstOwn.logOdds, -3, 3));

  const stranger = worstOf(strange);
  if (stranger && message.from.address) {
    const finding = {
      code: "link-not-senders",
      evidence: { host: stranger.site.host, domain: sender.site.domain },
    } as const;
    const value = ramp(wording.logOdds, 0, 3) * ramp(stranger.logOdds, -6, -2);
    // The owner of a free mailbox has no site that a link could be foreign to.
    if (sender.reputation.freeMail) {
      yield riskOf("lure-leads-to-stranger", stranger, value);
    } else {
      yield { name: "lure-leads-to-stranger", value, finding };
      if (own.length === 0) yield { name: "link-not-senders", value: doubt(wording), finding };
    }
  }
  for (const [code, kind] of [
    ["link-shortener", "shortener"],
    ["link-shared-hosting", "sharedHosting"],
  ] as const) {
    const host = worstOf(strange.filter(({ reputation }) => reputation[kind]))?.site.host;
    if (host) yield { name: `${code}-${apart}`, value: 1, finding: { code, evidence: { host } } };
  }
  const numeric = strange.find(({ site }) => site.isIp)?.site.host;
  if (numeric)
    yield {
      name: "link-ip-address",
      value: doubt(wording),
      finding: { code: "link-ip-address", evidence: { host: numeric } },
    };

  const only = stranger ?? worst ?? worstOwn;
  if (only && message.imageCount > 0) {
    const finding = { code: "picture-only", evidence: { host: only.site.host } } as const;
    yield { name: `picture-only-${apart}`, value: ramp(message.text.length, 200, 40), finding };
  }

  if (!isForged(of.context))
    yield* inSendersFavour(of, worstOwn, strange.length > 0 ? 0 : ramp(worst?.logOdds ?? -3, 0, -3));
  yield* disguises(strange, of);
}

/** Anyone can write any address into From, so a good name counts only as far as the links are `harmless`, from 0 to 1. */
function* inSendersFavour(of: Case, worstOwn: ScoredLink | undefined, harmless: number): Generator<Signal> {
  const { site, reputation } = of.sender;
  const evidence = { domain: site.domain };
  const value = harmless * (1 - strangersLure(of));
  const standing = reputation.freeMail ? 0 : brandOwning(site.host) ? 1 : ramp(reputation.linkPopularity, 0, 1.5);
  yield { name: "established-sender", value: value * standing, finding: { code: "established-sender", evidence } };
  if (!worstOwn) return;
  const finding = { code: "links-to-sender", evidence } as const;
  const own = value * ramp(worstOwn.logOdds, 0, -3);
  yield { name: "links-to-sender", value: own, finding };
  yield { name: "links-to-established-sender", value: own * standing, finding };
}

/** Links that pose as something else. A mail provider's click counter does so in every newsletter, and is not among `strange`. */
function* disguises(strange: readonly ScoredLink[], { wording, context }: Case): Generator<Signal> {
  const value = doubt(wording);
  for (const { link, site, reputation, logOdds } of strange) {
    const { host } = site;
    const lookalike = lookalikeOf(host, context.ownDomains);
    if (lookalike?.deceptive && reputation.linkPopularity === 0) {
      yield {
        name: "lookalike-link",
        value: 1,
        finding: { code: "lookalike-domain", evidence: { host, brand: lookalike.name } },
      };
    }
    if (value === 0) continue;
    const shown = SHOWN_ADDRESS.exec(link.text)?.[1];
    if (shown && siteOf(shown).domain !== site.domain) {
      const finding = { code: "link-text-address", evidence: { shown, host } } as const;
      yield { name: "link-text-address", value: value * ramp(logOdds, -7, -2), finding };
    } else if (link.text.length <= BUTTON_LENGTH && !shown) {
      const brand = brandsIn(link.text).find(({ brand, ambiguous }) => !ambiguous && !isRunBy(host, brand))?.brand.name;
      if (brand)
        yield { name: "link-text-brand", value, finding: { code: "link-text-brand", evidence: { brand, host } } };
    }
  }
}
