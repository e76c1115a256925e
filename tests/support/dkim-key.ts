// One RSA key for every signer in the tests, with its DNS record.
import { generateKeyPairSync } from "node:crypto";
import { dkimSign } from "mailauth/lib/dkim/sign.js";

const pair = generateKeyPairSync("rsa", { modulusLength: 1024 });

export const PRIVATE_KEY = pair.privateKey.export({ type: "pkcs8", format: "pem" }).toString();
/** Publish it at `s._domainkey.DOMAIN`. */
export const KEY_RECORD = {
  TXT: [`v=DKIM1; k=rsa; p=${pair.publicKey.export({ type: "spki", format: "der" }).toString("base64")}`],
};

/** Signs with simple canonicalisation, which any changed byte breaks. */
export async function dkimSigned(message: string, domain: string, { headerList = undefined, ...options } = {}) {
  const signer = { signingDomain: domain, selector: "s", privateKey: PRIVATE_KEY, canonicalization: "simple/simple" };
  // Left to itself, mailauth reads the clock twice, and signs another time than the one that it writes.
  const signTime = new Date();
  const { signatures } = await dkimSign(message, { headerList, signTime, signatureData: [{ ...signer, ...options }] });
  return signatures + message;
}
