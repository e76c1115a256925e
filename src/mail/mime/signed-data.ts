// Takes the content out of an opaque signature (RFC 5652 5.1), as in S/MIME and .p7m files. Mail programs show it
// whether or not the signature holds, so none is checked, and it earns no trust.
import { createRequire } from "node:module";
import type * as Asn1 from "asn1js";

/** The object identifier of signedData, near the start of a SEQUENCE. */
const SIGNED_DATA = /^30[\da-f]{2,12}?06092a864886f70d010702/;
/** Senders that stream cut the content into pieces of a kilobyte or more. */
const MAX_NODES = 200_000;
const require = createRequire(import.meta.url);

/** Undefined if the bytes are something else, or damaged; empty for a signature that stands apart from its content. */
export function signedContent(bytes: Buffer): Buffer | undefined {
  if (!SIGNED_DATA.test(bytes.toString("hex", 0, 20))) return undefined;
  const { fromBER, Constructed, OctetString } = require("asn1js") as typeof Asn1;
  const options = { maxNodes: MAX_NODES, maxContentLength: bytes.length, parseEmbedded: false, copyInput: false };
  const childOf = (block: unknown, index: number): unknown =>
    block instanceof Constructed ? block.valueBlock.value[index] : undefined;
  const piecesOf = (block: unknown): Uint8Array[] => {
    if (!(block instanceof OctetString)) return [];
    return block.idBlock.isConstructed ? block.valueBlock.value.flatMap(piecesOf) : [block.valueBlock.valueHexView];
  };
  try {
    const { offset, result } = fromBER(bytes, options);
    // ContentInfo, its [0], SignedData, encapContentInfo, its [0], eContent.
    return offset < 0 ? undefined : Buffer.concat(piecesOf([1, 0, 2, 1, 0].reduce(childOf, result)));
  } catch {
    // The library throws on a malformed string or date, which a certificate may hold.
    return undefined;
  }
}
