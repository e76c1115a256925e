// Settings that describe the site: its domains, its name, where state is kept, and which machines are its own.
import { hostname } from "node:os";
import { z } from "zod";
import { domainName, filePath, networks } from "../../values.js";

export const siteSettings = {
  dataDir: filePath.prefault("data").describe("The folder for the store and the keys."),
  domains: z
    .array(domainName)
    .default([])
    .describe("The site's mail domains. The proxy refuses mail for any other; an empty list takes any."),
  localDomains: z
    .array(domainName)
    .default([])
    .describe("Postfix's mydestination, where a name is an account. The first stands for them all."),
  origin: domainName
    .optional()
    .describe("Postfix's myorigin, which completes an alias without a domain. Defaults to the first of domains."),
  hostname: domainName
    .prefault(hostname().replace(/[^\w.-]/g, "") || "localhost")
    .describe("This machine's name in greetings and in the headers that it adds."),
  trustedRelays: networks
    .default([])
    .describe("Backup MX hosts and other relays that receive mail for the site. They are believed about their client."),
  ownNetworks: networks
    .default([])
    .describe("Postfix's mynetworks. What they send to other domains is outgoing, and to the site's is incoming."),
  outgoingNetworks: networks
    .default([])
    .describe("All mail from these networks is outgoing, as is mail sent with SASL."),
};
