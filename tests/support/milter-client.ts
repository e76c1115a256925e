// Plays the mail server's side of the milter protocol, and makes the changes that it is told to as Postfix does.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { encodePackets, type Packet, PacketReader, type Reply, stringsOf } from "../../src/gateway/milter/packet.js";

export const ALL_FLAGS = 0x1fffff;
export const LEADING_SPACE = 0x100000;
const NO_ANSWER: Record<string, number> = {
  L: 0x80,
  C: 0x1000,
  H: 0x2000,
  M: 0x4000,
  R: 0x8000,
  N: 0x40000,
  B: 0x80000,
};
const NO_END_OF_HEADERS = 0x40;

type Header = [name: string, value: string];

export interface MilterMail {
  raw: Buffer | string;
  from?: string;
  to?: string[];
  saslUser?: string;
  chunkBytes?: number;
}

export class MilterClient {
  flags = 0;
  readonly closed: Promise<unknown>;
  readonly #packets: Packet[] = [];
  #wake = () => {};

  private constructor(readonly socket: Socket) {
    const reader = new PacketReader();
    socket.on("data", (chunk) => {
      this.#packets.push(...reader.read(chunk));
      this.#wake();
    });
    socket.on("error", () => {});
    this.closed = new Promise((resolve) => socket.on("close", resolve)).then(() => this.#wake());
  }

  /** `address` is "host:port" or "unix:/path". */
  static async connect(address: string, { offer = ALL_FLAGS, client = "203.0.113.7" } = {}): Promise<MilterClient> {
    const [host, rest = ""] = address.split(":");
    const socket = connect(host === "unix" ? { path: rest } : { host, port: Number(rest), noDelay: true });
    const milter = new MilterClient(socket);
    await once(socket, "connect");
    milter.write(["O", 6, 0x1ff, offer]);
    milter.flags = (await milter.next()).data.readUInt32BE(8);
    await milter.say("C", "mx.sender.example", Buffer.from([client.includes(":") ? 0x36 : 0x34, 16, 225]), client);
    await milter.say("H", "helo.sender.example");
    return milter;
  }

  write(...packets: Reply[]): void {
    this.socket.write(encodePackets(packets));
  }

  async next(): Promise<Packet> {
    for (;;) {
      const packet = this.#packets.shift();
      if (packet) return packet;
      if (this.socket.destroyed) throw new Error("The milter closed the connection");
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  async say(...packet: Reply): Promise<void> {
    this.write(packet);
    if (this.flags & (NO_ANSWER[packet[0]] ?? 0)) return;
    const { code } = await this.next();
    if (code !== "c") throw new Error(`The milter answered ${packet[0]} with ${code}`);
  }

  /** Everything but the end of the message. */
  async begin({
    raw,
    from = "bounce@sender.example",
    to = ["you@example.org"],
    saslUser,
    chunkBytes = 65535,
  }: MilterMail) {
    // Postfix leaves the macro out for a stranger, and Rspamd takes even an empty one for a user.
    this.write(["D", Buffer.from("M"), ...(saslUser === undefined ? [] : ["{auth_authen}", saslUser])]);
    await this.say("M", `<${from}>`);
    for (const recipient of to) await this.say("R", Buffer.from(`<${recipient}>\0`));
    const { headers, body } = split(raw);
    for (const [name, value] of headers) {
      await this.say(
        "L",
        name,
        (this.flags & LEADING_SPACE ? value : value.replace(/^ /, "")).replaceAll("\r\n", "\n"),
      );
    }
    if (!(this.flags & NO_END_OF_HEADERS)) await this.say("N");
    for (let at = 0; at < body.length; at += chunkBytes) await this.say("B", body.subarray(at, at + chunkBytes));
  }

  /** `answer` is "accept", "discard" or an SMTP reply, and `raw` the message as it then stands in the queue. */
  async end(mail: MilterMail) {
    this.write(["D", Buffer.from("E"), "i", "4QUEUE1"], ["E"]);
    const { headers, body } = split(mail.raw);
    const chunks: Buffer[] = [];
    const dropped: string[] = [];
    for (;;) {
      const { code, data } = await this.next();
      if (code === "p") continue;
      if (code === "b") chunks.push(data);
      else if (code === "-") dropped.push(data.subarray(0, -1).toString());
      else if (code === "h") headers.push(stringsOf(data) as Header);
      else if (code === "i" || code === "m") {
        const [name = "", sent = ""] = stringsOf(data, 4);
        if (sent.includes("\r")) throw new Error("A header is folded with LF alone");
        const header: Header = [name, (this.flags & LEADING_SPACE ? "" : " ") + sent.replaceAll("\n", "\r\n")];
        const index = data.readUInt32BE(0);
        const namesakes = headers.filter(([other]) => other.toLowerCase() === name.toLowerCase());
        if (code === "i") headers.splice(index, 0, header);
        else headers.splice(headers.indexOf(namesakes[index - 1] as Header), 1, ...(sent ? [header] : []));
      } else {
        const head = Buffer.from(`${headers.map((header) => `${header.join(":")}\r\n`).join("")}\r\n`, "latin1");
        const answer = { a: "accept", d: "discard", t: "451" }[code] ?? stringsOf(data).join();
        return { answer, dropped, chunks, raw: Buffer.concat([head, ...(chunks.length > 0 ? chunks : [body])]) };
      }
    }
  }

  async send(mail: MilterMail) {
    await this.begin(mail);
    return this.end(mail);
  }
}

function split(message: Buffer | string) {
  const raw = Buffer.from(message);
  const end = raw.indexOf("\r\n\r\n");
  const fields = raw.toString("latin1", 0, end).split(/\r\n(?![ \t])/);
  const headers = fields.map(
    (field): Header => [field.slice(0, field.indexOf(":")), field.slice(field.indexOf(":") + 1)],
  );
  return { headers, body: raw.subarray(end + 4) };
}
