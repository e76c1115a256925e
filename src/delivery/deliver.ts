// Chooses where mail goes, and sends whole messages (releases and reports) past the filter.
import { isAscii } from "node:buffer";
import type { Config } from "../config/schema.js";
import type { Envelope } from "../mail/envelope.js";
import type { Destination } from "./destination.js";
import { asMailError } from "./mail-error.js";
import { openMaildir } from "./maildir.js";
import { NextHop } from "./next-hop.js";

type Settings = Pick<Config, "relay" | "maildir" | "hostname">;

/** Resolves with the reply once all recipients have the message. Rejects with a MailError, and then none has. */
export type Deliver = (envelope: Pick<Envelope, "sender" | "recipients">, raw: Buffer) => Promise<string>;

/** `to` takes filtered mail from the proxy, and `reinject` takes mail that must not be filtered again. */
export function openDestination({ relay, maildir, hostname }: Settings, port: "to" | "reinject"): Destination {
  const endpoint = relay?.[port] ?? relay?.to;
  return relay && endpoint ? new NextHop(endpoint, hostname, relay) : openMaildir(maildir as string);
}

/** Needs no running gateway, and leaves nothing open. */
export function createDeliver(settings: Settings): Deliver {
  return async ({ sender, recipients }, raw) => {
    let destination: Destination | undefined;
    try {
      destination = openDestination(settings, "reinject");
      // Nobody can convert a released message, so a server without 8BITMIME gets it undeclared, as it came.
      if (!isAscii(raw)) await destination.check();
      const parameters = [
        ...(destination.extensions?.has("8BITMIME") ? ["BODY=8BITMIME"] : []),
        ...(isAscii(Buffer.from(sender + recipients.join())) ? [] : ["SMTPUTF8"]),
      ];
      const paths = recipients.map((address) => ({ address, parameters: [] }));
      return `250 ${await destination.begin({ address: sender, parameters }).send(paths, [raw], () => false)}`;
    } catch (error) {
      throw asMailError(error);
    } finally {
      destination?.close();
    }
  };
}
