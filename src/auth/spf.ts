// SPF (RFC 7208) with mailauth. A DNS failure on the way to a result is a temperror, however deep in the records.
import { isIP } from "node:net";
import { spf } from "mailauth/lib/spf/index.js";
import { normaliseAddress } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import { isPrivateAddress } from "../net/networks.js";
import { isNoRecord, type Lookup } from "./dns-cache.js";
import { asciiDomain } from "./from-domains.js";
import type { MethodResult } from "./results-header.js";

/** Undefined if the client is unknown or local. */
export async function checkSpf(
  { client, sender }: Envelope,
  mta: string,
  lookup: Lookup,
): Promise<MethodResult | undefined> {
  if (!client || !isIP(client.address) || isPrivateAddress(client.address)) return undefined;
  const resolver: Lookup = (name, type) =>
    lookup(name, type).catch((error: NodeJS.ErrnoException) => {
      if (isNoRecord(error.code)) throw error;
      // RFC 7208 5.5: this is no match. The client runs that zone, and could otherwise turn a fail into a temperror.
      if (type === "PTR") return [];
      // Within an include or a redirect, mailauth passes over most failures, SERVFAIL among them, but not this one.
      throw Object.assign(error, { code: "ETIMEOUT" });
    });
  // RFC 8616 4
  const helo = asciiDomain(client.helo ?? `[${client.address}]`);
  const { status, domain } = await spf({ ip: client.address, helo, sender: normaliseAddress(sender), mta, resolver });
  return spfEntry(status.result, domain, sender ? "smtp.mailfrom" : "smtp.helo");
}

export function spfEntry(result: string, identity: string, property = "smtp.mailfrom"): MethodResult {
  return { method: "spf", result, properties: { [property]: asciiDomain(identity) } };
}
