// DMARC (RFC 7489) from the results of SPF and DKIM. It fails only if the From domain has a policy and no check
// that could have vouched for that domain was cut short.
import { dmarc } from "mailauth/lib/dmarc/index.js";
import type { Lookup } from "./dns-cache.js";
import type { MethodResult } from "./results-header.js";
import { isAligned, vouchedDomain } from "./summary.js";

export type DmarcPolicy = { readonly domain: string } & (
  | { readonly state: "none" | "temperror" }
  | { readonly state: "published"; readonly request: string; readonly strict: Readonly<Record<string, boolean>> }
);

/** mailauth only finds the record here: its own comparison of domains treats strict alignment as relaxed. */
export async function lookUpPolicy(domain: string, lookup: Lookup): Promise<DmarcPolicy> {
  const found = await dmarc({ headerFrom: domain, resolver: lookup });
  if (!found || found.status.result === "none") return { domain, state: "none" };
  if (found.status.result === "temperror") return { domain, state: "temperror" };
  const strict = { spf: found.alignment.spf.strict, dkim: found.alignment.dkim.strict };
  return { domain, state: "published", request: String(found.policy).trim().toLowerCase(), strict };
}

export function applyPolicy(policy: DmarcPolicy, proofs: readonly MethodResult[]): MethodResult {
  const properties = { "header.from": policy.domain };
  if (policy.state !== "published") return { method: "dmarc", result: policy.state, properties };
  const aligned = proofs.filter((proof) => isAligned(vouchedDomain(proof), policy.domain, policy.strict[proof.method]));
  const result = ["pass", "temperror"].find((word) => aligned.some((proof) => proof.result === word)) ?? "fail";
  return { method: "dmarc", result, properties: { ...properties, "policy.dmarc": policy.request } };
}
