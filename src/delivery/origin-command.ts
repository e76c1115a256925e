// Writes the XCLIENT or XFORWARD command that names a client to the next hop (Postfix XCLIENT_README, XFORWARD_README).
import type { Origin } from "./destination.js";

/** RFC 5321 4.5.3.1.4, less the CRLF. */
const MAX_COMMAND_LENGTH = 510;

/** Undefined if the server would not take the client's address. */
export function originCommand(origin: Origin, extensions: ReadonlyMap<string, string>): string | undefined {
  const offered = extensions.get(origin.command)?.split(" ") ?? [];
  if (!offered.includes("ADDR")) return undefined;
  const { address, name, helo } = origin.client;
  const attributes = {
    ADDR: address.includes(":") ? `IPV6:${address}` : address,
    NAME: name ?? "[UNAVAILABLE]",
    PORT: origin.port?.toString(),
    LOGIN: origin.saslUser,
    IDENT: origin.queueId,
    HELO: helo,
  };
  let command: string = origin.command;
  for (const [attribute, value] of Object.entries(attributes)) {
    if (!value || !offered.includes(attribute)) continue;
    const longer = `${command} ${attribute}=${xtext(value)}`;
    if (longer.length <= MAX_COMMAND_LENGTH) command = longer;
  }
  return command;
}

/** RFC 3461 4. */
function xtext(value: string): string {
  return value.replace(/[^!-*,-<>-~]+/g, (run) => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "+$&"));
}
