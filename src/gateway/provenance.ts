// Finds where a message really comes from, looking past the site's own relays, and whether it is outgoing mail.
// Only a network or a sign-in makes mail outgoing, never its sender's address.

import type { Config } from "../config/schema.js";
import type { Envelope } from "../mail/envelope.js";
import { headersOf } from "../mail/first-headers.js";
import { inNetworks } from "../net/networks.js";
import { clientIn } from "./received.js";

export class Provenance {
  readonly #isRelay: (address: string) => boolean;
  readonly #isOutgoing: (address: string) => boolean;

  constructor({ trustedRelays, outgoingNetworks }: Pick<Config, "trustedRelays" | "outgoingNetworks">) {
    this.#isRelay = inNetworks(trustedRelays);
    this.#isOutgoing = inNetworks(outgoingNetworks);
  }

  /** A backup MX may stand in the site's own network, and its mail is incoming all the same. */
  isOutgoing(envelope: Omit<Envelope, "recipients">): boolean {
    if (this.isRelayed(envelope)) return false;
    return envelope.saslUser !== undefined || this.#isOutgoing(envelope.client?.address ?? "");
  }

  isRelayed({ client }: Pick<Envelope, "client">): boolean {
    return client !== undefined && this.#isRelay(client.address);
  }

  /**
   * For mail that one of the site's servers handed over: gives the envelope with the client that the first of them
   * saw, or without a client if its Received line does not say.
   */
  behindRelays(envelope: Envelope, raw: Buffer): Envelope {
    for (const { name, value } of headersOf(raw)) {
      if (name !== "received") continue;
      const client = clientIn(value);
      // The lines below the first that no relay of ours wrote are the sender's to invent.
      if (!client || !this.#isRelay(client.address)) return { ...envelope, client };
    }
    return { ...envelope, client: undefined };
  }
}
