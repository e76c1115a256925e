// Boils the results of an Authentication-Results header down to what the detector and the policy use.
// Our own checks and a trusted author's header are read by the same rules.
import type { Authentication, CheckResult } from "../detect/context.js";
import { siteOf } from "../detect/links/site.js";
import type { MethodResult } from "./results-header.js";

/** The domain that an SPF, DKIM or DMARC result speaks for; "" if it names none. */
export function vouchedDomain({ method, properties }: MethodResult): string {
  const names = { spf: ["smtp.mailfrom", "smtp.helo"], dkim: ["header.d", "header.i"] }[method] ?? ["header.from"];
  const identity = names.map((name) => properties[name]).find(Boolean) ?? "";
  return identity.slice(identity.lastIndexOf("@") + 1);
}

/** RFC 7489 3.1 */
export function isAligned(domain: string, fromDomain: string, strict = false): boolean {
  if (!domain || !fromDomain) return false;
  return domain === fromDomain || (!strict && siteOf(domain).domain === siteOf(fromDomain).domain);
}

/** `fromDomains` are those of all From addresses. Unless there is just one, nobody can say which the reader sees. */
export function summarise(results: readonly MethodResult[], fromDomains: readonly string[]): Authentication {
  const fromDomain = fromDomains.length === 1 ? (fromDomains[0] ?? "") : "";
  const vouches = (entry: MethodResult): boolean =>
    entry.result === "pass" && isAligned(vouchedDomain(entry), fromDomain);
  const ofMethod = (name: string): MethodResult[] => results.filter(({ method }) => method === name);

  // A pass for another domain than the one that the reader sees is worth nothing.
  const dmarcResults = ofMethod("dmarc").map((entry) => {
    const isMisplaced = entry.result === "pass" && (!fromDomain || (vouchedDomain(entry) !== "" && !vouches(entry)));
    return isMisplaced ? { ...entry, result: "none" } : entry;
  });
  const dmarc = bestOf(dmarcResults, ["fail"]);
  const proofs = [...ofMethod("spf"), ...ofMethod("dkim")];
  const isVouchedFor = dmarc === "pass" || (dmarc !== "fail" && proofs.some(vouches));
  const policy = dmarcResults[0]?.properties["policy.dmarc"];
  return {
    spf: bestOf(ofMethod("spf"), ["fail", "softfail"]),
    dkim: bestOf(ofMethod("dkim"), ["fail", "neutral", "policy", "permerror"]),
    dmarc,
    arc: bestOf(ofMethod("arc"), ["fail"]),
    ...(isVouchedFor && { alignedDomain: fromDomain }),
    ...((policy === "none" || policy === "quarantine" || policy === "reject") && { dmarcPolicy: policy }),
  };
}

function bestOf(results: readonly MethodResult[], failures: readonly string[]): CheckResult {
  const words = results.map(({ result }) => result);
  if (words.includes("pass")) return "pass";
  if (words.length === 0 || words.includes("temperror")) return "unknown";
  return words.some((word) => failures.includes(word)) ? "fail" : "none";
}
