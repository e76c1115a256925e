// Settings of the sender checks that need DNS (SPF, DKIM, DMARC and ARC), and of DNS block lists.
import { isIP } from "node:net";
import { z } from "zod";
import { domainName, duration } from "../../values.js";

/** `Resolver.setServers` takes no host names, and aborts the process on port 0. */
function isServer(text: string): boolean {
  const [, v6, v4, port] = /^(?:\[(.+)\]|([\d.]+)):(\d+)$/.exec(text) ?? [];
  return port ? isIP(v6 ?? v4 ?? "") !== 0 && Number(port) > 0 && Number(port) <= 65535 : isIP(text) !== 0;
}

export const dnsSection = {
  dns: z
    .strictObject({
      enabled: z.boolean().default(true).describe("Checks SPF, DKIM, DMARC and ARC."),
      servers: z
        .array(z.string().refine(isServer, 'write an IP address, such as "127.0.0.1" or "127.0.0.1:5353"'))
        .default([])
        .describe("The DNS servers to ask, instead of the system's."),
      timeout: duration
        .prefault("3s")
        .refine((ms) => ms <= 20_000, "Postfix would give up first; use at most 20s")
        .describe("How long all lookups for one message may take together."),
      blockLists: z
        .array(
          domainName.refine(
            (zone) => !/(?:^|\.)(?:zen|[spx]bl|sbl-xbl)\.(?:dq\.)?spamhaus\./.test(zone),
            'that zone lists IP addresses; name one for domains, such as "dbl.spamhaus.org"',
          ),
        )
        .default([])
        .describe("Zones of DNS block lists, which are asked about the domains of senders and links."),
      authservId: domainName
        .optional()
        .describe('Our name in Authentication-Results. Defaults to "mailweir." and the hostname.'),
      trustedSealers: z
        .array(domainName)
        .default(["google.com", "microsoft.com", "messagingengine.com"])
        .describe("Forwarders and lists whose ARC seal excuses a DMARC failure, if they saw a pass."),
    })
    .prefault({})
    .describe("Sender authentication."),
};

export type DnsSettings = z.output<typeof dnsSection.dns>;

/** Not the bare host name: OpenDKIM and Rspamd sign their results with that, and theirs must not be removed as forged. */
export function authservIdOf(config: { readonly hostname: string; readonly dns: DnsSettings }): string {
  return config.dns.authservId ?? `mailweir.${config.hostname}`;
}
