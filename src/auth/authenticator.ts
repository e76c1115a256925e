// The door to the sender checks. It loads mailauth only when they are turned on.
import type { DnsSettings } from "../config/sections/dns.js";
import type { Authentication } from "../detect/context.js";
import type { Envelope } from "../mail/envelope.js";
import type { ArcChain } from "./arc-chain.js";
import type { ClientNames } from "./confirm-name.js";

export interface Authenticated {
  readonly authentication: Authentication;
  /** The value of our Authentication-Results header. */
  readonly results: string;
  readonly arc: ArcChain;
}

export interface Authenticator {
  /** Ends within the DNS deadline. Neither a failure of DNS nor a malformed message makes it reject. */
  authenticate(raw: Buffer, envelope: Envelope): Promise<Authenticated>;
  /** The name of an IP address, and whether that name leads back to it. */
  confirmedName(address: string): Promise<ClientNames>;
}

export async function createAuthenticator(
  settings: DnsSettings,
  authservId: string,
): Promise<Authenticator | undefined> {
  if (!settings.enabled) return undefined;
  const [{ DnsCache }, { checkSender }, { confirmName }] = await Promise.all([
    import("./dns-cache.js"),
    import("./check-sender.js"),
    import("./confirm-name.js"),
  ]);
  const dns = new DnsCache(settings.servers, settings.timeout);
  const { trustedSealers } = settings;
  return {
    authenticate: (raw, envelope) =>
      dns.withDeadline((lookup) => checkSender(raw, envelope, { authservId, trustedSealers, lookup })),
    confirmedName: (address) => dns.withDeadline((lookup) => confirmName(address, lookup)),
  };
}
