// Reads the certificate for STARTTLS, and again when its files change. A pair that does not fit never replaces one
// that does, so a renewal may write its two files in any order.
import { readFileSync, statSync } from "node:fs";
import { createSecureContext } from "node:tls";
import type { Logger } from "pino";
import { UserError } from "../../user-error.js";

type Files = { readonly cert: string; readonly key: string };
type Pair = { readonly cert: Buffer; readonly key: Buffer };

export function readCertificate(files: Files): Pair {
  try {
    const pair = { cert: readFileSync(files.cert), key: readFileSync(files.key) };
    // Node takes an empty file for "none", and the server would then fall back on a public test certificate.
    if (pair.cert.length === 0 || pair.key.length === 0) throw new Error("a file is empty");
    createSecureContext(pair);
    return pair;
  } catch (error) {
    const fix = "name a PEM certificate and its key that this user can read";
    throw new UserError(`smtp.tls cannot be used (${(error as Error).message}); ${fix}`);
  }
}

/** The function calls `use` if the files have changed since it last ran, and hold a good pair. */
export function certificateRefresher(files: Files, use: (pair: Pair) => void, logger: Logger): () => void {
  let seen = versionOf(files);
  return () => {
    const version = versionOf(files);
    if (version === seen) return;
    seen = version;
    try {
      use(readCertificate(files));
      logger.info("The certificate was read again");
    } catch (error) {
      logger.warn(`The old certificate stays: ${(error as Error).message}`);
    }
  };
}

/** Follows symbolic links, which is how Certbot and Kubernetes replace a certificate. */
function versionOf({ cert, key }: Files): string {
  try {
    return [statSync(cert), statSync(key)].map(({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`).join();
  } catch {
    return "missing";
  }
}
