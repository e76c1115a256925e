// Says whether an IP address lies in a list of networks. An IPv4 address also matches in its IPv6-mapped form.
import { BlockList, isIP } from "node:net";

export const LOOPBACK = ["127.0.0.0/8", "::1/128"];

/** Takes addresses and "address/prefix" networks. Text that is no IP address lies in none. */
export function inNetworks(networks: readonly string[]): (address: string) => boolean {
  if (networks.length === 0) return () => false;
  const list = new BlockList();
  for (const network of networks) {
    const [address = "", prefix] = network.split("/");
    if (prefix === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(prefix), familyOf(address));
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || /^(?:::ffff:)?127(?:\.\d+){3}$/.test(host);
}

/** Loopback, RFC 1918, link-local (RFC 3927, 4291) and RFC 4193: no outsider sends from there, or puts a page there. */
export const isPrivateAddress = inNetworks([
  ...LOOPBACK,
  "10.0.0.0/8",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "169.254.0.0/16",
  "fc00::/7",
  "fe80::/10",
]);
