// Turns a batch or its result into the text that crosses the queue, and back. Each hop on the way reads that text as
// JSON again, so it is base64, which needs no escapes.
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { BatchResult } from "./batch.js";

const HEAD_LENGTH_BYTES = 4;

/** Buffers, which must be under the key `raw`, follow the JSON as they are. */
export function pack(value: object): string {
  const buffers: Buffer[] = [];
  const head = Buffer.from(
    JSON.stringify(value, (_, part: unknown) => {
      const raw = (part as { raw?: unknown } | null | undefined)?.raw;
      if (!Buffer.isBuffer(raw)) return part;
      buffers.push(raw);
      return { ...(part as object), raw: raw.length };
    }),
  );
  const length = Buffer.alloc(HEAD_LENGTH_BYTES);
  length.writeUInt32BE(head.length);
  return Buffer.concat([length, head, ...buffers]).toString("base64");
}

export function unpack<T>(text: string): T {
  const bytes = Buffer.from(text, "base64");
  let end = HEAD_LENGTH_BYTES + bytes.readUInt32BE();
  return JSON.parse(bytes.toString("utf8", HEAD_LENGTH_BYTES, end), (key, part: unknown) => {
    if (key !== "raw" || typeof part !== "number") return part;
    end += part;
    return bytes.subarray(end - part, end);
  });
}

/** Results repeat themselves, and shrink for less than it costs to move them. */
export function packResult(judged: BatchResult): string {
  return pack({ ...judged, raw: deflateRawSync(judged.raw, { level: constants.Z_BEST_SPEED }) });
}

export function unpackResult(text: string): BatchResult {
  const judged = unpack<BatchResult>(text);
  return { ...judged, raw: inflateRawSync(judged.raw) };
}
