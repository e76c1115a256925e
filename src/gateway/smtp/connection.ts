// One client's connection: smtp-server's, changed where a proxy needs more than its callbacks give.
// Addresses, parameters and status codes stay as written, and XFORWARD lasts for one message.
import type { SMTPServerAddress } from "smtp-server";
import { SMTPConnection } from "smtp-server/lib/smtp-connection.js";
import type { Path } from "../../delivery/destination.js";
import type { Client } from "../../mail/envelope.js";
import { parsePath } from "./path.js";

export interface ParsedPath extends SMTPServerAddress {
  readonly path: Path;
}

export interface Forwarded {
  readonly client: Client | undefined;
  readonly port: number | undefined;
  readonly queueId: string | undefined;
}

type Attributes = ReadonlyMap<string, string | number | false>;

export class ProxyConnection extends SMTPConnection {
  /** Runs whenever a transaction is over: after DATA, RSET, EHLO, STARTTLS and at the close. */
  onReset: () => void = () => {};

  /** The client, as the socket, a PROXY line or XCLIENT has it. */
  get client(): Client {
    return clientOf(this.remoteAddress, textOf(this._xClient, "NAME"), textOf(this._xClient, "HELO") ?? this.#helo);
  }

  get saslUser(): string | undefined {
    return textOf(this._xClient, "LOGIN");
  }

  /** The client can no longer be told anything. */
  get gone(): boolean {
    return this._closed || this._closing || this._socket.readyState !== "open";
  }

  get #helo(): string | undefined {
    return this.hostNameAppearsAs || undefined;
  }

  /** Without smtp-server's pause for catching clients that talk too soon, which costs each connection 100 ms. */
  greetAtOnce(): void {
    this._setListeners(() => this.connectionReady());
  }

  /** A client that says QUIT and leaves while we work is noticed only if its socket is being read. */
  listenForClose(): void {
    this._socket.resume();
  }

  /** What XFORWARD said since the last message. */
  takeForwarded(): Forwarded | undefined {
    const said = this._xForward;
    if (said.size === 0) return undefined;
    const address = textOf(said, "ADDR");
    const client = address ? clientOf(address, textOf(said, "NAME"), textOf(said, "HELO")) : undefined;
    const forwarded = { client, port: Number(said.get("PORT")) || undefined, queueId: textOf(said, "IDENT") };
    said.clear();
    return forwarded;
  }

  /** smtp-server would let the forwarded client replace the peer for the rest of the connection. */
  override handler_XFORWARD(command: Buffer, callback: () => void): void {
    const { remoteAddress, remotePort, hostNameAppearsAs, clientHostname } = this;
    super.handler_XFORWARD(command, () => {
      Object.assign(this, { remoteAddress, remotePort, hostNameAppearsAs, clientHostname });
      callback();
    });
  }

  /**
   * smtp-server decodes punycode and xtext, and refuses quoted local parts and many 8-bit bytes, so it gets to check
   * only the parameters that hold no address.
   */
  override _parseAddressCommand(name: string, command: Buffer | string): ParsedPath | false {
    const text = command.toString("latin1");
    const path = text.toLowerCase().startsWith(name) ? parsePath(text) : undefined;
    const parameters = path?.parameters.filter((parameter) => !/^(?:ORCPT|AUTH)=/i.test(parameter)) ?? [];
    const checked = super._parseAddressCommand(name, [`${name}:<>`, ...parameters].join(" "));
    return path && checked ? { ...checked, address: path.address, path } : false;
  }

  override send(code: number, text?: string | string[] | null, context?: string | false): void {
    const hasStatus = typeof text === "string" && /^[245]\.\d+\.\d+ /.test(text);
    super.send(code, text, hasStatus ? false : context);
  }

  override _resetSession(): void {
    super._resetSession();
    this.onReset();
  }
}

function textOf(attributes: Attributes, name: string): string | undefined {
  return String(attributes.get(name) || "") || undefined;
}

function clientOf(address: string, name: string | undefined, helo: string | undefined): Client {
  return { address, ...(name && name !== "unknown" && { name }), ...(helo && { helo }) };
}
