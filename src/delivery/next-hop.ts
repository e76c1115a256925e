// Connections to the next hop: opens them, with TLS and XCLIENT, and keeps idle ones for the next message.
// A connection that has carried XCLIENT is never shared, as that identity lasts until it closes.
import { readFileSync } from "node:fs";
import { createSecureContext, type SecureContext } from "node:tls";
import { isLoopback } from "../net/networks.js";
import { UserError } from "../user-error.js";
import type { TcpEndpoint } from "../values.js";
import type { Destination, Origin, Path, Transaction } from "./destination.js";
import { MailError } from "./mail-error.js";
import { originCommands } from "./origin-command.js";
import { RelayTransaction } from "./relay-transaction.js";
import { type Reply, SmtpConnection } from "./smtp-connection.js";

export interface NextHopSettings {
  readonly tls?: "none" | "may" | "encrypt" | "verify" | undefined;
  readonly ca?: string | undefined;
  /** Milliseconds. */
  readonly timeout: number;
}

// Each connection keeps one of Postfix's 100 smtpd processes from other work, so slow clients may hold only some.
const MAX_IDLE_CONNECTIONS = 20;
const MAX_LINGERING_CONNECTIONS = 50;
const IDLE_TIMEOUT_MS = 2000;
const SWEEP_EVERY_MS = 1000;
const MAX_TRANSACTIONS_PER_CONNECTION = 100;

export class NextHop implements Destination {
  extensions: ReadonlyMap<string, string> | undefined;
  readonly #tls: NonNullable<NextHopSettings["tls"]>;
  /** Only where TLS is used, as loading the usual authorities costs tens of milliseconds. */
  readonly #secureContext: SecureContext | undefined;
  #idle: { connection: SmtpConnection; since: number }[] = [];
  /** Since when, oldest first. */
  readonly #lingering = new Map<() => void, number>();
  readonly #sweeper = setInterval(() => this.#dismissIdle(performance.now() - IDLE_TIMEOUT_MS), SWEEP_EVERY_MS).unref();
  #closed = false;

  constructor(
    private readonly endpoint: TcpEndpoint,
    private readonly hostname: string,
    private readonly settings: NextHopSettings,
  ) {
    this.#tls = settings.tls ?? (isLoopback(endpoint.host) ? "none" : "may");
    if (this.#tls === "none") return;
    try {
      this.#secureContext = createSecureContext(settings.ca ? { ca: readFileSync(settings.ca) } : {});
    } catch (error) {
      throw new UserError(
        `cannot read relay.ca (${(error as Error).message}); name a PEM file that this user can read`,
      );
    }
  }

  begin(sender: Path, origin?: Origin): Transaction {
    return new RelayTransaction(this, sender, origin);
  }

  async check(): Promise<void> {
    (await this.connect()).quit();
  }

  /** The server may have closed it a moment ago. */
  takeIdle(): SmtpConnection | undefined {
    return this.#idle.pop()?.connection;
  }

  /** Takes a connection without a transaction or a client's identity. */
  keep(connection: SmtpConnection): void {
    const worn = connection.refusals > 0 || connection.transactions >= MAX_TRANSACTIONS_PER_CONNECTION;
    if (worn || this.#closed || this.#idle.length >= MAX_IDLE_CONNECTIONS) connection.quit();
    else this.#idle.push({ connection, since: performance.now() });
  }

  linger(letGo: () => void): void {
    if (this.#lingering.size >= MAX_LINGERING_CONNECTIONS) this.#lingering.keys().next().value?.();
    this.#lingering.set(letGo, performance.now());
  }

  resume(letGo: () => void): void {
    this.#lingering.delete(letGo);
  }

  async connect(origin?: Origin): Promise<SmtpConnection> {
    const connection = new SmtpConnection(this.endpoint, this.settings.timeout);
    try {
      expect(220, await connection.reply(), "its greeting");
      expect(250, await connection.hello(this.hostname), "EHLO");
      await this.#secure(connection);
      this.extensions = connection.extensions;
      if (origin?.command === "XCLIENT") await this.#nameClient(connection, origin);
      return connection;
    } catch (error) {
      connection.destroy();
      throw error;
    }
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#sweeper);
    this.#dismissIdle(Number.POSITIVE_INFINITY);
  }

  async #secure(connection: SmtpConnection): Promise<void> {
    if (!this.#secureContext) return;
    const offered = connection.extensions.has("STARTTLS") && (await connection.command("STARTTLS")).code === 220;
    if (!offered && this.#tls === "may") return;
    if (!offered) throw notReady(`it offers no STARTTLS, which relay.tls: ${this.#tls} requires`);
    connection.secure(this.#secureContext, this.#tls === "verify");
    expect(250, await connection.hello(this.hostname), "EHLO");
  }

  async #nameClient(connection: SmtpConnection, origin: Origin): Promise<void> {
    const commands = originCommands(origin, connection.extensions);
    if (commands.length === 0) {
      const fix = "add this machine to its smtpd_authorized_xclient_hosts, or set relay.xclient: false";
      throw notReady(`it offers no XCLIENT, so it would take outside mail as local; ${fix}`);
    }
    for (const command of commands) expect(220, await connection.command(command), "XCLIENT");
    expect(250, await connection.hello(origin.client.helo ?? this.hostname), "EHLO");
  }

  #dismissIdle(before: number): void {
    for (const [letGo, since] of this.#lingering) if (since < before) letGo();
    for (const { connection, since } of this.#idle) if (since < before) connection.quit();
    this.#idle = this.#idle.filter(({ since }) => since >= before);
  }
}

/** A next hop that turns us away has said nothing about the message, so even its 5xx must not bounce it. */
function expect(code: number, reply: Reply, step: string): void {
  if (reply.code !== code) throw notReady(`${step} gave ${reply.code} ${reply.lines[0]}`);
}

function notReady(cause: string): MailError {
  return new MailError(451, "4.3.5", "The mail server is not ready, try again later", { cause: new Error(cause) });
}
