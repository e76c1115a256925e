// The milter wire format: a length of four bytes, one letter, and data. Packets come out the same however the
// stream was cut, and no length that a peer names can make us hold more than one packet's limit.

/** The largest piece of body that libmilter and Postfix put in a packet. */
export const MAX_CHUNK_BYTES = 65_535;
/** Postfix sends a header whole, and cuts it at `header_size_limit`, which is 100 KB unless raised. */
export const MAX_PACKET_BYTES = 2 * 1024 * 1024;
const LENGTH_BYTES = 4;
const NOTHING = Buffer.alloc(0);

/** A place in what was read. A message has dozens of headers, and a view of each costs more than reading its text. */
export class Packet {
  readonly code: string;

  constructor(
    private readonly input: Buffer,
    private readonly start: number,
    private readonly end: number,
  ) {
    this.code = String.fromCharCode(input[start] ?? 0);
  }

  get data(): Buffer {
    return this.input.subarray(this.start + 1, this.end);
  }

  /** The data as latin1, so that every byte is kept. */
  get text(): string {
    return this.input.toString("latin1", this.start + 1, this.end);
  }
}

/** The peer does not speak the protocol, so the connection cannot go on. */
export class MilterProtocolError extends Error {
  override readonly name = "MilterProtocolError";
}

export class PacketReader {
  #unread: Buffer = NOTHING;
  /** A packet that spans several reads, with its length field, and how much of it has come. */
  #partial: Buffer | undefined;
  #filled = 0;
  /** Earlier such packets: the one that the last read gave, and one that is free to be written over. */
  #given: Buffer | undefined;
  #spare: Buffer | undefined;

  /** Says that no packet read so far is needed any more. A long body then passes through two buffers in turn. */
  release(): void {
    this.#spare = this.#partial && (this.#given ?? this.#spare);
    this.#given = undefined;
  }

  /** Packets that lie within one read share its memory. */
  read(chunk: Buffer): Packet[] {
    const packets: Packet[] = [];
    const input = this.#unread.length > 0 ? Buffer.concat([this.#unread, chunk]) : chunk;
    let at = 0;
    if (this.#partial) {
      at = input.copy(this.#partial, this.#filled);
      this.#filled += at;
      if (this.#filled < this.#partial.length) return packets;
      packets.push(new Packet(this.#partial, LENGTH_BYTES, this.#filled));
      this.#given = this.#partial;
      this.#partial = undefined;
    }
    while (input.length - at >= LENGTH_BYTES) {
      const length = input.readUInt32BE(at);
      if (length === 0 || length > MAX_PACKET_BYTES) throw new MilterProtocolError(`a packet of ${length} bytes`);
      const end = at + LENGTH_BYTES + length;
      if (end <= input.length) packets.push(new Packet(input, at + LENGTH_BYTES, end));
      else {
        this.#partial = this.#spare?.length === end - at ? this.#spare : Buffer.allocUnsafe(end - at);
        this.#spare = undefined;
        this.#filled = input.copy(this.#partial, 0, at);
      }
      at = Math.min(end, input.length);
    }
    this.#unread = at === input.length ? NOTHING : input.subarray(at);
    return packets;
  }
}

/** A number takes four bytes, a string is written as latin1 and ended with NUL, and bytes go as they are. */
export type Field = number | string | Uint8Array;
export type Reply = readonly [code: string, ...fields: Field[]];

/** All packets in one buffer, so that an answer costs one write. */
export function encodePackets(replies: readonly Reply[]): Buffer {
  const output = Buffer.allocUnsafe(replies.reduce((size, reply) => size + LENGTH_BYTES + sizeOf(reply), 0));
  let at = 0;
  for (const reply of replies) {
    at = output.writeUInt32BE(sizeOf(reply), at);
    output[at++] = reply[0].charCodeAt(0);
    for (let index = 1; index < reply.length; index++) {
      const field = reply[index] ?? NOTHING;
      if (typeof field === "number") at = output.writeUInt32BE(field, at);
      else if (typeof field === "string") at += output.write(`${field}\0`, at, "latin1");
      else {
        output.set(field, at);
        at += field.length;
      }
    }
  }
  return output;
}

function sizeOf(reply: Reply): number {
  // The code is the one string without a NUL.
  return reply.reduce<number>(
    (size, field) => size + (typeof field === "number" ? 4 : field.length + (typeof field === "string" ? 1 : 0)),
    -1,
  );
}

/** The NUL-ended strings of a packet, as latin1 so that every byte is kept. */
export function stringsOf(data: Buffer, start = 0): string[] {
  const strings = data.toString("latin1", start).split("\0");
  if (strings.pop() !== "") throw new MilterProtocolError("a string without its end");
  return strings;
}
