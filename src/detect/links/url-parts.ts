// Cuts a link's target into what the features read, in time that does not grow with its length.
// Scheme, "www." and a final slash are dropped: they tell who collected a URL, and not what it is.
import { MAX_HOST_CHARACTERS } from "./remembering.js";

/** A longer address is judged by its start; the models have seen next to none this long. */
const MAX_REST_CHARACTERS = 400;

export interface UrlParts {
  readonly host: string;
  /** "" for the scheme's own. */
  readonly port: string;
  /** What stands before an @, where a reader expects the host; "" if nothing does. */
  readonly userName: string;
  /** Path, query and fragment, without the first slash; "" for a home page. */
  readonly rest: string;
}

/** `target` is absolute and normalised, as `resolveLink` gives it. */
export function splitUrl(target: string): UrlParts {
  const start = target.indexOf("//") + 2;
  const slash = target.indexOf("/", start);
  const end = slash < 0 ? target.length : slash;
  const authority = target.slice(start, end);
  const at = authority.lastIndexOf("@");
  const colon = authority.lastIndexOf(":");
  const hasPort = colon > at && !authority.endsWith("]");
  const host = authority.slice(at + 1, hasPort ? colon : undefined);
  const rest = target.slice(end + 1, end + 1 + MAX_REST_CHARACTERS);
  return {
    host: host.slice(-MAX_HOST_CHARACTERS),
    port: hasPort ? authority.slice(colon + 1) : "",
    userName: authority.slice(0, Math.max(0, at)),
    rest: rest.endsWith("/") ? rest.slice(0, -1) : rest,
  };
}

/** "www.shop.com" and "shop.com" are one host to the model, while "www.com" stays what it is. */
export function withoutWww(host: string): string {
  return host.startsWith("www.") && host.includes(".", 4) ? host.slice(4) : host;
}
