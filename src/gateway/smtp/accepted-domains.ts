// Keeps the proxy from being an open relay, even where the next hop trusts its address.
import { domainToUnicode } from "node:url";
import { MailError } from "../../delivery/mail-error.js";

/** Postfix follows these in the local part of one of its own addresses to another domain. */
const ROUTING = /[%!@]/;

/** The function throws for a recipient that is not the site's. With no domains, every domain is. */
export function recipientCheck(domains: readonly string[]): (address: string) => void {
  // Compared as written: normalising would accept spellings that the next hop takes for another domain.
  const accepted = new Set(domains.flatMap((domain) => [domain, domainToUnicode(domain)]));
  return (address) => {
    // RFC 5321 4.5.1
    if (address.toLowerCase() === "postmaster") return;
    const at = address.lastIndexOf("@");
    if (at < 1 || at === address.length - 1)
      throw new MailError(501, "5.1.3", "The recipient needs a name and a domain");
    const domain = address.slice(at + 1).toLowerCase();
    if (ROUTING.test(address.slice(0, at)) || (accepted.size > 0 && !accepted.has(domain))) {
      throw new MailError(554, "5.7.1", "Relay access denied");
    }
  };
}
