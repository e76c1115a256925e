// Finds where a message really comes from, looking past the site's own relays.
import type { Envelope } from "../mail/envelope.js";
import { headersOf } from "../mail/first-headers.js";
import { Direction } from "../policy/direction.js";
import { clientIn } from "./received.js";

export class Provenance extends Direction {
  /**
   * For mail that one of the site's servers handed over: gives the envelope with the client that the first of them
   * saw, or without a client if its Received line does not say.
   */
  behindRelays(envelope: Envelope, raw: Buffer): Envelope {
    for (const { name, value } of headersOf(raw)) {
      if (name !== "received") continue;
      const client = clientIn(value);
      // The lines below the first that no relay of ours wrote are the sender's to invent.
      if (!client || !this.isRelayed({ client })) return { ...envelope, client };
    }
    return { ...envelope, client: undefined };
  }
}
