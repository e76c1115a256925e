// Every domain that a reader might take for the author's. Clients differ on several From headers or addresses.
import { domainOf, parseMailboxes, parseSender } from "../mail/address.js";
import type { Header } from "../mail/message.js";

/** Without repeats. A From header with no address gives "", which nothing is aligned with. */
export function fromDomainsOf(headers: readonly Header[]): string[] {
  const addresses = headers
    .filter(({ name }) => name === "from")
    .flatMap(({ value }) => [
      parseSender(value),
      ...parseMailboxes(value).filter(({ address }) => address.includes("@")),
    ]);
  return [...new Set(addresses.map(({ address }) => domainOf(address)))];
}
