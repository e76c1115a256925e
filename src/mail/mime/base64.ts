// Decodes base64 as mail programs do (RFC 2045 6.8). Node decodes only strings, and one of a megabyte or more stays
// in memory until the whole heap is collected, so a large file is decoded in runs of lines.
import { scratchBuffer } from "../../scratch.js";

const [LF, CR] = [0x0a, 0x0d];
const RUN_BYTES = 64 * 1024;
const LARGE_BYTES = 8 * RUN_BYTES;

export function decodeBase64(encoded: Buffer): Buffer {
  if (encoded.length < LARGE_BYTES) return decodeAny(encoded.toString("latin1"));
  const decoded = scratchBuffer(Math.ceil((encoded.length * 3) / 4));
  let [at, filled] = [0, 0];
  for (let run = runAt(encoded, 0); run; run = runAt(encoded, at)) {
    const text = encoded.toString("latin1", at, run.end);
    // Fewer bytes mean padding or a stray character, after which the next run would begin in the middle of a group.
    if (hasUrlDigits(text) || decoded.write(text, filled, "base64") !== run.bytes) break;
    at = run.end;
    filled += run.bytes;
  }
  filled += decodeAny(encoded.toString("latin1", at)).copy(decoded, filled);
  return decoded.subarray(0, filled);
}

/** Lines of one length, each of whole groups of four, and how many bytes they give if they hold only digits. */
function runAt(encoded: Buffer, start: number): { end: number; bytes: number } | undefined {
  const length = encoded.indexOf(LF, start) + 1 - start;
  const hasCr = encoded[start + length - 2] === CR;
  const digits = length - (hasCr ? 2 : 1);
  if (digits <= 0 || digits % 4 !== 0) return undefined;
  const lines = Math.ceil(RUN_BYTES / length);
  const end = start + lines * length;
  for (let line = start; line < end; line += length) {
    if (encoded[line + length - 1] !== LF || (hasCr && encoded[line + digits] !== CR)) return undefined;
  }
  return { end, bytes: lines * (digits / 4) * 3 };
}

/** Node stops at the first padding and reads - and _ as digits. Clients go on, and skip both. */
function decodeAny(encoded: string): Buffer {
  const padding = encoded.indexOf("=");
  const goesOn = padding >= 0 && /[^=\s]/.test(encoded.slice(padding));
  if (!goesOn && !hasUrlDigits(encoded)) return Buffer.from(encoded, "base64");
  const runs = encoded.replace(/[-_]/g, "").split(/=+/);
  return Buffer.concat(runs.map((run) => Buffer.from(run, "base64")));
}

function hasUrlDigits(encoded: string): boolean {
  return encoded.includes("-") || encoded.includes("_");
}
