// An SMTP client that says exactly what a test tells it to.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { connect as connectTls, type TLSSocket } from "node:tls";

export interface Mail {
  raw: Buffer | string;
  from?: string;
  to?: string[];
}

export class SmtpClient {
  greeting = "";
  /** The reply to the last EHLO. */
  features = "";
  #input = "";
  #wake = () => {};

  private constructor(public socket: Socket) {
    this.#watch();
  }

  /** Reads the greeting and, after a 220, says EHLO. `first` goes before the greeting, as a PROXY line does. */
  static async connect(
    port: number,
    { first = "" as string | Buffer, localAddress = "127.0.0.1" } = {},
  ): Promise<SmtpClient> {
    const client = new SmtpClient(connect({ port, host: "127.0.0.1", localAddress, noDelay: true }));
    if (first) client.socket.write(typeof first === "string" ? `${first}\r\n` : first);
    client.greeting = await client.reply();
    if (client.greeting.startsWith("220")) await client.hello();
    return client;
  }

  async hello(name = "client.example"): Promise<string> {
    this.features = await this.say(`EHLO ${name}`);
    return this.features;
  }

  /** All lines of the next reply, or "closed". */
  async reply(): Promise<string> {
    for (;;) {
      const whole = /^(?:\d{3}-.*\r\n)*.*\r\n/.exec(this.#input)?.[0];
      if (whole) {
        this.#input = this.#input.slice(whole.length);
        return whole.trimEnd();
      }
      if (this.socket.destroyed) return "closed";
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  say(line: string): Promise<string> {
    this.socket.write(`${line}\r\n`);
    return this.reply();
  }

  /** Says MAIL, RCPT and DATA. Gives the 354, or the first refusal. */
  async begin({ from = "sender@supplier.example", to = ["you@example.org"] }: Partial<Mail> = {}): Promise<string> {
    for (const line of [`MAIL FROM:<${from}>`, ...to.map((address) => `RCPT TO:<${address}>`)]) {
      const reply = await this.say(line);
      if (!reply.startsWith("250")) return reply;
    }
    return this.say("DATA");
  }

  /** Writes a message and its final dot. */
  writeData(raw: Buffer | string): void {
    const text = Buffer.from(raw).toString("latin1");
    this.socket.write(`${text.replace(/(^|\n)\./g, "$1..")}${text.endsWith("\r\n") ? "" : "\r\n"}.\r\n`, "latin1");
  }

  /** Gives the reply to the final dot, or the first refusal. */
  async send(mail: Mail): Promise<string> {
    const reply = await this.begin(mail);
    if (!reply.startsWith("354")) return this.say("RSET").then(() => reply);
    this.writeData(mail.raw);
    return this.reply();
  }

  async startTls(): Promise<TLSSocket> {
    const reply = await this.say("STARTTLS");
    if (!reply.startsWith("220")) throw new Error(reply);
    const secure = connectTls({ socket: this.socket.removeAllListeners("data"), rejectUnauthorized: false });
    this.socket = secure;
    this.#watch();
    await once(secure, "secureConnect");
    await this.hello();
    return secure;
  }

  close(): void {
    this.socket.destroy();
  }

  #watch(): void {
    this.socket.on("error", () => {}).on("close", () => this.#wake());
    this.socket.on("data", (chunk) => {
      this.#input += chunk;
      this.#wake();
    });
  }
}

/** One message on a connection of its own. */
export async function sendMail(port: number, mail: Mail): Promise<string> {
  const client = await SmtpClient.connect(port);
  return client.send(mail).finally(() => client.close());
}
