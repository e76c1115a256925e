// Memory that a scanner process uses anew for each request. With fresh buffers for a message's files, V8
// collects its whole heap once for every large message. Other processes get ordinary buffers.

/** The system lends a page of it only once it is written to. */
const SIZE = 8 * 1024 * 1024;

let scratch: Buffer | undefined;
let used = 0;

/** To be called only when no buffer that `scratchBuffer` has given is read any more. */
export function renewScratch(): void {
  scratch ??= Buffer.allocUnsafeSlow(SIZE);
  used = 0;
}

/** Its content is arbitrary. */
export function scratchBuffer(bytes: number): Buffer {
  if (!scratch || used + bytes > SIZE) return Buffer.allocUnsafe(bytes);
  used += bytes;
  return scratch.subarray(used - bytes, used);
}
