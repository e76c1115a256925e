// DMARC (RFC 7489) from the results of SPF and DKIM. It fails only if the From domain has a policy and no check
// that could have vouched for that domain was cut short.
import { siteOf } from "../detect/links/site.js";
import { isNoRecord, type Lookup } from "./dns-cache.js";
import type { MethodResult } from "./results-header.js";
import { isAligned, vouchedDomain } from "./summary.js";

export type DmarcPolicy = { readonly domain: string } & (
  | { readonly state: "none" | "temperror" }
  | { readonly state: "published"; readonly request: string; readonly strict: Readonly<Record<string, boolean>> }
);

const REQUESTS = ["none", "quarantine", "reject"];

/** RFC 7489 6.6.3. mailauth takes any record for a policy, and misreads capitals, spaces and strict alignment. */
export async function lookUpPolicy(domain: string, lookup: Lookup): Promise<DmarcPolicy> {
  const organisation = siteOf(domain).domain;
  let records = await recordsOf(domain, lookup);
  const isInherited = records?.length === 0 && organisation !== domain;
  if (isInherited) records = await recordsOf(organisation, lookup);
  if (!records) return { domain, state: "temperror" };
  const [record] = records;
  if (!record || records.length > 1) return { domain, state: "none" };

  const tag = (name: string): string | undefined => new RegExp(`;${name}=([^;]*)`).exec(record)?.[1];
  const own = tag("p") ?? "";
  const ofSubdomains = tag("sp") ?? own;
  const isValid = REQUESTS.includes(own) && REQUESTS.includes(ofSubdomains);
  // Without a valid request, a record counts as p=none if it asks for reports, and otherwise not at all.
  if (!isValid && !/(?:^|,)[a-z][a-z\d+.-]*:[^,]/.test(tag("rua") ?? "")) return { domain, state: "none" };
  const request = isValid ? (isInherited ? ofSubdomains : own) : "none";
  return { domain, state: "published", request, strict: { spf: tag("aspf") === "s", dkim: tag("adkim") === "s" } };
}

/** In lower case and without spaces. Undefined if DNS failed. */
async function recordsOf(domain: string, lookup: Lookup): Promise<string[] | undefined> {
  try {
    const records = (await lookup(`_dmarc.${domain}`, "TXT")) as string[][];
    const texts = records.map((pieces) => pieces.join("").toLowerCase().replace(/\s+/g, ""));
    return texts.filter((text) => /^v=dmarc1(?:;|$)/.test(text));
  } catch (error) {
    return isNoRecord((error as NodeJS.ErrnoException).code) ? [] : undefined;
  }
}

export function applyPolicy(policy: DmarcPolicy, proofs: readonly MethodResult[]): MethodResult {
  const properties = { "header.from": policy.domain };
  if (policy.state !== "published") return { method: "dmarc", result: policy.state, properties };
  const aligned = proofs.filter((proof) => isAligned(vouchedDomain(proof), policy.domain, policy.strict[proof.method]));
  const result = ["pass", "temperror"].find((word) => aligned.some((proof) => proof.result === word)) ?? "fail";
  return { method: "dmarc", result, properties: { ...properties, "policy.dmarc": policy.request } };
}
