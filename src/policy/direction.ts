// Says whether mail is the site's own, on its way out. Only a network or a sign-in makes it so, never its sender's address.
import { domainOf, normaliseAddress } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import { inNetworks } from "../net/networks.js";

export type SiteNetworks = Readonly<
  Record<"trustedRelays" | "outgoingNetworks" | "ownNetworks" | "domains" | "localDomains", readonly string[]>
>;
/** The recipients are missing until the client has named them. */
type Sending = Omit<Envelope, "recipients"> & Partial<Envelope>;

export class Direction {
  readonly #isRelay: (address: string) => boolean;
  readonly #isOutgoing: (address: string) => boolean;
  readonly #mayRelay: (address: string) => boolean;
  readonly #ownEndings: readonly string[];

  constructor({ trustedRelays, outgoingNetworks, ownNetworks, domains, localDomains }: SiteNetworks) {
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
}
