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
  hostname: domainName
    .prefault(hostname().replace(/[^\w.-]/g, "") || "localhost")
    .describe("This machine's name in greetings and in the headers that it adds."),
  trustedRelays: networks
    .default([])
    .describe("Backup MX hosts and other relays that receive mail for the site. They are believed about their client."),
  outgoingNetworks: networks
    .default([])
    .describe("Mail from these networks is the site's outgoing mail and is left alone, as is mail sent with SASL."),
};
