// Says what a peer of the proxy is allowed, by its address.

import type { Config } from "../../config/schema.js";
import { inNetworks, isLoopback, LOOPBACK } from "../../net/networks.js";

type Test = (address: string) => boolean;

export interface Peers {
  readonly isLocal: Test;
  /** Not one of the site's own machines, and so subject to the limits per client. */
  readonly isOutside: Test;
  readonly mayConnect: Test;
  /** May send to any domain, as far as the next hop lets it. */
  readonly mayRelay: Test;
  readonly mayXclient: Test;
  readonly mayXforward: Test;
  readonly sendsProxyLine: Test;
}

export function peersOf(smtp: NonNullable<Config["smtp"]>, config: Config): Peers {
  const { trustedRelays, outgoingNetworks, ownNetworks } = config;
  const filter = smtp.mode === "content_filter";
  const forwarders = smtp.xforwardFrom ?? (filter ? LOOPBACK : []);
  const isListed = inNetworks([
    ...forwarders,
    ...smtp.xclientFrom,
    ...trustedRelays,
    ...outgoingNetworks,
    ...ownNetworks,
  ]);
  const isForwarder = inNetworks(forwarders);
  return {
    isLocal: isLoopback,
    isOutside: (address) => !isLoopback(address) && !isListed(address),
    // A content filter passes mail for any domain, so only Postfix may reach it.
    mayConnect: (address) => !filter || isLoopback(address) || isForwarder(address),
    mayRelay: inNetworks(ownNetworks),
    mayXclient: inNetworks(smtp.xclientFrom),
    mayXforward: inNetworks([...forwarders, ...trustedRelays]),
    sendsProxyLine: inNetworks(smtp.proxyFrom),
  };
}
