// Makes a self-signed certificate for 127.0.0.1, so that the repository holds no private key.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generate } from "selfsigned";

const LIFETIME_MS = 2 * 24 * 3600 * 1000;

/** Gives the paths of the two files. */
export async function makeCertificate(folder: string, name: string): Promise<{ cert: string; key: string }> {
  const made = await generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    notAfterDate: new Date(Date.now() + LIFETIME_MS),
    extensions: [
      { name: "basicConstraints", cA: true },
      { name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] },
    ],
  });
  const files = { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
  writeFileSync(files.cert, made.cert);
  writeFileSync(files.key, made.private, { mode: 0o600 });
  return files;
}
