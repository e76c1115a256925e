// Rewrites a load balancer's binary PROXY header (version 2) as the line of version 1, which smtp-server reads.
// Section 2.2 of HAProxy's proxy-protocol.txt has the layout.
import type { Socket } from "node:net";

const SIGNATURE = Buffer.from("\r\n\r\n\0\r\nQUIT\n");
const FIXED_SIZE = 16;
const COMMAND_PROXY = 0x21;
/** By the byte for family and transport. */
const ADDRESS_SIZES: Readonly<Record<number, number>> = { 17: 4, 33: 16 };

/** Calls `next` once the socket no longer begins with a binary header, and never if it closes first. */
export function readBinaryProxyHeader(socket: Socket, next: () => void): void {
  let seen = Buffer.alloc(0);
  const read = (): void => {
    for (let chunk = socket.read(); chunk; chunk = socket.read()) seen = Buffer.concat([seen, chunk]);
    const binary = SIGNATURE.subarray(0, seen.length).equals(seen.subarray(0, SIGNATURE.length));
    const size = FIXED_SIZE + (seen.length >= FIXED_SIZE ? seen.readUInt16BE(14) : 0);
    if (binary && seen.length < size) return;
    socket.off("readable", read);
    socket.unshift(binary ? Buffer.concat([Buffer.from(lineFor(seen.subarray(0, size))), seen.subarray(size)]) : seen);
    next();
  };
  socket.on("readable", read).on("error", () => {});
}

function lineFor(header: Buffer): string {
  const size = ADDRESS_SIZES[header.readUInt8(13)];
  // The balancer's own health checks name no client.
  if (header[12] !== COMMAND_PROXY || !size || header.length < FIXED_SIZE + 2 * size + 4) return "PROXY UNKNOWN\r\n";
  const [source, target] = [FIXED_SIZE, FIXED_SIZE + size].map((at) => {
    const bytes = header.subarray(at, at + size);
    return size === 4 ? bytes.join(".") : bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:");
  });
  const ports = [0, 2].map((at) => header.readUInt16BE(FIXED_SIZE + 2 * size + at));
  return `PROXY TCP${size === 4 ? 4 : 6} ${source} ${target} ${ports.join(" ")}\r\n`;
}
