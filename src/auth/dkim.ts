// Verifies DKIM signatures with mailauth, which gets the headers and the hashes of the body. A signature passes
// only if it covers the From header and the whole body, and is not made with SHA-1.
import { finished } from "node:stream/promises";
import type { ARCData } from "mailauth";
import { DkimVerifier, type ParsedHeaders, type SignatureResult } from "mailauth/lib/dkim/dkim-verifier.js";
import { hashBody } from "./body-hash.js";
import type { Lookup } from "./dns-cache.js";
import { asciiDomain } from "./from-domains.js";
import type { MethodResult } from "./results-header.js";

/** RFC 6376 6.1 allows a limit. Each signature can cost a lookup and a pass over the body. */
const MAX_SIGNATURES = 8;
/** mailauth's time grows with the square of the header's lines. Real mail has a few hundred at most. */
const MAX_HEADER_LINES = 3000;
const MAX_HEADER_BYTES = 256 * 1024;

export interface Signatures {
  readonly results: MethodResult[];
  /** The ARC sets that were found, with the newest message signature checked. */
  readonly arc: ARCData;
}

export async function verifySignatures(raw: Buffer, lookup: Lookup): Promise<Signatures> {
  const bodyStart = bodyStartForMailauth(raw);
  if (bodyStart === undefined) return unreadable();
  const verifier = new Verifier(raw.subarray(bodyStart), lookup);
  try {
    await finished(verifier.end(raw.subarray(0, bodyStart)));
  } catch {
    // DNS failures are results, so this is the message's own doing, and must not count as "unknown".
    return unreadable();
  }
  const results = verifier.results.map(resultOf);
  return {
    results: results.length > 0 ? results : [{ method: "dkim", result: "none", properties: {} }],
    arc: verifier.arc,
  };
}

/** To mailauth, all up to the first empty line is header. Undefined if that is more than it can take. */
export function bodyStartForMailauth(raw: Buffer): number | undefined {
  let at = 0;
  for (let lines = 0; lines < MAX_HEADER_LINES; lines++) {
    at = raw.indexOf(0x0a, at) + 1 || raw.length;
    if (at > MAX_HEADER_BYTES) return undefined;
    if (at === raw.length) return at;
    if (raw[at] === 0x0a || (raw[at] === 0x0d && raw[at + 1] === 0x0a)) return raw.indexOf(0x0a, at) + 1;
  }
  return undefined;
}

class Verifier extends DkimVerifier {
  readonly #body: Buffer;
  readonly #lookup: Lookup;

  constructor(body: Buffer, lookup: Lookup) {
    super({ resolver: lookup });
    this.#body = body;
    this.#lookup = lookup;
  }

  override async messageHeaders(headers: ParsedHeaders): Promise<void> {
    // The oldest signatures, the author's among them, stand last.
    const excess = new Set(headers.parsed.filter(({ key }) => key === "dkim-signature").slice(0, -MAX_SIGNATURES));
    await super.messageHeaders({ parsed: headers.parsed.filter((header) => !excess.has(header)) });
    this.headers = headers;
    for (const signature of this.signatureHeaders) {
      // mailauth throws on a date out of range, which would take the other signatures with it.
      if ([signature.timestamp, signature.expiration].some((date) => Number.isNaN(date?.getTime())))
        signature.skip = true;
      if (signature.skip) continue;
      // mailauth asks for one key after another. Asked at once, a slow one cannot use up the time of the rest.
      this.#lookup(`${signature.selector}._domainkey.${signature.signingDomain}`, "TXT").catch(() => {});
    }
    const checked = this.signatureHeaders.filter(({ skip }) => !skip);
    const distinct = new Map(checked.map((signature) => [signature.bodyHashKey, signature]));
    this.bodyHashes.clear();
    for (const [{ bodyHashKey }, found] of await hashBody(this.#body, [...distinct.values()])) {
      this.bodyHashes.set(bodyHashKey, { ...found, digest: () => found.hash, getMimeStructureStart: () => -1 });
    }
    // Left set, it makes mailauth print to standard output when the body is shorter.
    for (const signature of checked) signature.maxBodyLength = "";
  }
}

function resultOf(signature: SignatureResult): MethodResult {
  const { signingDomain, selector = "", status, canonBodyLength = 0, canonBodyLengthTotal = 0 } = signature;
  const coversAll =
    /(?:^|:)\s*from\s*(?::|$)/i.test(signature.signingHeaders?.keys ?? "") && canonBodyLength >= canonBodyLengthTotal;
  // RFC 8301 3.1
  const isSound = coversAll && !/sha1/i.test(signature.algo ?? "");
  return {
    method: "dkim",
    result: status.result === "pass" && !isSound ? "policy" : status.result,
    properties: signingDomain ? { "header.d": asciiDomain(signingDomain), "header.s": selector } : {},
  };
}

function unreadable(): Signatures {
  return {
    results: [{ method: "dkim", result: "permerror", properties: {} }],
    arc: { chain: [], error: new Error("the headers cannot be verified") },
  };
}
