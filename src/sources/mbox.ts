// Cuts a stream into messages: one, or many if it is an mbox (RFC 4155). It holds one message at a time, and none
// that is over the limit. Old mailboxes leave "From " in a text unquoted, so only a whole separator line counts.

export interface Piece {
  /** Undefined if the message is over the limit. */
  readonly raw: Buffer | undefined;
  /** How much of the stream it took up. */
  readonly bytes: number;
  /** Its place among several, from 1. */
  readonly number: number | undefined;
}

/** "From" with a date and its time, or with a sender at most, and then a header field. */
const SEPARATOR = /^From (?:[^\r\n]*\d:\d\d[^\r\n]*|(?:\S+@\S+|-|MAILER-DAEMON)? *)\r?\n(?=>?From |[!-9;-~]+:)/;
/** In a file that opens without a time, any word may stand for the sender. */
const UNDATED_SEPARATOR =
  /^From [^\r\n]*\r?\n(?=(?:from|received|return-path|delivered-to|date|subject|to|message-id|mime-version|x-[\w-]+):)/i;
const OPENING = /^(?:\xef\xbb\xbf)?\s*From (?!\s*:)[^\r\n]*\r?\n/;
const LOOKAHEAD_BYTES = 1024;
const NOTHING: Buffer = Buffer.alloc(0);

export async function* splitMessages(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  maxBytes: number,
  mayBeMbox: boolean,
): AsyncGenerator<Piece> {
  let isMbox: boolean | undefined = mayBeMbox ? undefined : false;
  let isDated = true;
  let unread = NOTHING;
  let parts: Buffer[] = [];
  let bytes = 0;
  let finished = 0;

  const take = (length: number): void => {
    bytes += length;
    if (bytes > maxBytes) parts = [];
    else parts.push(unread.subarray(0, length));
    unread = unread.subarray(length);
  };
  const finish = (last: boolean): Piece => {
    const whole = parts.length === 1 ? (parts[0] ?? NOTHING) : Buffer.concat(parts);
    const raw = bytes > maxBytes ? undefined : isMbox ? unquoted(whole) : whole;
    const piece = { raw, bytes, number: last && finished === 0 ? undefined : ++finished };
    [parts, bytes] = [[], 0];
    return piece;
  };
  function* cut(ended: boolean): Generator<Piece> {
    if (isMbox === undefined && !ended && unread.length < LOOKAHEAD_BYTES) return;
    if (isMbox === undefined) {
      const opening = OPENING.exec(unread.toString("latin1", 0, LOOKAHEAD_BYTES))?.[0];
      isMbox = opening !== undefined;
      isDated = /\d:\d\d/.test(opening ?? "");
      unread = unread.subarray(opening?.length);
    }
    const held = isMbox && !ended ? LOOKAHEAD_BYTES : 0;
    let at = isMbox ? unread.indexOf("\nFrom ") : -1;
    while (at >= 0 && at < unread.length - held) {
      const ahead = unread.toString("latin1", at + 1, at + LOOKAHEAD_BYTES);
      const separator = (SEPARATOR.exec(ahead) ?? (isDated ? null : UNDATED_SEPARATOR.exec(ahead)))?.[0];
      if (separator) {
        take(at + 1);
        unread = unread.subarray(separator.length);
        yield finish(false);
      }
      at = unread.indexOf("\nFrom ", separator ? 0 : at + 1);
    }
    if (unread.length > held) take(unread.length - held);
  }

  for await (const chunk of chunks) {
    unread = unread.length > 0 ? Buffer.concat([unread, chunk]) : chunk;
    yield* cut(false);
  }
  yield* cut(true);
  yield finish(true);
}

/** Without the quoting of "From " lines, and without the empty line that ends each message of an mbox. */
function unquoted(stored: Buffer): Buffer {
  const blank = /\n(\r?\n)$/.exec(stored.toString("latin1", Math.max(0, stored.length - 3)))?.[1] ?? "";
  const message = stored.subarray(0, stored.length - blank.length);
  if (!message.includes(">From ")) return message;
  return Buffer.from(message.toString("latin1").replace(/(?<=\n)>(?=>*From )/g, ""), "latin1");
}
