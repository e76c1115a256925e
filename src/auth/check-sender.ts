// Runs SPF, DKIM, DMARC and ARC for one message, all lookups at once. A check that DNS cut short, or that could
// not run, is neither a pass nor a fail.
import type { Envelope } from "../mail/envelope.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import type { Authenticated } from "./authenticator.js";
import { applyPolicy, lookUpPolicy } from "./dmarc.js";
import type { Lookup } from "./dns-cache.js";
import { fromDomainsOf } from "./from-domains.js";
import { formatResults, type MethodResult } from "./results-header.js";
import { checkSignatures } from "./signatures.js";
import { checkSpf, spfEntry } from "./spf.js";
import { isAligned, summarise, vouchedDomain } from "./summary.js";

const MAX_FROM_DOMAINS = 4;

interface Checks {
  readonly authservId: string;
  readonly trustedSealers: readonly string[];
  readonly lookup: Lookup;
}

export async function checkSender(raw: Buffer, envelope: Envelope, checks: Checks): Promise<Authenticated> {
  const { authservId, trustedSealers, lookup } = checks;
  const fromDomains = fromDomainsOf(splitHeaderBlock(raw).fields);
  const [spfResult, { dkim: dkimResults, arc }, policies] = await Promise.all([
    checkSpf(envelope, authservId, lookup),
    checkSignatures(raw, trustedSealers, lookup),
    Promise.all(
      fromDomains
        .filter(Boolean)
        .slice(0, MAX_FROM_DOMAINS)
        .map((domain) => lookUpPolicy(domain, lookup)),
    ),
  ]);

  // Had SPF run, it might have vouched for the envelope's domain, which for a bounce is the client's name.
  const skippedSpf = spfEntry("temperror", envelope.sender || envelope.client?.helo || (fromDomains[0] ?? ""));
  const verdicts = policies.map((policy) => applyPolicy(policy, [spfResult ?? skippedSpf, ...dkimResults]));
  const dmarc = oneDmarcResult(verdicts, fromDomains.length);
  const isExcused =
    dmarc.result === "fail" &&
    fromDomains.length === 1 &&
    arc.witnessed.some((seen) => isAligned(seen, vouchedDomain(dmarc)));

  const results = [...(spfResult ? [spfResult] : []), ...dkimResults, dmarc];
  // RFC 8617 has no word for a chain that could not be checked.
  if (arc.result !== "temperror") results.push({ method: "arc", result: arc.result, properties: {} });
  // The forwarder may have changed the message, so an excused failure is no pass either.
  const authentication = { ...summarise(results, fromDomains), ...(isExcused && { dmarc: "unknown" as const }) };
  return { authentication, results: formatResults({ authservId, results }), arc };
}

/** RFC 7489 6.6.1: with several authors any failure counts, and nothing passes. */
function oneDmarcResult(verdicts: readonly MethodResult[], fromDomainCount: number): MethodResult {
  const telling = fromDomainCount === 1 ? verdicts[0] : verdicts.find(({ result }) => result === "fail");
  return (
    telling ?? { method: "dmarc", result: fromDomainCount > MAX_FROM_DOMAINS ? "fail" : "permerror", properties: {} }
  );
}
