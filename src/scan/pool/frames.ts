// What the pool and a scanner process say to each other: a JSON value, then bytes that travel as they are.
// Node's own IPC would copy each message through V8's serialiser on both sides.
import type { Socket } from "node:net";

export interface Result {
  readonly value: unknown;
  readonly bytes?: Uint8Array | undefined;
  /** Of the installation, if there are any. */
  readonly faults?: readonly string[] | undefined;
  /** Work that was stopped goes on in this process, and would count against the next message. */
  readonly runaway?: boolean | undefined;
}
/** The first answer of a process says that it has loaded. */
export type Answer = Result | { readonly error: string; readonly userError: boolean };

/** The file descriptor of the socket, in the scanner process. */
export const CHANNEL = 3;
/** Opens a line on standard error that tells which file the process is reading. It outlasts the process. */
export const PLACE_MARK = "reading ";
/** Two lengths of four bytes. */
const PREFIX_SIZE = 8;
const NOTHING = Buffer.alloc(0);

export function writeFrame(socket: Socket, value: unknown, bytes?: Uint8Array): void {
  const json = JSON.stringify(value);
  const head = Buffer.allocUnsafe(PREFIX_SIZE + Buffer.byteLength(json));
  head.writeUInt32LE(head.write(json, PREFIX_SIZE), 0);
  head.writeUInt32LE(bytes?.length ?? 0, 4);
  if (!bytes) return void socket.write(head);
  socket.cork();
  socket.write(head);
  socket.write(bytes);
  socket.uncork();
}

/** Each side sends one frame and then waits for the other, so a chunk never holds parts of two. */
export function readFrames<T>(socket: Socket, onFrame: (value: T, bytes: Buffer) => void): void {
  let frame: Buffer = NOTHING;
  let filled = 0;
  socket.on("data", (chunk: Buffer) => {
    if (filled >= PREFIX_SIZE) filled += chunk.copy(frame, filled);
    else {
      frame = filled === 0 ? chunk : Buffer.concat([frame, chunk]);
      filled = frame.length;
      if (filled < PREFIX_SIZE) return;
      const size = PREFIX_SIZE + frame.readUInt32LE(0) + frame.readUInt32LE(4);
      if (filled < size) frame = Buffer.concat([frame], size);
    }
    if (filled < frame.length) return;
    const whole = frame;
    const jsonEnd = PREFIX_SIZE + whole.readUInt32LE(0);
    frame = NOTHING;
    filled = 0;
    onFrame(JSON.parse(whole.toString("utf8", PREFIX_SIZE, jsonEnd)), whole.subarray(jsonEnd));
  });
}
