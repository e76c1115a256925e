// Validates an ARC chain (RFC 8617), and says whose DMARC pass the trusted forwarders at its end have witnessed.
// Anyone can seal, so a valid chain alone proves nothing.
import type { ARCData } from "mailauth";
import { arc } from "mailauth/lib/arc/index.js";
import { isNoRecord, type Lookup } from "./dns-cache.js";
import { parseResults } from "./results-header.js";
import { vouchedDomain } from "./summary.js";

export interface ArcChain {
  readonly result: "none" | "pass" | "fail" | "temperror";
  /** How many sets it has. */
  readonly length: number;
  /** The From domains for which a trusted sealer saw DMARC pass. */
  readonly witnessed: readonly string[];
}

interface ArcSet {
  readonly "arc-seal": { readonly parsed: Record<string, { readonly value: unknown } | undefined> };
  readonly "arc-authentication-results": { readonly original: Buffer | string };
  readonly messageSignature?: { readonly status: { readonly result: string } };
}

export async function checkChain(data: ARCData, trustedSealers: readonly string[], lookup: Lookup): Promise<ArcChain> {
  const sets = (data.chain || []) as unknown as ArcSet[];
  const unanswered = new Set<string>();
  const resolver: Lookup = (name, type) =>
    lookup(name, type).catch((error: NodeJS.ErrnoException) => {
      if (!isNoRecord(error.code)) unanswered.add(name);
      throw error;
    });
  const { status } = await arc(data, { resolver });
  const newest = sets.at(-1);
  if (!newest) return { result: status.result === "none" ? "none" : "fail", length: 0, witnessed: [] };

  const cutShort = unanswered.size > 0 || newest.messageSignature?.status.result === "temperror";
  const result = status.result === "pass" ? "pass" : cutShort ? "temperror" : "fail";
  // While a trusted sealer's own key cannot be had, what it claims is not known to be false.
  const mayHold = result === "pass" || unanswered.has(`${tagOf(newest, "s")}._domainkey.${tagOf(newest, "d")}`);
  // An untrusted hop may have changed anything, so what was seen before it no longer counts.
  const lastUntrusted = sets.findLastIndex((set) => !trustedSealers.includes(tagOf(set, "d").toLowerCase()));
  return { result, length: sets.length, witnessed: mayHold ? sets.slice(lastUntrusted + 1).flatMap(passesIn) : [] };
}

function tagOf(set: ArcSet, tag: string): string {
  return String(set["arc-seal"].parsed[tag]?.value ?? "");
}

function passesIn(set: ArcSet): string[] {
  const header = set["arc-authentication-results"].original.toString();
  // The instance number comes first, and the rest is an Authentication-Results value.
  const { results } = parseResults(header.slice(header.indexOf(";") + 1));
  return results.filter(({ method, result }) => method === "dmarc" && result === "pass").map(vouchedDomain);
}
