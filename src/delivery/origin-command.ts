// Writes the XCLIENT or XFORWARD commands that name a client to the next hop (Postfix XCLIENT_README, XFORWARD_README).
import type { Origin } from "./destination.js";

/** RFC 5321 4.5.3.1.4, less the CRLF. */
const MAX_COMMAND_LENGTH = 510;
/** Postfix refuses the whole command for a longer one. */
const MAX_VALUE_LENGTH = 255;

/** None if the server would not take the client's address. That comes last, as it ends our right to use XCLIENT. */
export function originCommands(origin: Origin, extensions: ReadonlyMap<string, string>): string[] {
  const offered = extensions.get(origin.command)?.split(" ") ?? [];
  if (!offered.includes("ADDR")) return [];
  const { address, name, helo } = origin.client;
  // Postfix defers where it would refuse a client whose name could not be looked up just now.
  const nameless = origin.dnsFailed ? "[TEMPUNAVAIL]" : "[UNAVAILABLE]";
  const attributes = {
    ADDR: address.includes(":") ? `IPV6:${address}` : address,
    NAME: name ?? nameless,
    // Left out, it would stay that of our own address.
    REVERSE_NAME: origin.reverseName ?? nameless,
    PORT: origin.port?.toString(),
    LOGIN: origin.saslUser,
    IDENT: origin.queueId,
    HELO: helo,
  };
  const commands: string[] = [];
  for (const [attribute, value] of Object.entries(attributes)) {
    if (!value || !offered.includes(attribute)) continue;
    const pair = `${attribute}=${xtext(value)}`;
    if (pair.length > attribute.length + 1 + MAX_VALUE_LENGTH) continue;
    if (commands[0] && `${commands[0]} ${pair}`.length <= MAX_COMMAND_LENGTH) commands[0] += ` ${pair}`;
    else commands.unshift(`${origin.command} ${pair}`);
  }
  return commands;
}

/** RFC 3461 4. */
function xtext(value: string): string {
  return value.replace(/[^!-*,-<>-~]+/g, (run) => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "+$&"));
}
