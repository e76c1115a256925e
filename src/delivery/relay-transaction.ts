// One message on its way to the next hop. Recipients are put to it as they arrive, and the envelope is
// said again whenever the connection was lost or let go, or some recipients have since been held.
import type { Origin, Path, Transaction } from "./destination.js";
import { dataBlocks } from "./dot-stuffing.js";
import { clientGone, MailError } from "./mail-error.js";
import { originCommands } from "./origin-command.js";
import { isSuccess, type Reply, refusalOf, type SmtpConnection } from "./smtp-connection.js";

interface Connections {
  takeIdle(): SmtpConnection | undefined;
  connect(origin?: Origin): Promise<SmtpConnection>;
  keep(connection: SmtpConnection): void;
  /** While a transaction waits for its client, it may be told to give up its connection. */
  linger(letGo: () => void): void;
  resume(letGo: () => void): void;
}

const EXTENSION_OF_PARAMETER: Readonly<Record<string, string>> = {
  SIZE: "SIZE",
  BODY: "8BITMIME",
  SMTPUTF8: "SMTPUTF8",
  RET: "DSN",
  ENVID: "DSN",
  NOTIFY: "DSN",
  ORCPT: "DSN",
};

export class RelayTransaction implements Transaction {
  #connection: SmtpConnection | undefined;
  /** Whom the next hop has accepted since MAIL; undefined when it has no transaction. */
  #stated: Path[] | undefined;
  #busy = false;
  #ended = false;

  constructor(
    private readonly connections: Connections,
    private readonly sender: Path,
    private readonly origin: Origin | undefined,
  ) {}

  offer(recipient: Path): Promise<void> {
    return this.#using(async () => {
      const [reply] = await this.#state([recipient], []);
      if (reply && !isSuccess(reply)) throw refusalOf(reply);
    });
  }

  send(recipients: readonly Path[], pieces: readonly Buffer[], cancelled: () => boolean): Promise<string> {
    const stop = (): boolean => this.#ended || cancelled();
    return this.#using(async () => {
      if (stop()) throw clientGone();
      const stated = this.#stated ?? [];
      if (stated.length !== recipients.length || stated.some((path, i) => path !== recipients[i])) this.#letGo();
      const replies = await this.#state(recipients, ["DATA"]);
      const connection = this.#connection as SmtpConnection;
      try {
        const proceed = replies.pop() as Reply;
        const refused = replies.find((reply) => !isSuccess(reply));
        // One reply answers for all, and a 5xx would bounce the message for those who can still get it.
        if (refused && recipients.length > 1) throw new MailError(451, "4.3.0", refusalOf(refused).message);
        if (refused || proceed.code !== 354) throw refusalOf(refused ?? proceed);
        const reply = await transmit(connection, pieces, stop);
        this.#stated = undefined;
        if (!isSuccess(reply)) throw refusalOf(reply);
        return reply.lines.join(" ").replace(/^2\.\d+\.\d+ /, "");
      } finally {
        if (this.#stated) connection.destroy();
        this.#stated = undefined;
      }
    });
  }

  end(): void {
    this.#ended = true;
    if (!this.#busy) this.#letGo();
  }

  async #using<T>(work: () => Promise<T>): Promise<T> {
    this.#busy = true;
    this.connections.resume(this.#letGo);
    try {
      return await work();
    } finally {
      this.#busy = false;
      if (this.#ended || !this.#stated) this.#letGo();
      else this.connections.linger(this.#letGo);
    }
  }

  /** Gives the replies to RCPT for those who are new to the next hop, and then to `after`. */
  async #state(recipients: readonly Path[], after: readonly string[]): Promise<Reply[]> {
    this.#connection ??= this.origin?.command === "XCLIENT" ? undefined : this.connections.takeIdle();
    if (this.#connection) {
      try {
        return await this.#stateOn(this.#connection, recipients, after);
      } catch (error) {
        // The server may have closed a connection that lay idle, and nothing has been sent on it yet.
        if (this.#connection.open || this.#connection.timedOut) throw error;
        this.#letGo();
      }
    }
    this.#connection = await this.connections.connect(this.origin);
    return this.#stateOn(this.#connection, recipients, after);
  }

  async #stateOn(connection: SmtpConnection, wanted: readonly Path[], after: readonly string[]): Promise<Reply[]> {
    const known = new Set(this.#stated);
    const recipients = wanted.filter((path) => !known.has(path));
    const opening = this.#stated ? [] : this.#opening(connection);
    const naming = recipients.map((path) => `RCPT TO:${written(path, connection)}`);
    const replies = await connection.commands([...opening, ...naming, ...after]);
    const toMail = replies.splice(0, opening.length).at(-1);
    if (toMail && !isSuccess(toMail)) throw refusalOf(toMail);
    this.#stated ??= [];
    this.#stated.push(...recipients.filter((_, i) => isSuccess(replies[i] as Reply)));
    return replies;
  }

  #opening(connection: SmtpConnection): string[] {
    const mail = `MAIL FROM:${written(this.sender, connection)}`;
    const forward = this.origin?.command === "XFORWARD" ? originCommands(this.origin, connection.extensions) : [];
    connection.transactions++;
    return [...forward, mail];
  }

  readonly #letGo = (): void => {
    this.connections.resume(this.#letGo);
    const connection = this.#connection;
    const inTransaction = this.#stated !== undefined;
    this.#connection = this.#stated = undefined;
    if (!connection?.open) return;
    if (this.origin?.command === "XCLIENT") connection.quit();
    else if (!inTransaction) this.connections.keep(connection);
    else {
      connection.command("RSET").then(
        () => this.connections.keep(connection),
        () => {},
      );
    }
  };
}

async function transmit(connection: SmtpConnection, pieces: readonly Buffer[], stop: () => boolean): Promise<Reply> {
  for (const { bytes, last } of dataBlocks(pieces)) {
    if (stop()) break;
    if (last) return connection.finish(bytes);
    await connection.write(bytes);
  }
  throw clientGone();
}

/** Leaves out the hints that the server does not know, but never hands it content that it has not agreed to. */
function written({ address, parameters }: Path, { extensions }: SmtpConnection): string {
  const known = parameters.filter((parameter) => {
    const extension = EXTENSION_OF_PARAMETER[parameter.replace(/=.*/, "").toUpperCase()] ?? "";
    if (extensions.has(extension) || !/^(?:SMTPUTF8|BODY=8BITMIME)$/i.test(parameter)) return extensions.has(extension);
    // Temporary, because the next attempt will not be offered the extension, and can convert the message.
    throw new MailError(451, "4.6.3", `The mail server does not support ${extension}`);
  });
  return [`<${address}>`, ...known].join(" ");
}
