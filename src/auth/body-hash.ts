// Hashes a message's body as DKIM and ARC sign it (RFC 6376 3.4.3 and 3.4.4), a slice at a time, so that other mail
// moves in between. mailauth's own hashing keeps an object for each line, which a sender can make millions of.
import { createHash } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";

const SLICE_BYTES = 64 * 1024;
const CRLF = "\r\n";

export interface BodyHashing {
  readonly bodyCanon: string;
  readonly hashAlgo: string;
  /** A signature's l= tag. */
  readonly maxBodyLength?: number | "";
}

export interface BodyHash {
  readonly hash: string;
  readonly bodyHashedBytes: number;
  readonly canonicalizedLength: number;
}

/** Those that share a canonical form share the pass over the body. */
export async function hashBody<T extends BodyHashing>(body: Buffer, wanted: readonly T[]): Promise<Map<T, BodyHash>> {
  const found = new Map<T, BodyHash>();
  for (const canon of new Set(wanted.map(({ bodyCanon }) => bodyCanon))) {
    const hashers = wanted
      .filter(({ bodyCanon }) => bodyCanon === canon)
      .map((of) => ({ of, hash: createHash(of.hashAlgo), limit: of.maxBodyLength || Number.POSITIVE_INFINITY }));
    let length = 0;
    for (const piece of canonical(body, canon === "relaxed")) {
      for (const { hash, limit } of hashers) hash.update(piece.slice(0, Math.max(0, limit - length)), "latin1");
      length += piece.length;
      if (body.length > SLICE_BYTES) await breathe();
    }
    for (const { of, hash, limit } of hashers) {
      found.set(of, {
        hash: hash.digest("base64"),
        bodyHashedBytes: Math.min(length, limit),
        canonicalizedLength: length,
      });
    }
  }
  return found;
}

/** At least one piece for each slice, even if that is empty. A bare LF counts as CRLF. */
function* canonical(body: Buffer, isRelaxed: boolean): Generator<string> {
  let undecided = "";
  let lineEnds = 0;
  let isEmpty = true;
  for (let at = 0; at < body.length; at += SLICE_BYTES) {
    const isLast = at + SLICE_BYTES >= body.length;
    let text = undecided + body.toString("latin1", at, at + SLICE_BYTES) + (isLast ? CRLF : "");
    text = text.replace(/(?<!\r)\n/g, CRLF);
    if (isRelaxed) text = text.replace(/[ \t]{2,}|\t/g, " ").replaceAll(` ${CRLF}`, CRLF);
    // A line end in the next slice would change these.
    undecided = /(?: \r|[ \r])?$/.exec(text.slice(-2))?.[0] ?? "";
    const decided = text.length - undecided.length;
    let end = decided;
    while (text[end - 1] === "\n") end -= CRLF.length;
    // Line ends count only if something follows them.
    for (; end > 0 && lineEnds > 0; lineEnds -= Math.min(lineEnds, SLICE_BYTES)) {
      yield CRLF.repeat(Math.min(lineEnds, SLICE_BYTES));
    }
    yield text.slice(0, end);
    isEmpty &&= end === 0;
    lineEnds += (decided - end) / CRLF.length;
  }
  if (!isEmpty || !isRelaxed) yield CRLF;
}
