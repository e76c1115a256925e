// Forward-confirmed reverse DNS. Whoever holds an address can give it any name, so only one that leads back counts.
import { isIP, SocketAddress } from "node:net";
import { isNoRecord, type Lookup } from "./dns-cache.js";

const MAX_NAMES = 3;
/** Postfix's valid_hostname(). It refuses an XCLIENT command that has any other name. */
const HOST_NAME = /^(?![\d.]+$)(?:(?!-)[\w-]{1,63}(?<!-)(?:\.(?!$)|$))+$/;

export interface ClientNames {
  /** A name that leads back to the address. */
  readonly name?: string;
  /** The address's name, confirmed or not. */
  readonly reverseName?: string;
  /** What is missing could not be looked up just now. */
  readonly dnsFailed?: boolean;
}

export async function confirmName(written: string, lookup: Lookup): Promise<ClientNames> {
  if (!isIP(written)) return {};
  const address = canonical(written);
  let dnsFailed = false;
  const ask = (name: string, type: string): Promise<string[]> =>
    lookup(name, type).then(
      (records) => records.flat(),
      ({ code }: NodeJS.ErrnoException) => {
        dnsFailed ||= !isNoRecord(code);
        return [];
      },
    );
  const names = (await ask(arpaName(address), "PTR")).filter((name) => HOST_NAME.test(name));
  for (const name of names.slice(0, MAX_NAMES)) {
    const addresses = await ask(name, isIP(address) === 4 ? "A" : "AAAA");
    if (addresses.map(canonical).includes(address)) return { name, reverseName: name };
  }
  return { reverseName: names[0], dnsFailed };
}

function canonical(address: string): string {
  if (isIP(address) === 4) return address;
  return new SocketAddress({ address, family: "ipv6" }).address.replace(/^::(?:ffff:)?(?=\d+\.)/, "");
}

function arpaName(address: string): string {
  if (isIP(address) === 4) return `${address.split(".").reverse().join(".")}.in-addr.arpa`;
  const [head = "", tail = ""] = address
    .split("::")
    .map((half) => half.replace(/:?(\w+)/g, (_, group) => group.padStart(4, "0")));
  return `${[...(head + tail.padStart(32 - head.length, "0"))].reverse().join(".")}.ip6.arpa`;
}
