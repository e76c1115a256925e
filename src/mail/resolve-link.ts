// Where a link leads, worked out without fetching it. Parsing is the browser's own (WHATWG URL), so tabs,
// backslashes, numeric hosts and full-width letters come out as they would after a click.
import { carriedAddresses, redirectTargets } from "./links/redirectors.js";

export interface Destination {
  readonly target: string;
  /** The host of the unknown link that carried this address, and may or may not send the browser on to it. */
  readonly carriedBy?: string;
}

/** Wrappers taken off one link. Mail that is forwarded through several gateways gathers three or four. */
const MAX_UNWRAPPINGS = 32;

/** The address that a browser ends up at, past known redirectors; undefined unless it is http or https. */
export function resolveLink(url: string): string | undefined {
  return destinationsOf(url)[0]?.target;
}

/** First what `resolveLink` gives, then any further addresses that the link carries. */
export function destinationsOf(url: string, base?: string): Destination[] {
  const found: Destination[] = [];
  let unwrappings = 0;
  const follow = (link: URL, carriedBy?: string): void => {
    const mayUnwrap = unwrappings++ < MAX_UNWRAPPINGS;
    const onward = mayUnwrap ? redirectTargets(link).flatMap((target) => parseTarget(target) ?? []) : [];
    for (const next of onward) follow(next, carriedBy);
    if (onward.length > 0) return;
    const target = link.href;
    found.push(carriedBy === undefined ? { target } : { target, carriedBy });
    for (const address of mayUnwrap ? carriedAddresses(target) : []) {
      const next = parseWebUrl(address);
      if (next?.hostname.includes(".")) follow(next, carriedBy ?? link.hostname);
    }
  };
  const first = parseWebUrl(url, base);
  if (first) follow(first);
  return found;
}

/** Redirectors also take a target that has no scheme: `shop.example/a`, `//shop.example/a`. */
function parseTarget(target: string): URL | undefined {
  return parseWebUrl(
    /^\s*[/\\]{2}|^[\w-]+(?:\.[\w-]+){1,126}(?:[/?#]|$)/.test(target) ? `http://${target.trim()}` : target,
  );
}

function parseWebUrl(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return undefined;
  if (url.hostname.endsWith(".")) url.hostname = url.hostname.slice(0, -1);
  return url;
}
