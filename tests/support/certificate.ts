// Makes a self-signed certificate for 127.0.0.1, so that the repository holds no private key.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Gives the paths of the two files. */
export function makeCertificate(folder: string, name: string): { cert: string; key: string } {
  const files = { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(" ");
  const names = ["-subj", `/CN=${name}`, "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request, ...names, "-out", files.cert, "-keyout", files.key], { stdio: "ignore" });
  return files;
}
