// Checks DKIM and ARC against each key that a selector publishes (RFC 6376 6.1.2). mailauth reads only the first TXT
// record of a name, and DNS gives records in any order, so a second record would make the result a matter of luck.
import { type ArcChain, checkChain } from "./arc-chain.js";
import { verifySignatures } from "./dkim.js";
import type { Lookup } from "./dns-cache.js";
import { asciiDomain } from "./from-domains.js";
import type { MethodResult } from "./results-header.js";

/** Each can cost another pass over the message. */
const MAX_KEYS = 3;
const HAS_KEY = /(?:^|;)p=[^;]/;

export interface Signed {
  readonly dkim: readonly MethodResult[];
  readonly arc: ArcChain;
}

export async function checkSignatures(raw: Buffer, trustedSealers: readonly string[], lookup: Lookup): Promise<Signed> {
  let mostKeys = 1;
  const withKey = async (index: number): Promise<Signed> => {
    const oneKey: Lookup = async (name, type) => {
      const records = (await lookup(asciiDomain(name), type)) as string[][];
      const keys = records.filter((pieces) => HAS_KEY.test(pieces.join("").replace(/\s+/g, "")));
      mostKeys = Math.max(mostKeys, keys.length);
      return keys.slice(0, index + 1).slice(-1);
    };
    const { results, arc } = await verifySignatures(raw, oneKey);
    return { dkim: results, arc: await checkChain(arc, trustedSealers, oneKey) };
  };

  let best = await withKey(0);
  for (let index = 1; index < Math.min(mostKeys, MAX_KEYS); index++) {
    const next = await withKey(index);
    best = {
      dkim: best.dkim.map((entry, at) => (next.dkim[at]?.result === "pass" ? next.dkim[at] : entry)),
      arc: next.arc.result === "pass" ? next.arc : best.arc,
    };
  }
  return best;
}
