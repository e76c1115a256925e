// The kinds of value that settings share: addresses, durations, sizes, networks and paths.
// Each reads what a person would type, and its error says how to write it. Give them defaults with `.prefault("30s")`.
import { isIP } from "node:net";
import { resolve } from "node:path";
import { domainToASCII } from "node:url";
import { z } from "zod";

/** Both kinds can be passed to `listen` and `connect` as they are. */
export type Endpoint = TcpEndpoint | { readonly path: string };
export interface TcpEndpoint {
  readonly host: string;
  readonly port: number;
}

let baseFolder = ".";

/** Runs a synchronous parse in which relative paths start from `folder`. */
export function withPathsFrom<T>(folder: string, parse: () => T): T {
  baseFolder = folder;
  try {
    return parse();
  } finally {
    baseFolder = ".";
  }
}

function written<T>(advice: string, read: (text: string) => T | undefined): z.ZodType<T, string | number> {
  return z.union([z.string(), z.number()], { error: advice }).transform((input, context) => {
    const value = read(String(input).trim());
    if (value === undefined) context.issues.push({ code: "custom", message: advice, input });
    return value ?? z.NEVER;
  });
}

function readTcp(text: string): TcpEndpoint | undefined {
  // "inet:" and the brackets around an IPv4 address are how Postfix writes the same thing.
  const [, bracketed, plain, port] = /^(?:inet:)?(?:(?:\[([\w.:%-]+)\]|([\w.-]+)):)?(\d{1,5})$/.exec(text) ?? [];
  return port && Number(port) <= 65535 ? { host: bracketed ?? plain ?? "127.0.0.1", port: Number(port) } : undefined;
}

function readAmount(text: string, units: Readonly<Record<string, number>>): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) *([a-z]*)$/.exec(text.toLowerCase()) ?? [];
  const factor = Object.entries(units).find(([spellings]) => new RegExp(`^(?:${spellings})$`).test(unit))?.[1];
  return factor && Number(amount) > 0 ? Math.ceil(Number(amount) * factor) : undefined;
}

/** A bare port means loopback. */
export const tcpAddress = written('write it as "host:port", such as "127.0.0.1:2525"', readTcp);

export const listenAddress = written<Endpoint>('write it as "host:port" or "unix:/path/to/socket"', (text) => {
  const path = /^(?:unix:|(?=\.?\/))(.+)$/.exec(text)?.[1];
  return path ? { path: resolve(baseFolder, path) } : readTcp(text);
});

/** In milliseconds. */
export const duration = written('write a time with its unit, such as "500ms", "20s", "5m", "12h" or "30d"', (text) =>
  readAmount(text, {
    ms: 1,
    "s|secs?|seconds?": 1000,
    "m|mins?|minutes?": 60_000,
    "h|hours?": 3_600_000,
    "d|days?": 86_400_000,
    "w|weeks?": 604_800_000,
  }),
);

/** In bytes. */
export const size = written('write a size such as "512KB", "50MB" or "1GB"', (text) =>
  readAmount(text, { "b?": 1, "k|ki?b": 2 ** 10, "m|mi?b": 2 ** 20, "g|gi?b": 2 ** 30 }),
);

/** Absolute; a relative one starts from the folder of the configuration file. */
export const filePath = written("write the path of a file or folder", (text) =>
  text ? resolve(baseFolder, text) : undefined,
);

/** In lower case and ASCII. */
export const domainName = written('write a domain such as "example.org"', (text) => {
  const ascii = domainToASCII(text.replace(/^@|\.$/g, ""));
  return /^[\w-]+(\.[\w-]+)*$/.test(ascii) ? ascii : undefined;
});

/** Always "address/prefix". */
export const network = written('write an IP address or a network, such as "192.0.2.0/24"', (text) => {
  const [, address = "", prefix] = /^\[?([\da-f.:]+)\]?(?:\/(\d+))?$/i.exec(text) ?? [];
  const bits = isIP(address) === 4 ? 32 : 128;
  return isIP(address) && Number(prefix ?? bits) <= bits ? `${address}/${prefix ?? bits}` : undefined;
});

/** Test an address against these with `inNetworks`. */
export const networks = z.array(network);

export function formatEndpoint(endpoint: Endpoint): string {
  if ("path" in endpoint) return `unix:${endpoint.path}`;
  return `${endpoint.host.includes(":") ? `[${endpoint.host}]` : endpoint.host}:${endpoint.port}`;
}
