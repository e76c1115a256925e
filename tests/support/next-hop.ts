// A mail server for tests. It keeps what it is sent, and a script can change any reply.
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { freePort } from "./free-port.js";

export interface Delivery {
  sender: string;
  recipients: string[];
  /** Without dot-stuffing. */
  raw: Buffer;
  /** As it crossed the wire, without the final dot. */
  wire: Buffer;
  connection: Connection;
}

export interface Connection {
  commands: string[];
  secure: boolean;
  closed: boolean;
  socket: Socket;
}

/**
 * Gets each command, "" for the greeting, and "." with the message for the end of data.
 * Gives a reply, "drop", or nothing for the usual.
 */
export type Script = (command: string, delivery?: Delivery) => string | undefined | Promise<string | undefined>;

const EXTENSIONS = [
  ...["PIPELINING", "8BITMIME", "SMTPUTF8", "DSN", "SIZE 100000000"],
  ...["XCLIENT NAME ADDR PORT HELO LOGIN", "XFORWARD NAME ADDR PORT HELO IDENT"],
];

export class FakeNextHop {
  deliveries: Delivery[] = [];
  connections: Connection[] = [];
  script: Script = () => undefined;
  extensions = EXTENSIONS;
  /** Offers STARTTLS. */
  tls?: { cert: Buffer; key: Buffer };
  port = 0;
  readonly #server = createServer(
    { noDelay: true },
    (socket) => void this.#serve(socket).catch(() => socket.destroy()),
  );

  static async start(): Promise<FakeNextHop> {
    return new FakeNextHop().listen();
  }

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  get commands(): string[] {
    return this.connections.flatMap(({ commands }) => commands);
  }

  /** After `stop`, on the same port. */
  async listen(): Promise<this> {
    this.port ||= await freePort();
    await once(this.#server.listen(this.port, "127.0.0.1"), "listening");
    return this;
  }

  /** Drops its connections, and forgets what it got and what a test has set. */
  reset(): void {
    for (const { socket } of this.connections) socket.destroy();
    Object.assign(this, { deliveries: [], connections: [], script: () => undefined, extensions: EXTENSIONS });
  }

  async stop(): Promise<void> {
    for (const { socket } of this.connections) socket.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(socket: Socket): Promise<void> {
    const connection: Connection = { commands: [], secure: false, closed: false, socket };
    this.connections.push(connection);
    socket.on("close", () => Object.assign(connection, { closed: true }));
    let input = reader(socket);
    const answer = async (command: string, usual: string, delivery?: Delivery) => {
      const reply = (await this.script(command, delivery)) ?? usual;
      if (reply === "drop") throw new Error("dropped by the script");
      connection.socket.write(`${reply}\r\n`);
      return /^[23]/.test(reply);
    };
    let sender: string | undefined;
    let recipients: string[] = [];
    await answer("", "220 hop.example ESMTP");
    for (;;) {
      const command = (await input("\r\n")).toString().trimEnd();
      connection.commands.push(command);
      const verb = command.replace(/ .*/, "").toUpperCase();
      const address = /<(.*)>/.exec(command)?.[1] ?? "";
      if (verb === "EHLO") {
        const offered = ["hop.example", ...this.extensions, ...(this.tls && !connection.secure ? ["STARTTLS"] : [])];
        await answer(command, offered.map((line, i) => `250${i < offered.length - 1 ? "-" : " "}${line}`).join("\r\n"));
      } else if (verb === "MAIL") {
        if (await answer(command, sender === undefined ? "250 2.1.0 Ok" : "503 5.5.1 Nested MAIL")) sender = address;
      } else if (verb === "RCPT") {
        if (await answer(command, sender === undefined ? "503 5.5.1 Need MAIL" : "250 2.1.5 Ok"))
          recipients.push(address);
      } else if (verb === "DATA") {
        if (!(await answer(command, recipients.length > 0 ? "354 Go on" : "554 5.5.1 No valid recipients"))) continue;
        const wire = (await input("\r\n.\r\n")).subarray(0, -3);
        const raw = Buffer.from(wire.toString("latin1").replace(/(^|\r\n)\./g, "$1"), "latin1");
        const delivery = { sender: sender ?? "", recipients, raw, wire, connection };
        if (await answer(".", `250 2.0.0 Ok: queued as Q${this.deliveries.length + 1}`, delivery))
          this.deliveries.push(delivery);
        [sender, recipients] = [undefined, []];
      } else if (verb === "STARTTLS") {
        if (!(await answer(command, "220 Go on"))) continue;
        connection.socket = new TLSSocket(socket.removeAllListeners("data"), { isServer: true, ...this.tls });
        connection.secure = true;
        input = reader(connection.socket);
      } else {
        if (verb === "RSET") [sender, recipients] = [undefined, []];
        await answer(command, { XCLIENT: "220 hop.example ESMTP", QUIT: "221 Bye" }[verb] ?? "250 2.0.0 Ok");
      }
    }
  }
}

/** The function gives everything up to and including `end`. */
function reader(socket: Socket): (end: string) => Promise<Buffer> {
  const chunks: Buffer[] = [];
  let wake = () => {};
  socket.on("error", () => {}).on("close", () => wake());
  socket.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    wake();
  });
  return async (end) => {
    const taken: Buffer[] = [];
    let tail = Buffer.alloc(0);
    for (;;) {
      const chunk = chunks.shift();
      if (chunk) {
        const window = Buffer.concat([tail, chunk]);
        const found = window.indexOf(end);
        const cut = found + end.length - tail.length;
        if (found >= 0 && cut < chunk.length) chunks.unshift(chunk.subarray(cut));
        if (found >= 0) return Buffer.concat([...taken, chunk.subarray(0, cut)]);
        taken.push(chunk);
        tail = window.subarray(-end.length);
      } else if (socket.destroyed) throw new Error("closed");
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  };
}
