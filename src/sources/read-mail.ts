// Reads the messages in files, folders, Maildirs, mbox files and standard input, one at a time.
// Whatever cannot be read is given out with its cause, and never stops the rest.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { holdsOneMessage, mailFiles, STANDARD_INPUT } from "./mail-files.js";
import { splitMessages } from "./mbox.js";

export type StoredMessage = {
  /** The path, followed by `#3` for the third of several messages in it. */
  readonly file: string;
  readonly bytes: number;
} & ({ readonly raw: Buffer } | { readonly cause: string; readonly opened: boolean });

/** Three times what the gateway takes by default. */
const MAX_MESSAGE_MEGABYTES = 150;
const CHUNK_BYTES = 1024 * 1024;
/** How far into a file to look for a header field. */
const SNIFFED_BYTES = 4096;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder; check the path",
  ENOTDIR: "there is no such file or folder; check the path",
  EACCES: "this user may not read it; change its permissions, or run as its owner",
};

export async function* readMail(paths: readonly string[]): AsyncGenerator<StoredMessage> {
  for (const path of mailFiles(paths)) {
    try {
      yield* messagesIn(path, path === STANDARD_INPUT ? process.stdin : chunksOf(path), !holdsOneMessage(path));
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (!code || !syscall) throw error;
      yield { file: path, bytes: 0, cause: CAUSES[code] ?? `reading it failed (${code})`, opened: false };
    }
  }
}

/** The messages in one file's bytes. */
export async function* messagesIn(
  path: string,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  mayBeMbox = true,
): AsyncGenerator<StoredMessage> {
  const pieces = splitMessages(withLineFeeds(chunks), MAX_MESSAGE_MEGABYTES * 1024 * 1024, mayBeMbox);
  for await (const { raw, bytes, number } of pieces) {
    const file = number ? `${path}#${number}` : path;
    const cause = raw ? whyNotMail(raw) : `it is larger than ${MAX_MESSAGE_MEGABYTES} MB`;
    yield raw && !cause ? { file, bytes, raw } : { file, bytes, cause, opened: true };
  }
}

/** Reading in step costs a fraction of what a stream does for the usual small file. */
function* chunksOf(path: string): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  try {
    const stats = fstatSync(descriptor);
    let left = stats.isFile() ? stats.size : Number.POSITIVE_INFINITY;
    while (left > 0) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      left -= length;
      // A short read from a pipe must not keep the whole buffer alive.
      yield length === chunk.length ? chunk : Buffer.from(chunk.subarray(0, length));
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Old Mac programs end each line with a lone CR. */
async function* withLineFeeds(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let loneReturns: boolean | undefined;
  for await (const chunk of chunks) {
    loneReturns ??= !chunk.includes("\n") && chunk.subarray(0, -1).includes("\r");
    yield loneReturns ? Buffer.from(chunk.toString("latin1").replaceAll("\r", "\n"), "latin1") : chunk;
  }
}

/** An archive or an Outlook .msg file would otherwise pass as a message with nothing wrong in it. */
function whyNotMail(raw: Buffer): string {
  const start = raw.toString("latin1", 0, SNIFFED_BYTES);
  if (raw.length <= SNIFFED_BYTES && !start.trim()) return "it is empty";
  const field = /^(?:\xef\xbb\xbf)?[a-z][\w.-]*[ \t]*:(?!\/\/)/im.exec(start);
  if (field && !start.slice(0, field.index).includes("\0")) return "";
  if (/^(?:\xff\xfe|\xfe\xff)/.test(start)) return "it is in UTF-16; save it as UTF-8";
  return "it has no mail headers; unpack an archive first, and save a message as .eml or mbox";
}
