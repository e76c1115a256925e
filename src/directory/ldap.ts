// Reads the people and groups of an LDAP server, page by page. It gives all of them or fails, and says why in an
// administrator's words. The password is sent only once the server's certificate has been checked, unless TLS is off.
import { readFile } from "node:fs/promises";
import { connect, isIP, type Socket } from "node:net";
import { type ConnectionOptions, connect as connectTls } from "node:tls";
import { Client, type Entry, FilterParser, ResultCodeError } from "ldapts";
import type { DirectorySettings } from "../config/sections/directory.js";
import { isLoopback } from "../net/networks.js";
import { MINUTE_MS, SECOND_MS } from "../time.js";
import { UserError } from "../user-error.js";

/** OpenLDAP gives at most 500 at once by default, and Active Directory 1,000. */
const PAGE_SIZE = 500;
const MAX_ENTRIES = 500_000;
const CONNECT_MS = 10 * SECOND_MS;
const ANSWER_MS = MINUTE_MS;
const READING_MS = 10 * MINUTE_MS;

/** With the names of its attributes in lower case. */
export interface LdapEntry {
  readonly dn: string;
  readonly values: ReadonlyMap<string, readonly string[]>;
}

export interface Search {
  /** The setting with the filter. */
  readonly of: "people" | "groups";
  readonly attributes: readonly string[];
  onEntry(entry: LdapEntry): void;
}

/** RFC 4511 4.1.9 */
const RESULTS: Readonly<Record<number, string>> = {
  1: "it wants a sign-in before a search; set directory.bindDn and directory.password",
  2: "it does not offer StartTLS or paged searches; try ldaps://",
  4: 'it stopped at its size limit; in OpenLDAP, give the account "size.prtotal=unlimited" in olcLimits',
  8: "it wants TLS; use ldaps://, or set directory.tls to verify",
  10: "it refers to another server; check directory.base",
  11: `it stopped at a limit of its own; let the account read pages of ${PAGE_SIZE} entries`,
  13: "it wants TLS; use ldaps://, or set directory.tls to verify",
  32: "it has no such base, or hides it from this account; check directory.base",
  34: 'it finds a name invalid; write directory.base and directory.bindDn as in "cn=mailweir,dc=example,dc=org"',
  49: "it refused the sign-in; check directory.bindDn and directory.password",
  50: "the account may not search; check its rights",
};

function explained(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  const said = (message || code || String(error)).replaceAll("\n", " ");
  if (error instanceof ResultCodeError) return RESULTS[error.code] ?? `it answered "${said}"`;
  if (error instanceof UserError) return said;
  if (/certificate/i.test(said)) {
    return `its certificate is not trusted (${said}); check the host in directory.url, and directory.ca`;
  }
  return `it does not answer (${said}); check directory.url, and that the server is running`;
}

export async function searchServer(
  url: string,
  settings: DirectorySettings,
  searches: readonly Search[],
  stop?: AbortSignal,
): Promise<void> {
  const { protocol, hostname } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "");
  const tls: ConnectionOptions = { host, servername: isIP(host) ? undefined : host, ca: await authorities(settings) };
  let socket: Socket | undefined;
  // By itself the client would connect again after a break, with neither StartTLS nor a sign-in.
  const once = (open: () => Socket): Socket => {
    if (socket) throw new Error("the connection broke");
    socket = open();
    return socket;
  };
  const isLdaps = protocol === "ldaps:";
  const client = new Client({
    url,
    connectTimeout: CONNECT_MS,
    timeout: ANSWER_MS,
    ...(isLdaps
      ? { createSecureConnection: ((port: number) => once(() => connectTls({ ...tls, port }))) as typeof connectTls }
      : { createConnection: ((port: number) => once(() => connect(port, host))) as typeof connect }),
  });

  async function read(): Promise<void> {
    if (!isLdaps && (settings.tls ?? (isLoopback(host) ? "none" : "verify")) === "verify") await client.startTLS(tls);
    if (settings.bindDn) await client.bind(settings.bindDn, settings.password);
    for (const search of searches) await searchBases(client, settings, search);
  }

  // The client has no time limit of its own for the StartTLS handshake.
  let giveUp = (): void => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = () => reject(new Error(stop?.aborted ? "stopped" : `not done in ${READING_MS / MINUTE_MS} minutes`));
  });
  const timer = setTimeout(giveUp, READING_MS);
  stop?.addEventListener("abort", giveUp);
  try {
    stop?.throwIfAborted();
    await Promise.race([read().then(() => client.unbind().catch(() => {})), givenUp]);
  } catch (cause) {
    throw new UserError(`The directory at ${url} cannot be read: ${explained(cause)}.`, { cause });
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener("abort", giveUp);
    // With an error, so that the client gives up a connection that is still being made.
    socket?.on("error", () => {}).destroy(new Error("closed"));
  }
}

async function authorities({ ca }: DirectorySettings): Promise<Buffer | undefined> {
  if (!ca) return undefined;
  const pem = await readFile(ca).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UserError(`The file ${ca} cannot be read (${code}); check directory.ca.`);
  });
  if (pem.includes("-----BEGIN ")) return pem;
  throw new UserError(`${ca} is not PEM; export the certificate as Base-64, or check directory.ca.`);
}

async function searchBases(client: Client, settings: DirectorySettings, search: Search): Promise<void> {
  const options = {
    filter: filterOf(settings, search.of),
    attributes: [...search.attributes],
    paged: { pageSize: PAGE_SIZE },
  };
  let count = 0;
  for (const base of settings.base) {
    for await (const { searchEntries } of client.searchPaginated(base, options)) {
      count += searchEntries.length;
      if (count > MAX_ENTRIES) throw new UserError(`it has over ${MAX_ENTRIES} entries; narrow directory.${search.of}`);
      for (const entry of searchEntries) search.onEntry(await withAllValues(client, entry));
    }
  }
}

function filterOf(settings: DirectorySettings, of: Search["of"]): ReturnType<typeof FilterParser.parseString> {
  try {
    return FilterParser.parseString(settings[of]);
  } catch (error) {
    throw new UserError(`directory.${of} is no LDAP filter (${(error as Error).message})`);
  }
}

/** Active Directory gives a long attribute in parts, as "member;range=0-1499", and the last part ends in "*". */
export async function withAllValues(client: Pick<Client, "search">, { dn, ...first }: Entry): Promise<LdapEntry> {
  const values = new Map<string, readonly string[]>();
  const parts = Object.entries(first);
  for (const [described, value] of parts) {
    const [name = "", ...options] = described.toLowerCase().split(";");
    const texts = [value].flat().filter((each) => typeof each === "string");
    if (texts.length === 0) continue;
    const all = values.get(name)?.concat(texts) ?? texts;
    values.set(name, all);
    const last = options.map((option) => /^range=\d+-(\d+)$/.exec(option)?.[1]).find(Boolean);
    if (last === undefined) continue;
    if (all.length > MAX_ENTRIES) throw new UserError(`${dn} has over ${MAX_ENTRIES} values of ${name}`);
    const attributes = [`${name};range=${Number(last) + 1}-*`];
    const [{ dn: _, ...next } = { dn }] = (await client.search(dn, { scope: "base", attributes })).searchEntries;
    parts.push(...Object.entries(next));
  }
  return { dn, values };
}
