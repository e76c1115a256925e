// Makes a self-signed certificate for 127.0.0.1, so that the repository holds no private key.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import selfsigned from "selfsigned";

/** Gives the paths of the two files. */
export function makeCertificate(folder: string, name: string): { cert: string; key: string } {
  const made = selfsigned.generate([{ name: "commonName", value: name }], {
    keySize: 2048,
    algorithm: "sha256",
    days: 2,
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
