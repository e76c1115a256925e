// What authentication and the site's protected names say of a sender. Public mail shows none of these
// fairly, so their weights are reasoned, not fitted. All are in log-odds.

import { brandOwning } from "../brands/ownership.js";
import { failsAuthentication, isForged } from "../context.js";
import { siteOf } from "../links/site.js";
import type { Reason } from "../reason.js";
import { showsName } from "../targeted/person-names.js";
import { type Case, isOwnSite, isRelayed, ramp, strangersLure, suspicion } from "./signal.js";

/** Forwarding and lists break DMARC too, so a failure alone must not flag ordinary mail: it weighs in a lure. */
const FORGED = { always: 1.5, inLure: 3 };
const UNVERIFIED_IN_LURE = 1;
const VERIFIED_BRAND = -5;
/** Enough to flag "Are you at your desk?" from a stranger's mailbox, and to hold a request for money. */
const PROTECTED_NAME = 7;

export function* standingReasons(of: Case): Generator<Reason> {
  const { message, wording, sender, context } = of;
  const { authentication } = context;
  const { address } = message.from;
  const { domain } = sender.site;
  const isOwn = isOwnSite(sender.site, context);
  const aligned = authentication?.alignedDomain !== undefined && siteOf(authentication.alignedDomain).domain === domain;
  const forged = isForged(context);

  if (forged) {
    const weight =
      (authentication?.dmarcPolicy === "none" && !isOwn ? 0.5 : 1) *
      (FORGED.always + FORGED.inLure * suspicion(wording));
    yield { code: "forged-sender", evidence: { domain }, weight };
  } else if (
    authentication &&
    [authentication.spf, authentication.dkim, authentication.arc].every(
      (result) => result === "fail" || result === "none",
    )
  ) {
    yield { code: "unverified-sender", evidence: { domain }, weight: UNVERIFIED_IN_LURE * suspicion(wording) };
  }

  const brand = aligned ? brandOwning(sender.site.host) : undefined;
  if (brand)
    yield { code: "verified-brand", evidence: { brand: brand.name }, weight: VERIFIED_BRAND * brandsOwnShare(of) };

  const posedAs = context.protectedNames?.find(({ name }) => showsName(message.from.name, name));
  const genuine = (isOwn || posedAs?.addresses.includes(address)) && !failsAuthentication(context, address);
  // Sharing and signing services put the name of the person who acted in front of their own address.
  if (posedAs && !genuine && !brand && !(isRelayed(of) && suspicion(wording) === 0)) {
    yield { code: "protected-name", evidence: { name: posedAs.name, address }, weight: PROTECTED_NAME };
  }
}

/** A brand vouches for its own notices, not for what strangers write into its invoices and shared documents. */
function brandsOwnShare(of: Case): number {
  const worstLink = of.links.reduce((worst, { logOdds }) => Math.max(worst, logOdds), Number.NEGATIVE_INFINITY);
  return Math.max(0.1, (1 - strangersLure(of)) * ramp(worstLink, 1, -2));
}
