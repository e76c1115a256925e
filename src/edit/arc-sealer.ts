// Seals mail whose subject or body we changed (RFC 8617), so that a later receiver can learn that its DKIM held
// when it reached us. Mail that only got headers keeps its own signature, and needs no seal.
import { createPrivateKey } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Authenticated } from "../auth/authenticator.js";
import { hashBody } from "../auth/body-hash.js";
import type { ArcSettings } from "../config/sections/arc.js";
import { UserError } from "../user-error.js";
import { applyEdits } from "./apply-edits.js";
import type { Edit } from "./edit.js";

/** RFC 8617 4.2.1 */
const MAX_SETS = 50;
/** RFC 8301 3.2 */
const MIN_KEY_BITS = 1024;
const HASHING = { bodyCanon: "relaxed", hashAlgo: "sha256" };

/** Gives the edits with the ARC set before them. */
export type Seal = (raw: Buffer, edits: readonly Edit[], authenticated: Authenticated) => Promise<Edit[]>;

export async function createSealer(settings: ArcSettings): Promise<Seal | undefined> {
  if (!settings) return undefined;
  const signer = {
    signingDomain: settings.domain,
    selector: settings.selector,
    privateKey: await readKey(settings.key),
  };
  const [{ createSeal, getARChain }, { parseHeaders }, { bodyStartForMailauth }] = await Promise.all([
    import("mailauth/lib/arc/index.js"),
    import("mailauth/lib/tools.js"),
    import("../auth/dkim.js"),
  ]);

  return async (raw, edits, { results, arc }) => {
    const breaksSignatures = edits.some(({ kind }) => kind === "change-header" || kind === "replace-body");
    // A chain that has failed cannot be mended, and one that could not be checked must not be called valid.
    const canExtend = (arc.result === "none" || arc.result === "pass") && arc.length < MAX_SETS;
    if (!breaksSignatures || !canExtend) return [...edits];
    const edited = Buffer.concat(applyEdits(raw, edits));
    const bodyStart = bodyStartForMailauth(edited);
    // Without an empty line, receivers differ on where the body begins, and a seal that fails is worse than none.
    if (bodyStart === undefined || !/\n\r?\n$/.test(edited.toString("latin1", 0, bodyStart))) return [...edits];

    const seal = {
      ...signer,
      algorithm: "rsa-sha256",
      i: arc.length + 1,
      cv: arc.result,
      authResults: results,
      signTime: new Date(),
      bodyHash: (await hashBody(edited.subarray(bodyStart), [HASHING])).get(HASHING)?.hash,
    };
    const parsed = parseHeaders(edited.subarray(0, bodyStart));
    const { headers } = await createSeal(false, { headers: parsed, arc: { chain: getARChain(parsed) }, seal });
    const set = headers.map((header): Edit => {
      const colon = header.indexOf(":");
      return { kind: "add-header", name: header.slice(0, colon), value: header.slice(colon + 1).trim() };
    });
    return [...set, ...edits];
  };
}

async function readKey(file: string): Promise<Buffer> {
  const advice = `make one with: openssl genrsa -out ${file} 2048`;
  const pem = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`arc.key: cannot read ${file} (${error.code}); check its owner, or ${advice}`);
  });
  if (rsaBitsOf(pem) < MIN_KEY_BITS) {
    throw new UserError(
      `arc.key: ${file} is no private RSA key of ${MIN_KEY_BITS} bits or more without a passphrase; ${advice}`,
    );
  }
  return pem;
}

function rsaBitsOf(pem: Buffer): number {
  try {
    const key = createPrivateKey(pem);
    return (key.asymmetricKeyType === "rsa" && key.asymmetricKeyDetails?.modulusLength) || 0;
  } catch {
    return 0;
  }
}
