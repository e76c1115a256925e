// Stands between Mailweir and Dovecot, so that something can be made to happen in the middle of their dialogue.
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import type { Dovecot } from "./dovecot.js";

export class ImapRelay {
  /** Sees what Mailweir sends, which waits until this has ended. If it gives true, the connection is cut instead. */
  intercept: (command: string) => unknown = () => false;

  readonly #server = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: this.dovecot.imapPort, host: "127.0.0.1", noDelay: true });
    server.pipe(client);
    let passed: Promise<unknown> = Promise.resolve();
    client.on("data", (bytes) => {
      passed = passed.then(async () =>
        (await this.intercept(`${bytes}`)) === true ? server.destroy() : server.write(bytes),
      );
    });
    for (const socket of [client, server])
      socket.on("error", () => {}).on("close", () => passed.then(() => [client, server].map((each) => each.end())));
  });

  private constructor(private readonly dovecot: Dovecot) {}

  static async before(dovecot: Dovecot): Promise<ImapRelay> {
    const relay = new ImapRelay(dovecot);
    await once(relay.#server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  /** The section `mailboxes` of Mailweir's configuration. */
  get access() {
    return { ...this.dovecot.access, url: `imap://127.0.0.1:${(this.#server.address() as AddressInfo).port}` };
  }

  close(): void {
    this.#server.close();
  }
}
