// The SMTP proxy: admits connections, gives each a dialogue, and turns its results into replies.
// Whatever a step throws, the client gets an answer.
import type { Socket } from "node:net";
import type { Logger } from "pino";
import { SMTPServer, type SMTPServerOptions, type SMTPServerSession } from "smtp-server";
import type { SMTPConnectionOptions } from "smtp-server/lib/smtp-connection.js";
import { asMailError, MailError } from "../../delivery/mail-error.js";
import { listen } from "../../net/listen.js";
import { recipientCheck } from "./accepted-domains.js";
import { certificateRefresher, readCertificate } from "./certificate.js";
import { ClientLimits } from "./client-limits.js";
import { type ParsedPath, ProxyConnection } from "./connection.js";
import { Dialogue, type ProxyParts } from "./dialogue.js";
import { peersOf } from "./peers.js";
import { readBinaryProxyHeader } from "./proxy-header.js";

type Dependencies = Omit<ProxyParts, "peers" | "clientLimits" | "checkRecipient"> & { readonly logger: Logger };

export interface Proxy {
  readonly address: string;
  readonly connections: number;
  /** Takes no new mail, and lets messages under way finish within `limits.drain`. */
  close(): Promise<void>;
}

export async function startProxy(dependencies: Dependencies): Promise<Proxy> {
  const { config, logger } = dependencies;
  const server = new ProxyServer({
    ...dependencies,
    peers: peersOf(config.smtp, config),
    clientLimits: new ClientLimits(config.limits),
    checkRecipient: recipientCheck(config.domains),
  });
  server.on("error", (error) => logger.debug({ cause: error.message }, "An SMTP connection failed"));
  if (config.smtp.tls) {
    server.beforeGreeting = certificateRefresher(config.smtp.tls, (pair) => server.updateSecureContext(pair), logger);
  }
  return {
    address: await listen(server.server, config.smtp.listen, "smtp.listen"),
    get connections() {
      return server.connections.size;
    },
    close: () => server.drain(),
  };
}

function optionsFor({ config: { smtp, hostname, limits }, destination }: ProxyParts): SMTPServerOptions {
  const lacks = (extension: string): boolean => destination.extensions?.has(extension) === false;
  return {
    ...(smtp.tls && readCertificate(smtp.tls)),
    name: hostname,
    heloResponse: "%s",
    logger: false,
    authOptional: true,
    disableReverseLookup: true,
    useXClient: true,
    useXForward: true,
    maxClients: limits.connections,
    socketTimeout: limits.idle,
    hideENHANCEDSTATUSCODES: false,
    // We convert nothing and write no notifications, so we offer only what the next hop does.
    get hide8BITMIME() {
      return lacks("8BITMIME");
    },
    get hideSMTPUTF8() {
      return lacks("SMTPUTF8");
    },
    get hideDSN() {
      return lacks("DSN");
    },
    // Postfix bounces a queued message that is over the size that a content filter announces.
    get size() {
      const nextHop = Number(destination.extensions?.get("SIZE")) || limits.messageSize;
      return smtp.mode === "front" ? Math.min(limits.messageSize, nextHop) : undefined;
    },
  };
}

class ProxyServer extends SMTPServer {
  beforeGreeting: () => void = () => {};
  readonly #dialogues = new Map<SMTPServerSession, { dialogue: Dialogue; leave?: () => void }>();
  #draining = false;

  constructor(private readonly parts: ProxyParts) {
    super(optionsFor(parts));
  }

  override _expectsProxyHeader(socket: Socket): boolean {
    return this.parts.peers.sendsProxyLine(socket.remoteAddress ?? "");
  }

  override _handleProxy(...[socket, done]: Parameters<SMTPServer["_handleProxy"]>): void {
    if (this._expectsProxyHeader(socket)) readBinaryProxyHeader(socket, () => super._handleProxy(socket, done));
    else super._handleProxy(socket, done);
  }

  override connect(socket: Socket, options?: SMTPConnectionOptions | null): void {
    if (socket.destroyed) return;
    const connection = new ProxyConnection(this, socket, options);
    const dialogue = new Dialogue(connection, this.parts);
    this.connections.add(connection);
    this.#dialogues.set(connection.session, { dialogue });
    connection.on("error", (error) => this.emit("error", error));
    connection.onReset = () => {
      dialogue.reset();
      if (this.#draining) sayGoodbye(connection);
    };
    if (this.parts.peers.isOutside(connection.remoteAddress)) connection.init();
    else connection.greetAtOnce();
  }

  override onConnect(session: SMTPServerSession, done: (error?: Error) => void): void {
    const { peers, clientLimits, config } = this.parts;
    const address = session.remoteAddress;
    const entry = this.#dialogues.get(session);
    answer(done, async () => {
      if (!peers.mayConnect(address)) throw new MailError(421, "4.7.0", "This filter serves only its own mail server");
      if (this.connections.size > config.limits.connections) {
        throw new MailError(421, "4.3.2", "Too many connections, try again later");
      }
      if (entry && peers.isOutside(address)) entry.leave = clientLimits.connect(address);
      this.beforeGreeting();
      session.disabledCommands = [
        ...["AUTH", "WIZ", "SHELL", "KILL"],
        ...(config.smtp.tls ? [] : ["STARTTLS"]),
        ...(peers.mayXclient(address) ? [] : ["XCLIENT"]),
        ...(peers.mayXforward(address) ? [] : ["XFORWARD"]),
      ];
    });
  }

  /** AUTH is off, so this is only ever the LOGIN of a peer that may use XCLIENT. */
  override onAuth(...[{ username }, , done]: Parameters<SMTPServer["onAuth"]>): void {
    done(null, { user: username });
  }

  override onMailFrom(...[sender, session, done]: Parameters<SMTPServer["onMailFrom"]>): void {
    answer(done, () => this.#dialogueOf(session).mail((sender as ParsedPath).path));
  }

  override onRcptTo(...[recipient, session, done]: Parameters<SMTPServer["onRcptTo"]>): void {
    answer(done, () => this.#dialogueOf(session).recipient((recipient as ParsedPath).path));
  }

  override onData(...[stream, session, done]: Parameters<SMTPServer["onData"]>): void {
    answer(done, async () => `2.0.0 ${await this.#dialogueOf(session).data(stream)}`);
  }

  override onClose(session: SMTPServerSession): void {
    const entry = this.#dialogues.get(session);
    this.#dialogues.delete(session);
    entry?.dialogue.reset();
    entry?.leave?.();
  }

  async drain(): Promise<void> {
    this.#draining = true;
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const socket of this._pendingSockets.values()) socket.destroy();
    for (const { dialogue } of this.#dialogues.values()) if (dialogue.idle) sayGoodbye(dialogue.connection);
    const deadline = setTimeout(() => {
      for (const { dialogue } of this.#dialogues.values()) sayGoodbye(dialogue.connection);
    }, this.parts.config.limits.drain);
    await closed;
    clearTimeout(deadline);
  }

  #dialogueOf(session: SMTPServerSession): Dialogue {
    const dialogue = this.#dialogues.get(session)?.dialogue;
    if (!dialogue) throw new Error("The connection has closed");
    return dialogue;
  }
}

function sayGoodbye(connection: ProxyConnection): void {
  connection.send(421, "4.3.2 Shutting down, try again later");
  // A client that keeps an idle connection may not read it for minutes.
  connection._socket.destroySoon();
}

function answer<T>(done: (error?: Error, value?: T) => void, step: () => Promise<T>): void {
  const refuse = (cause: unknown): void => {
    const { code, status, message } = asMailError(cause);
    done(Object.assign(new Error(`${status} ${message}`), { responseCode: code }));
  };
  try {
    step().then((value) => done(undefined, value), refuse);
  } catch (error) {
    refuse(error);
  }
}
