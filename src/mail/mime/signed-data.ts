// Takes the content out of an opaque signature (RFC 5652 5.1), as in S/MIME and .p7m files. Mail programs show it
// whether or not the signature holds, so none is checked, and it earns no trust. Nothing after the content is read:
// a library for ASN.1 would refuse the whole over one flaw in a certificate.
import { enforceLimit } from "../limits.js";

const SIGNED_DATA = "2a864886f70d010702";
const [CONSTRUCTED, EXPLICIT, OCTETS] = [0x20, 0xa0, 0x04];

interface Element {
  readonly tag: number;
  readonly start: number;
  /** Undefined where two zero bytes mark the end (X.690 8.1.3.6). */
  readonly end: number | undefined;
}

/** Undefined if the bytes are something else; empty for a signature that stands apart from its content. */
export function signedContent(bytes: Buffer): Buffer | undefined {
  const type = elementAt(bytes, elementAt(bytes, 0).start);
  if (type.end === undefined || bytes.toString("hex", type.start, Math.min(type.end, type.start + 16)) !== SIGNED_DATA)
    return undefined;
  const signedData = elementAt(bytes, elementAt(bytes, type.end).start);
  // It comes after the version and the list of digests, and has the content's type before the content.
  const inner = elementAt(bytes, walk(bytes, walk(bytes, signedData.start, 0), 0));
  const contentAt = walk(bytes, inner.start, 0);
  // No piece is longer than its encoding.
  const content = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  if (bytes[contentAt] === EXPLICIT && contentAt < (inner.end ?? bytes.length)) {
    walk(bytes, contentAt, 0, (start, end) => {
      length += bytes.copy(content, length, start, end);
    });
  }
  return content.subarray(0, length);
}

/** Whatever lies past the end of the bytes reads as empty. */
function elementAt(bytes: Buffer, at: number): Element {
  const [tag = 0, first = 0] = [bytes[at], bytes[at + 1]];
  const lengthBytes = first > 0x80 ? first - 0x80 : 0;
  const start = Math.min(at + 2 + lengthBytes, bytes.length);
  const length = first < 0x80 ? first : bytes.subarray(at + 2, start).reduce((sum, byte) => sum * 256 + byte, 0);
  return { tag, start, end: first === 0x80 ? undefined : Math.min(start + length, bytes.length) };
}

/** Gives where the element ends. Senders that stream cut the content into many strings of octets. */
function walk(bytes: Buffer, at: number, depth: number, onOctets?: (start: number, end: number) => void): number {
  const { tag, start, end } = elementAt(bytes, at);
  if (tag === OCTETS) onOctets?.(start, end ?? start);
  if (!(tag & CONSTRUCTED)) return end ?? start;
  enforceLimit("levels of MIME nesting", depth);
  let next = start;
  while (next < (end ?? bytes.length) && bytes[next] !== 0) next = walk(bytes, next, depth + 1, onOctets);
  return Math.max(next, end ?? Math.min(next + 2, bytes.length));
}
