// Forward-confirmed reverse DNS. Whoever holds an address can give it any name, so only one that leads back counts.
import { isIP, SocketAddress } from "node:net";
import type { Lookup } from "./dns-cache.js";

const MAX_NAMES = 3;

export async function confirmName(written: string, lookup: Lookup): Promise<string | undefined> {
  if (!isIP(written)) return undefined;
  const address = canonical(written);
  const ask = async (name: string, type: string): Promise<string[]> =>
    (await lookup(name, type).catch(() => [])).flat();
  for (const name of (await ask(reverseName(address), "PTR")).slice(0, MAX_NAMES)) {
    const addresses = await ask(name, isIP(address) === 4 ? "A" : "AAAA");
    if (/^[\w.-]+$/.test(name) && addresses.map(canonical).includes(address)) return name;
  }
  return undefined;
}

function canonical(address: string): string {
  if (isIP(address) === 4) return address;
  return new SocketAddress({ address, family: "ipv6" }).address.replace(/^::(?:ffff:)?(?=\d+\.)/, "");
}

function reverseName(address: string): string {
  if (isIP(address) === 4) return `${address.split(".").reverse().join(".")}.in-addr.arpa`;
  const [head = "", tail = ""] = address
    .split("::")
    .map((half) => half.replace(/:?(\w+)/g, (_, group) => group.padStart(4, "0")));
  return `${[...(head + tail.padStart(32 - head.length, "0"))].reverse().join(".")}.ip6.arpa`;
}
