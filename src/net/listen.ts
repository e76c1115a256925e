// Opens a listening socket. The usual reasons why that fails come out as one line with the fix.
import { once } from "node:events";
import type { Server } from "node:net";
import { UserError } from "../user-error.js";
import { type Endpoint, formatEndpoint } from "../values.js";

const CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "is in use; stop the program that has it (another Mailweir?), or choose another",
  EACCES: "is closed to this user; choose a port above 1023, or a socket in a folder that this user owns",
  EADDRNOTAVAIL: "is not an address of this machine; choose one that is, or 0.0.0.0 for all",
  ENOTFOUND: "has a host name that is not known; write an IP address",
  EAI_AGAIN: "has a host name that cannot be looked up; write an IP address",
};

/** Connections that the system keeps waiting while this process is busy. */
const BACKLOG = 2048;

/** Gives the address in use, which differs from `endpoint` for port 0. `setting` is the key that chose it. */
export async function listen(server: Server, endpoint: Endpoint, setting: string): Promise<string> {
  try {
    await once(server.listen({ ...endpoint, backlog: BACKLOG }), "listening");
  } catch (error) {
    throw listenError(error, endpoint, setting);
  }
  const bound = server.address();
  return formatEndpoint(bound && typeof bound === "object" ? { host: bound.address, port: bound.port } : endpoint);
}

export function listenError(error: unknown, endpoint: Endpoint, setting: string): UserError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  const cause = CAUSES[code] ?? `cannot be opened (${message}); choose another`;
  return new UserError(`${setting} ${formatEndpoint(endpoint)} ${cause}`, { cause: error });
}
