// A mail server's connection to one front of the gateway. It is opened when needed, and kept until it breaks.
import { ANY_PORT, type Gateway } from "../../tests/support/gateway.js";
import { MilterClient } from "../../tests/support/milter-client.js";
import type { SmtpClient } from "../../tests/support/smtp-client.js";
import { type Mail, POLICY } from "./mail.js";

/** "balanced" is the proxy behind a load balancer, whose clients are outside and are named to the next hop. */
export type Route = "proxy" | "balanced" | "milter";

export interface Result {
  /** An SMTP reply, or "closed". The milter's acceptance and discard are "250". */
  readonly reply: string;
  /** What the milter left in the mail server's queue. */
  readonly queued?: { readonly recipients: readonly string[]; readonly raw: Buffer };
}

const BALANCER = "127.0.0.2";

/** Both fronts and link rewriting, with limits at their defaults. */
export const SETTINGS = {
  smtp: { listen: ANY_PORT, proxyFrom: [BALANCER] },
  milter: { listen: ANY_PORT },
  web: { listen: ANY_PORT, publicUrl: "https://review.example.org" },
  policy: POLICY,
};

let balancedClients = 0;

export class Sender {
  #client: SmtpClient | MilterClient | undefined;

  constructor(
    private readonly gateway: Gateway,
    readonly route: Route,
  ) {}

  async connect(): Promise<SmtpClient | MilterClient> {
    if (this.#client && !this.#client.socket.destroyed) return this.#client;
    const first = `PROXY TCP4 203.0.113.${(balancedClients++ % 250) + 1} 192.0.2.1 4321 25`;
    this.#client = await (this.route === "milter"
      ? MilterClient.connect(this.gateway.addresses.milter ?? "")
      : this.gateway.connect(this.route === "balanced" ? { first, localAddress: BALANCER } : {}));
    return this.#client;
  }

  /** `beforeEnd` runs when all that is left to send is the end of the message. */
  async send(mail: Mail, beforeEnd: (client: SmtpClient | MilterClient) => unknown = () => {}): Promise<Result> {
    try {
      const client = await this.connect();
      if (client instanceof MilterClient) {
        await client.begin(mail);
        await beforeEnd(client);
        const { answer, dropped, raw } = await client.end(mail);
        if (answer !== "accept") return { reply: answer === "discard" ? "250" : answer };
        return { reply: "250", queued: { recipients: mail.to.filter((to) => !dropped.includes(`<${to}>`)), raw } };
      }
      const reply = await client.begin(mail);
      if (!reply.startsWith("354")) {
        this.close();
        return { reply };
      }
      client.socket.write(mail.raw.toString("latin1").replaceAll("\n.", "\n.."), "latin1");
      await beforeEnd(client);
      return { reply: await client.say(".") };
    } catch (error) {
      if (this.#client?.socket.destroyed === false) throw error;
      return { reply: "closed" };
    }
  }

  close(): void {
    this.#client?.socket.destroy();
  }
}
