// Chooses where mail goes, and sends whole messages past Mailweir's own filter. Other people's mail goes back in the
// name of its client, so that the site's checks judge it as mail from outside, and its signer leaves it alone.
import { isAscii } from "node:buffer";
import type { Config } from "../config/schema.js";
import type { DsnOf } from "../mail/dsn.js";
import type { Envelope } from "../mail/envelope.js";
import { isPrivateAddress } from "../net/networks.js";
import { Direction, type SiteNetworks } from "../policy/direction.js";
import type { TcpEndpoint } from "../values.js";
import type { Destination, Origin, Path, Transaction } from "./destination.js";
import { asMailError, type MailError } from "./mail-error.js";
import { openMaildir } from "./maildir.js";
import { NextHop } from "./next-hop.js";

type Settings = Pick<Config, "relay" | "maildir" | "hostname">;

/** The keys of `relay` that name an smtpd. */
export type Port = "to" | "reinject" | "release" | "direct";

/** RFC 5737. OpenDKIM, Rspamd and Amavis sign for local clients, and take a missing address for a local one. */
const OUTSIDER = "192.0.2.0";

/**
 * Takes a message with the envelope that it came with. Only Mailweir's own mail names a `port`.
 * Resolves with the reply once all recipients have the message, but for those who were named to `refused`.
 * Rejects with a MailError, and then none has.
 */
export type Deliver = (
  envelope: Envelope & { readonly port?: Port; readonly dsnOf?: DsnOf },
  raw: Buffer,
  refused?: (recipient: string, error: MailError) => void,
) => Promise<string>;

/** Undefined where mail goes into a Maildir. */
export function endpointOf({ relay }: Pick<Config, "relay">, port: Port): TcpEndpoint | undefined {
  return relay?.[port] ?? (port === "to" ? undefined : (relay?.reinject ?? relay?.to));
}

export function openDestination({ relay, maildir, hostname }: Settings, port: Port): Destination {
  const endpoint = endpointOf({ relay }, port);
  return relay && endpoint ? new NextHop(endpoint, hostname, relay) : openMaildir(maildir as string);
}

/** Needs no running gateway, and leaves nothing open. */
export function createDeliver(settings: Settings & SiteNetworks): Deliver {
  const direction = new Direction(settings);
  return async (envelope, raw, refused) => {
    const { sender, recipients, port = "release", dsnOf } = envelope;
    let destination: Destination | undefined;
    let transaction: Transaction | undefined;
    try {
      destination = openDestination(settings, port);
      // Nobody can convert a released message, so a server without 8BITMIME gets it undeclared, as it came.
      // So it is with SMTPUTF8, without which Postfix still takes such addresses.
      const isPlainEnvelope = isAscii(Buffer.from(sender + recipients.join()));
      if (!isAscii(raw) || !isPlainEnvelope) await destination.check();
      const parameters = [
        ...(destination.extensions?.has("8BITMIME") ? ["BODY=8BITMIME"] : []),
        ...(!isPlainEnvelope && destination.extensions?.has("SMTPUTF8") ? ["SMTPUTF8"] : []),
        ...(dsnOf?.(recipients[0] ?? "")?.mail ?? []),
      ];
      const paths = recipients.map((address) => ({ address, parameters: dsnOf?.(address)?.rcpt ?? [] }));
      const origin = port === "release" && settings.relay?.release ? originOf(envelope, direction) : undefined;
      transaction = destination.begin({ address: sender, parameters }, origin);
      const taken = refused ? await takenAmong(paths, transaction, refused) : paths;
      return `250 ${await transaction.send(taken, [raw], () => false)}`;
    } catch (error) {
      throw asMailError(error);
    } finally {
      transaction?.end();
      destination?.close();
    }
  };
}

/** The site's own outgoing mail is signed as it would have been. */
function originOf(envelope: Envelope, direction: Direction): Origin {
  const isOutgoing = direction.isOutgoing(envelope);
  const { client } = envelope;
  const saslUser = isOutgoing ? envelope.saslUser : undefined;
  const looksLocal = !client || (isPrivateAddress(client.address) && !isOutgoing);
  return { command: "XCLIENT", client: looksLocal ? { address: OUTSIDER, helo: client?.helo } : client, saslUser };
}

/** Rejects if nobody is left. A fault of the connection has a cause, and holds for all. */
async function takenAmong(
  paths: readonly Path[],
  transaction: Transaction,
  refused: NonNullable<Parameters<Deliver>[2]>,
): Promise<Path[]> {
  const taken: Path[] = [];
  for (const path of paths) {
    try {
      await transaction.offer(path);
      taken.push(path);
    } catch (cause) {
      const error = asMailError(cause);
      if (error.cause || (taken.length === 0 && path === paths.at(-1))) throw error;
      refused(path.address, error);
    }
  }
  return taken;
}
