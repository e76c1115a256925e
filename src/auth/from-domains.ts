// Every domain that a reader might take for the author's. Clients differ on several From headers or addresses.
import { domainOf, normaliseAddress, parseMailboxes, parseSender } from "../mail/address.js";
import type { Header } from "../mail/message.js";

/** Far past any real author. The rest is not parsed, as this runs with no deadline over it. */
const MAX_FROM_HEADERS = 8;
const MAX_FROM_CHARS = 4096;

/** Without repeats. A From header with no address or past a limit gives "", which nothing is aligned with. */
export function fromDomainsOf(headers: readonly Header[]): string[] {
  const values = headers.filter(({ name }) => name === "from").map(({ value }) => value);
  const isCut = values.length > MAX_FROM_HEADERS || values.some(({ length }) => length > MAX_FROM_CHARS);
  const addresses = values
    .slice(0, MAX_FROM_HEADERS)
    .map((value) => value.slice(0, MAX_FROM_CHARS))
    .flatMap((value) => [parseSender(value), ...parseMailboxes(value).filter(({ address }) => address.includes("@"))]);
  return [...new Set([...addresses.map(({ address }) => domainOf(address)), ...(isCut ? [""] : [])])];
}

/** A domain, or that of an address, in the form that From domains have and DNS knows. */
export function asciiDomain(written: string): string {
  return domainOf(normaliseAddress(`@${written}`));
}
