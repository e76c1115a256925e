// The parts of mailauth that dkim.ts and arc-sealer.ts build on, and for which the package ships no types.
declare module "mailauth/lib/dkim/dkim-verifier.js" {
  import { Writable } from "node:stream";
  import type { ARCData, DKIMVerifyOptions } from "mailauth";

  export interface ParsedHeaders {
    parsed: { key: string | null; line: Buffer }[];
  }

  export interface Signature {
    skip?: boolean;
    selector: string;
    signingDomain: string;
    bodyCanon: string;
    hashAlgo: string;
    bodyHashKey: string;
    maxBodyLength: number | "";
    timestamp: Date | null;
    expiration: Date | null;
  }

  export interface SignatureResult {
    signingDomain?: string;
    selector?: string;
    algo?: string;
    status: { result: string };
    signingHeaders?: { keys: string };
    canonBodyLength?: number;
    canonBodyLengthTotal?: number;
  }

  export class DkimVerifier extends Writable {
    constructor(options: DKIMVerifyOptions);
    headers: ParsedHeaders;
    signatureHeaders: Signature[];
    bodyHashes: Map<string, { digest(): string; getMimeStructureStart(): number }>;
    results: SignatureResult[];
    arc: ARCData;
    messageHeaders(headers: ParsedHeaders): Promise<void>;
  }
}

declare module "mailauth/lib/tools.js" {
  export function parseHeaders(block: Buffer): Parameters<typeof import("mailauth/lib/arc/index.js").getARChain>[0];
}
