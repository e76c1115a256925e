// Splits a host into the parts that say who controls it, by the Public Suffix List with its private section.
// Any string gets an answer: IP addresses, single labels and unknown suffixes too.
import { parse } from "tldts";
import { remembering } from "./remembering.js";

export interface Site {
  /** In lower case, without final dots or an IPv6 address's brackets. */
  readonly host: string;
  /** What one owner registers: "shop.co.uk", "anna.github.io". The host itself for an IP address or a bare suffix. */
  readonly domain: string;
  /** The domain without its suffix: "shop". */
  readonly name: string;
  /** "co.uk", "github.io"; "" for an IP address. */
  readonly suffix: string;
  /** What stands before the domain, "www" included; "" if nothing does. */
  readonly subdomain: string;
  readonly isIp: boolean;
  /** The suffix belongs to a company that hands out names under it, and not to a registry. */
  readonly isPrivateSuffix: boolean;
  /** A name that cannot be registered (RFC 2606, RFC 6761), so nothing can be known about it. */
  readonly isReserved: boolean;
}

const RESERVED = /(?:^|\.)(?:example|test|invalid|localhost|example\.(?:com|net|org))$/;
const PARSING = { allowPrivateDomains: true, extractHostname: false, validateHostname: false };

/** `host` is a host name as in `URL.hostname` or after the @ of an address. */
export const siteOf: (host: string) => Site = remembering((written) => {
  const host = written.toLowerCase().replace(/^\[|\]$|(?<!\.)\.+$/g, "");
  const parsed = parse(host, PARSING);
  const isIp = parsed.isIp === true;
  return {
    host,
    domain: parsed.domain ?? host,
    name: parsed.domainWithoutSuffix ?? (isIp ? host : (host.split(".", 1)[0] ?? "")),
    suffix: parsed.publicSuffix ?? "",
    subdomain: parsed.subdomain ?? "",
    isIp,
    isPrivateSuffix: parsed.isPrivate === true,
    isReserved: RESERVED.test(host),
  };
});
