// One outgoing SMTP connection: commands out, replies in, STARTTLS.
// Whatever goes wrong with the connection itself, silence included, is a temporary MailError.
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, type SecureContext } from "node:tls";
import type { TcpEndpoint } from "../values.js";
import { envelopeBytes } from "./envelope-text.js";
import { MailError } from "./mail-error.js";

export interface Reply {
  readonly code: number;
  /** Without their codes. */
  readonly lines: readonly string[];
}

/** Bytes. RFC 5321 4.5.3.1.5 allows 512 a line. */
const MAX_REPLY_SIZE = 64 * 1024;
const CONNECT_TIMEOUT_MS = 10_000;

export class SmtpConnection {
  /** The EHLO keywords, with their arguments. */
  extensions: ReadonlyMap<string, string> = new Map();
  /** Commands that were refused. Postfix slows down a connection that has had several. */
  refusals = 0;
  transactions = 0;
  timedOut = false;
  #socket: Socket;
  #failure: MailError | undefined;
  #input = "";
  readonly #waiting: { resolve(reply: Reply): void; reject(error: MailError): void }[] = [];
  readonly #silence: NodeJS.Timeout;

  constructor(
    private readonly endpoint: TcpEndpoint,
    timeoutMs: number,
  ) {
    const socket = connect({ ...endpoint, noDelay: true, timeout: CONNECT_TIMEOUT_MS });
    socket.once("connect", () => socket.setTimeout(0));
    socket.once("timeout", () => this.destroy(new Error("connecting timed out")));
    this.#socket = this.#watch(socket);
    this.#silence = setTimeout(() => {
      this.timedOut = this.#waiting.length > 0 || this.#socket.writableLength > 0;
      if (this.timedOut) this.destroy(new Error("no reply in time"));
    }, timeoutMs).unref();
  }

  get open(): boolean {
    return this.#failure === undefined;
  }

  /** The next reply: the greeting, or the answer to what is written next. */
  reply(): Promise<Reply> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#silence.refresh();
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  command(line: string): Promise<Reply> {
    const reply = this.reply();
    this.#socket.write(envelopeBytes(`${line}\r\n`), "latin1");
    return reply;
  }

  /** In one packet where the server allows it (RFC 2920). */
  async commands(lines: readonly string[]): Promise<Reply[]> {
    if (this.extensions.has("PIPELINING")) {
      const replies = lines.map(() => this.reply());
      this.#socket.write(envelopeBytes(`${lines.join("\r\n")}\r\n`), "latin1");
      return Promise.all(replies);
    }
    const replies: Reply[] = [];
    for (const line of lines) replies.push(await this.command(line));
    return replies;
  }

  /** Resolves once the system has taken the bytes. */
  write(bytes: Buffer): Promise<void> {
    this.#silence.refresh();
    return new Promise((resolve, reject) => {
      this.#socket.write(bytes, (error) => {
        if (error) this.destroy(error);
        if (this.#failure) reject(this.#failure);
        else resolve();
      });
    });
  }

  /** Writes the last bytes of a message, and waits for the answer. */
  finish(bytes: Buffer): Promise<Reply> {
    const reply = this.reply();
    this.#socket.write(bytes);
    return reply;
  }

  async hello(name: string): Promise<Reply> {
    const reply = await this.command(`EHLO ${name}`);
    const keywords = reply.code === 250 ? reply.lines.slice(1).map((line) => line.toUpperCase().split(" ")) : [];
    this.extensions = new Map(keywords.map(([keyword = "", ...rest]) => [keyword, rest.join(" ")]));
    return reply.code >= 500 ? this.command(`HELO ${name}`) : reply;
  }

  /** After the server's 220 to STARTTLS. A failed handshake fails the next command. */
  secure(secureContext: SecureContext, verify: boolean): void {
    const { host } = this.endpoint;
    // RFC 3207 4.2: nothing that came in the clear counts from here on.
    this.#input = "";
    this.#socket.removeAllListeners("data");
    const identity = isIP(host) ? { host } : { host, servername: host };
    const options = { socket: this.#socket, secureContext, rejectUnauthorized: verify, ...identity };
    this.#socket = this.#watch(connectTls(options));
  }

  quit(): void {
    const leave = (): void => this.destroy();
    this.#socket.unref();
    this.command("QUIT").then(leave, leave);
  }

  /** Without a final dot, the server drops a message that is under way (RFC 5321 4.1.1.10). */
  destroy(cause: Error = new Error("the connection was closed")): void {
    if (this.#failure) return;
    this.#failure = new MailError(451, "4.4.1", "The mail server is not available, try again later", { cause });
    clearTimeout(this.#silence);
    this.#socket.destroy();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }

  #watch(socket: Socket): Socket {
    socket.on("data", (chunk: Buffer) => this.#read(chunk.toString()));
    socket.on("error", (error) => this.destroy(error));
    return socket.on("close", () => this.destroy());
  }

  #read(text: string): void {
    this.#input += text;
    while (this.open) {
      const last = /(?:^|\n)(?!\d{3}-)[^\n]*\n/.exec(this.#input);
      if (!last) break;
      const end = last.index + last[0].length;
      const lines = this.#input.slice(0, end).trimEnd().split(/\r?\n/);
      this.#input = this.#input.slice(end);
      const code = Number(/^[2-5]\d\d(?= |$)/.exec(lines.at(-1) ?? ""));
      // A reply to nothing would be taken for the next command's, and 421 means that the server is leaving.
      if (code === 0 || code === 421 || this.#waiting.length === 0) this.destroy(new Error(`it said: ${lines[0]}`));
      if (code >= 400) this.refusals++;
      this.#waiting.shift()?.resolve({ code, lines: lines.map((line) => line.slice(4)) });
    }
    if (this.#input.length > MAX_REPLY_SIZE) this.destroy(new Error("its reply is too long"));
  }
}

/** The server's own refusal, to be passed on. A reply out of turn is a temporary fault. */
export function refusalOf({ code, lines }: Reply): MailError {
  const status = /^[45]\.\d{1,3}\.\d{1,3}(?= |$)/.exec(lines[0] ?? "")?.[0];
  const text = lines.map((line) => (status && line.startsWith(status) ? line.slice(status.length) : line).trim());
  if (code < 400) return new MailError(451, "4.5.0", `The mail server gave an unexpected ${code} reply`);
  return new MailError(code, status ?? `${Math.floor(code / 100)}.0.0`, text.join(" ").slice(0, 450));
}

export function isSuccess(reply: Reply): boolean {
  return reply.code < 300;
}
