// Signals from links whose text names another place than the one that they lead to.
import { brandsIn } from "../brands/brands-in.js";
import { brandOwning, isRunBy } from "../brands/ownership.js";
import { type Site, siteOf } from "../links/site.js";
import type { Reason } from "../reason.js";
import { type Case, isOwnSite, ramp, type ScoredLink, type Signal, standingOf, suspicion } from "./signal.js";

/** In characters. A longer link text is a headline about a brand, not a button that claims to be it. */
const BUTTON_LENGTH = 50;
const ADDRESS =
  /^[<([]?(https?:\/\/|(?=www\.))?((?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24})(?::\d+)?([/?#]\S*)?[>)\]]?\.?$/iu;
/** In log-odds. Below this, a link to the sender's own site that says "Pay with PayPal" is a shop's click counter. */
const DOUBTFUL_OWN_LINK = 0;
/** In log-odds, and set by reasoning: public mail does not say which site it was sent to. */
const SHOWS_OUR_ADDRESS = 6;

/** The address that a link shows, if it is not where the link leads. "Node.js" and "report.zip" are none. */
function falseAddress({ link, site }: ScoredLink, { context }: Case): Site | undefined {
  const [, scheme, host, path] = ADDRESS.exec(link.text) ?? [];
  if (!host) return undefined;
  const shown = siteOf(host);
  const isAddress =
    scheme !== undefined ||
    (path !== undefined && host === host.toLowerCase()) ||
    /\.(?:com|org|gov|edu)(?:\.[a-z]{2})?$/.test(shown.host) ||
    isOwnSite(shown, context) ||
    brandOwning(shown.host) !== undefined;
  return isAddress && shown.domain !== site.domain ? shown : undefined;
}

/** A mail provider's click counter stands behind such texts in every newsletter, and is not among the strange links. */
export function* linkTextSignals(of: Case): Generator<Signal> {
  const value = suspicion(of.wording);
  if (value === 0) return;
  for (const scored of [...of.strange, ...of.own.filter(({ logOdds }) => logOdds > DOUBTFUL_OWN_LINK)]) {
    const { link, site, logOdds } = scored;
    const { host } = site;
    const shown = falseAddress(scored, of);
    if (shown) {
      // A sender who shows its own address may count clicks on a second domain.
      const doubt = shown.domain === of.sender.site.domain ? ramp(logOdds, -7, -2) : 1;
      const finding = { code: "link-text-address", evidence: { shown: shown.host, host } } as const;
      yield { name: "link-text-address", value: value * doubt, finding };
    } else if (link.text.length <= BUTTON_LENGTH && !ADDRESS.test(link.text)) {
      const brand = brandsIn(link.text).find(({ brand, ambiguous }) => !ambiguous && !isRunBy(host, brand))?.brand.name;
      if (brand)
        yield { name: "link-text-brand", value, finding: { code: "link-text-brand", evidence: { brand, host } } };
    }
  }
}

/** Only a well-known sender, such as a registrar, may count the clicks on the recipient's own address. */
export function* ownAddressShown(of: Case): Generator<Reason> {
  const weight = SHOWS_OUR_ADDRESS * suspicion(of.wording);
  if (weight === 0 || !of.context.ownDomains) return;
  for (const scored of [...of.strange, ...(standingOf(of.sender) > 0 ? [] : of.own)]) {
    const shown = falseAddress(scored, of);
    if (!shown || !isOwnSite(shown, of.context) || isOwnSite(scored.site, of.context)) continue;
    yield { code: "link-text-address", evidence: { shown: shown.host, host: scored.site.host }, weight };
    return;
  }
}
