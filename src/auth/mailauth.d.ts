// The parts of mailauth's DKIM verifier that dkim.ts builds on. The package ships no types for this module.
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
    maxBodyLength: number | "";
    timestamp: Date | null;
    expiration: Date | null;
  }

  export interface SignatureResult {
    signingDomain?: string;
    selector?: string;
    status: { result: string };
    signingHeaders?: { keys: string };
    canonBodyLength?: number;
    canonBodyLengthTotal?: number;
  }

  export class DkimVerifier extends Writable {
    constructor(options: DKIMVerifyOptions);
    headers: ParsedHeaders;
    signatureHeaders: Signature[];
    results: SignatureResult[];
    arc: ARCData;
    messageHeaders(headers: ParsedHeaders): Promise<void>;
  }
}
