// The way of a letter. A sign-in link goes to `relay.direct`, which takes mail only for mailboxes and expands no
// alias, so it reaches no group and no other site, whatever Postfix has in tables that Mailweir cannot read.
import type { Config } from "../../config/schema.js";
import { endpointOf, openDestination, type Port } from "../../delivery/deliver.js";
import { asMailError } from "../../delivery/mail-error.js";
import { SmtpConnection } from "../../delivery/smtp-connection.js";
import { headersOf } from "../../mail/first-headers.js";
import { headerValue } from "../../mail/header-block.js";
import { isLoopback } from "../../net/networks.js";
import type { Ownership } from "../../policy/ownership.js";
import type { Letter } from "./letter.js";

/** For a letter with a link that signs `user` in. Undefined if none may be sent. Rejects while the server is down. */
export async function signInRoute(
  config: Config,
  ownership: Ownership,
  user: string,
): Promise<{ to: string; direct: boolean } | undefined> {
  const to = ownership.finalAddressOf(user);
  if (ownership.holderOf(user).owner === user && (await hasMailbox(config, to))) return { to, direct: true };
  // Whom the site has named as an administrator or reviewer, it trusts wherever their mail goes.
  return ownership.isNamed(user) ? { to: user, direct: false } : undefined;
}

async function hasMailbox(config: Config, address: string): Promise<boolean> {
  if (!config.relay?.direct) return expandsNothing(config);
  const destination = openDestination(config, "direct");
  const transaction = destination.begin({ address: "", parameters: [] });
  try {
    await transaction.offer({ address, parameters: [] });
    return true;
  } catch (error) {
    // A fault of the connection has a cause, and says nothing about the address.
    if (asMailError(error).cause) throw error;
    return false;
  } finally {
    transaction.end();
    destination.close();
  }
}

/**
 * Without `relay.direct` nobody vouches for an address, and links go only where Mailweir is being tried out: into a
 * Maildir, or to a server on this machine that is not Postfix.
 */
export async function expandsNothing(config: Config): Promise<boolean> {
  const endpoint = endpointOf(config, "reinject");
  if (!config.relay || !endpoint) return true;
  if (!isLoopback(endpoint.host)) return false;
  const connection = new SmtpConnection(endpoint, config.relay.timeout);
  const { lines } = await connection.reply().finally(() => connection.quit());
  return !lines.join().includes("Postfix");
}

/** The way is kept in the letter (RFC 2156 5.3.4), so that every attempt of the outbox takes the same one. */
export const routeHeaders = ({ direct }: Letter): Record<string, string> => (direct ? { Sensitivity: "Private" } : {});

/** Only for mail that Mailweir wrote. */
export function portOfLetter(raw: Buffer): Port {
  return headerValue(headersOf(raw), "sensitivity") === "Private" ? "direct" : "reinject";
}
