// Signals from who a message claims to be from, when its address and links do not bear that out.
import type { Brand } from "../brands/brand-table.js";
import { brandsIn } from "../brands/brands-in.js";
import { lookalikeOf } from "../brands/lookalike.js";
import { bareLetters } from "../brands/name-tree.js";
import { brandOwning, isRunBy, speaksFor } from "../brands/ownership.js";
import type { LinkModel } from "../links/link-model.js";
import { siteOf } from "../links/site.js";
import { type Case, type Host, isBounce, isRelayed, type Signal, standingOf, suspicion } from "./signal.js";

/** In characters: where a letterhead stands. */
const HEAD_LENGTH = 300;

function leadsOnlyTo(brand: Brand, { own, foreign, strange }: Case): boolean {
  const isBrands = ({ site }: Host): boolean => isRunBy(site.host, brand);
  return foreign.some(isBrands) && [...own, ...strange].every(isBrands);
}

/** A free provider's domain may well be the brand's, as outlook.com is Microsoft's. The mailbox is not. */
const originOf = ({ message, sender }: Case): string =>
  sender.reputation.freeMail ? message.from.address : sender.site.domain;

/** The list of firms knows one or two sites of each, so a popular one, or one that bears the name, may be another. */
function* firmClaimed(of: Case, model: LinkModel): Generator<Signal> {
  const { message, wording, sender, links } = of;
  const firm = standingOf(sender) === 0 ? model.firmIn(message.from.name) : undefined;
  if (!firm) return;
  const { domain, name } = sender.site;
  const names = [bareLetters(firm.written), ...firm.domains.map((each) => bareLetters(siteOf(each).name))];
  const bearsName = names.some((each) => each.length > 2 && bareLetters(name).includes(each));
  if (firm.domains.includes(domain) || (bearsName && !sender.reputation.freeMail)) return;
  const finding = { code: "sender-claims-brand", evidence: { brand: firm.written, domain: originOf(of) } } as const;
  yield { name: "sender-claims-brand-in-lure", value: suspicion(wording), finding };
  if (!links.some(({ site }) => firm.domains.includes(site.domain)))
    yield { name: "sender-claims-brand", value: suspicion(wording), finding };
}

export function* claimSignals(of: Case, model: LinkModel): Generator<Signal> {
  const { message, wording, sender, links, context } = of;
  const { site, reputation } = sender;
  const domain = originOf(of);
  const lookalike = site.host ? lookalikeOf(site.host, context.ownDomains) : undefined;
  if (lookalike && reputation.linkPopularity === 0 && !reputation.freeMail) {
    const finding = { code: "lookalike-sender", evidence: { domain: site.host, brand: lookalike.name } } as const;
    if (lookalike.deceptive) yield { name: "lookalike-sender", value: 1, finding };
    else yield { name: "sender-bears-brand", value: suspicion(wording), finding };
  }

  const isBrandsHost = isBounce(of) ? isRunBy : speaksFor;
  /** Brands have more domains than any table knows: a popular one that bears the name is taken for theirs. */
  const isSender = (brand: Brand): boolean =>
    isBrandsHost(site.host, brand) ||
    ((reputation.linkPopularity > 0 || brand.federation) &&
      !reputation.freeMail &&
      brand.names.some(({ text }) => bareLetters(site.name).includes(bareLetters(text))));

  // A known service names the customer for whom it sends. A small list has no brand among its authors.
  const named = standingOf(sender) > 0 && isRelayed(of) ? [] : brandsIn(message.from.name);
  if (named.some(({ brand }) => isSender(brand))) return;
  // A domain that merely bears the name may be one of the brand's many, and has been weighed above.
  if (
    !lookalike?.deceptive &&
    !reputation.freeMail &&
    !reputation.sharedHosting &&
    named.some(({ brand }) => brand === lookalike?.brand)
  )
    return;
  const claim = named.find(({ ambiguous }) => !ambiguous) ?? named[0];
  if (claim) {
    const finding = { code: "sender-claims-brand", evidence: { brand: claim.brand.name, domain } } as const;
    // A brand's mail provider or survey firm writes in its name, but then all links lead to the brand or to them.
    const linksToBrand = links.some((link) => speaksFor(link.site.host, claim.brand));
    const leadsHome =
      linksToBrand && links.every(({ reputation }) => reputation.tracker || reputation.linkPopularity > 0);
    if (!claim.ambiguous && !leadsHome) yield { name: "sender-claims-brand", value: 1, finding };
    yield { name: "sender-claims-brand-in-lure", value: suspicion(wording), finding };
    return;
  }

  // Real mail names other brands all the time, so this counts only in a lure, and not from another brand.
  if (suspicion(wording) === 0 || brandOwning(site.host)) return;
  yield* firmClaimed(of, model);
  for (const text of [message.subject, of.text.slice(0, HEAD_LENGTH)]) {
    const brand = brandsIn(text).find(({ brand, ambiguous }) => !ambiguous && !isSender(brand))?.brand;
    if (brand && !leadsOnlyTo(brand, of)) {
      const finding = { code: "text-claims-brand", evidence: { brand: brand.name, domain } } as const;
      yield { name: "text-claims-brand", value: suspicion(wording), finding };
      return;
    }
  }
}
