// Finds where a message really comes from, looking past the site's own relays, and whether it is outgoing mail.
// Only a network or a sign-in makes mail outgoing, never its sender's address.

import type { Config } from "../config/schema.js";
import { domainOf, normaliseAddress } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import { headersOf } from "../mail/first-headers.js";
import { inNetworks } from "../net/networks.js";
import { clientIn } from "./received.js";

type Settings = Pick<Config, "trustedRelays" | "outgoingNetworks" | "ownNetworks" | "domains" | "localDomains">;
/** The recipients are missing until the client has named them. */
type Sending = Omit<Envelope, "recipients"> & Partial<Envelope>;

export class Provenance {
  readonly #isRelay: (address: string) => boolean;
  readonly #isOutgoing: (address: string) => boolean;
  readonly #mayRelay: (address: string) => boolean;
  readonly #ownEndings: readonly string[];

  constructor({ trustedRelays, outgoingNetworks, ownNetworks, domains, localDomains }: Settings) {
    this.#isRelay = inNetworks(trustedRelays);
    this.#isOutgoing = inNetworks(outgoingNetworks);
    // Without `domains`, every domain is the site's.
    this.#mayRelay = inNetworks(domains.length > 0 ? ownNetworks : []);
    this.#ownEndings = [...domains, ...localDomains].map((domain) => `.${domain}`);
  }

  /** A backup MX may stand in the site's own network, and its mail for the site is incoming all the same. */
  isOutgoing(envelope: Sending): boolean {
    const outward = this.relayedOutward(envelope);
    if (outward.length > 0 && outward.length === envelope.recipients?.length) return true;
    if (this.isRelayed(envelope)) return false;
    return envelope.saslUser !== undefined || this.#isOutgoing(envelope.client?.address ?? "");
  }

  /** The recipients elsewhere, if the client is the site's own. For them the message is outgoing, whoever else gets it. */
  relayedOutward({ client, recipients = [] }: Sending): string[] {
    if (!client || !this.#mayRelay(client.address)) return [];
    return recipients.filter((recipient) => {
      // Postfix may take a bare name, an address literal and a subdomain for its own.
      const domain = `.${domainOf(normaliseAddress(recipient))}`;
      return /^(\.[\w-]+){2,}$/.test(domain) && !this.#ownEndings.some((ending) => domain.endsWith(ending));
    });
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
