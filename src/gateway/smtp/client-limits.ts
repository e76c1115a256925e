// Counts the connections, messages and refused recipients of each outside client, so that one cannot use up
// what is meant for all, or find the site's addresses by guessing.
import type { Config } from "../../config/schema.js";
import { MailError } from "../../delivery/mail-error.js";

const WINDOW_MS = 60_000;

export class ClientLimits {
  readonly #connections = new Map<string, number>();
  readonly #messages = new Map<string, number>();
  readonly #refusals = new Map<string, number>();
  #windowEnds = 0;

  constructor(private readonly limits: Config["limits"]) {}

  /** Gives the function to call when the connection has closed. */
  connect(address: string): () => void {
    const client = clientOf(address);
    const open = this.#connections.get(client) ?? 0;
    if (open >= this.limits.connectionsPerClient) {
      throw new MailError(421, "4.7.0", "Too many connections from your address, try again later");
    }
    this.#connections.set(client, open + 1);
    return () => {
      const left = (this.#connections.get(client) ?? 1) - 1;
      if (left > 0) this.#connections.set(client, left);
      else this.#connections.delete(client);
    };
  }

  beginMessage(address: string): void {
    this.#moveWindow();
    const client = clientOf(address);
    const sent = this.#messages.get(client) ?? 0;
    if (sent >= this.limits.messagesPerMinute) {
      throw new MailError(450, "4.7.1", "Too much mail from your address, try again later");
    }
    this.#messages.set(client, sent + 1);
  }

  /** Past the limit, known and unknown addresses get the same answer. Those accepted before still get the message. */
  beginRecipient(address: string): void {
    this.#moveWindow();
    if ((this.#refusals.get(clientOf(address)) ?? 0) < this.limits.refusalsPerMinute) return;
    throw new MailError(450, "4.7.1", "Too many refused recipients from your address, try again later");
  }

  recipientRefused(address: string): void {
    const client = clientOf(address);
    this.#refusals.set(client, (this.#refusals.get(client) ?? 0) + 1);
  }

  #moveWindow(): void {
    if (performance.now() < this.#windowEnds) return;
    this.#messages.clear();
    this.#refusals.clear();
    this.#windowEnds = performance.now() + WINDOW_MS;
  }
}

/** One IPv6 customer has a whole /64. */
function clientOf(address: string): string {
  if (!address.includes(":")) return address;
  const [front = [], back = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(Math.max(0, 8 - front.length - back.length)).fill("0");
  return [...front, ...zeros, ...back].slice(0, 4).join(":");
}
