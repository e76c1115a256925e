// What the pool and a scanner process say to each other: a JSON value, then bytes that travel as they are.
// Node's own IPC would copy each message through V8's serialiser on both sides.
import { type OnReadOpts, Socket, type SocketConstructorOpts } from "node:net";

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

type OnFrame<T> = (value: T, bytes: Buffer) => void;

/** The file descriptor of the socket, in the scanner process. */
export const CHANNEL = 3;
/** Opens a line on standard error that tells which file the process is reading. It outlasts the process. */
export const PLACE_MARK = "reading ";
/** Two lengths of four bytes. */
const PREFIX_SIZE = 8;
const NOTHING = Buffer.alloc(0);
/** The system lends a page of it only once a message has been that long. */
const REUSED_SIZE = 8 * 1024 * 1024;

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

/** The pool's end. Each side sends one frame and then waits for the other, so a chunk never holds parts of two. */
export function readFrames<T>(socket: Socket, onFrame: OnFrame<T>): void {
  let frame: Buffer = NOTHING;
  let filled = 0;
  socket.on("data", (chunk: Buffer) => {
    if (filled >= PREFIX_SIZE) filled += chunk.copy(frame, filled);
    else {
      frame = filled === 0 ? chunk : Buffer.concat([frame, chunk]);
      filled = frame.length;
      if (filled < PREFIX_SIZE) return;
      const size = sizeOf(frame);
      if (filled < size) frame = Buffer.concat([frame], size);
    }
    if (filled < frame.length) return;
    const whole = frame;
    frame = NOTHING;
    filled = 0;
    unpack(whole, onFrame);
  });
}

/**
 * The scanner's end. Requests are read straight into one buffer, so they leave no garbage, and their bytes last only
 * until the answer has been sent.
 */
export function openChannel<T>(onFrame: OnFrame<T>): Socket {
  const reused = Buffer.allocUnsafeSlow(REUSED_SIZE);
  let frame = reused;
  let filled = 0;
  const onread: OnReadOpts = {
    buffer: () => frame.subarray(filled),
    callback(bytes) {
      filled += bytes;
      if (filled < PREFIX_SIZE) return true;
      const size = sizeOf(frame);
      if (size > frame.length) frame = Buffer.concat([frame.subarray(0, filled)], size);
      if (filled < size) return true;
      const whole = frame.subarray(0, size);
      frame = reused;
      filled = 0;
      unpack(whole, onFrame);
      return true;
    },
  };
  return new Socket({ fd: CHANNEL, onread } as SocketConstructorOpts);
}

function sizeOf(frame: Buffer): number {
  return PREFIX_SIZE + frame.readUInt32LE(0) + frame.readUInt32LE(4);
}

function unpack<T>(frame: Buffer, onFrame: OnFrame<T>): void {
  const jsonEnd = PREFIX_SIZE + frame.readUInt32LE(0);
  onFrame(JSON.parse(frame.toString("utf8", PREFIX_SIZE, jsonEnd)), frame.subarray(jsonEnd));
}
