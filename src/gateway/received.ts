// Writes our Received line (RFC 5321 4.4), and reads the lines of relays that are believed about their client.
import { isIP } from "node:net";
import type { Client } from "../mail/envelope.js";
import { headersOf } from "../mail/first-headers.js";
import { headerValue } from "../mail/header-block.js";

export interface Reception {
  readonly client: Client | undefined;
  readonly by: string;
  /** Such as "ESMTP" or "ESMTPS" (RFC 3848). */
  readonly protocol: string;
  readonly id?: string | undefined;
  readonly recipients: readonly string[];
}

const MAX_WORD_LENGTH = 255;
/** Postfix and Sendmail write "from helo (name [address])"; so does Exim for a client that has a name. */
const FROM_NAMED = /^from\s+(?<helo>\S+)\s+\((?:(?<name>[\w.-]+)\s+)?\[(?:IPv6:)?(?<address>[\da-f.:]+)\]/i;
/** Exim, for a client without a name. */
const FROM_NAMELESS = /^from\s+\[(?<address>[\da-f.:]+)\]\S*\s+\((?:port=\d+\s+)?helo=(?<helo>[^\s)]+)/i;
/** Tied to the end of the line, as the comments before it may quote the client's certificate. */
const SIGNED_IN = /\sby \S+ \([^()]*\) with (?:E|UTF8)SMTPS?A id \w+(?:\s+for <[^\s<>"]*>)?;\s[\w ,:+()-]+$/;

/** Ends in CRLF. Nothing that the client chose can end a comment or begin another clause. */
export function receivedLine({ client, by, protocol, id, recipients }: Reception): string {
  const literal = client && `[${client.address.includes(":") ? "IPv6:" : ""}${word(client.address)}]`;
  const from = client ? `from ${word(client.helo)} (${word(client.name)} ${literal})\r\n\t` : "";
  // RFC 5321 7.6: naming several recipients would give away the blind copies.
  const [only = ""] = recipients.length === 1 ? recipients : [];
  const recipient = /^[\w.+=-]+@[\w.-]+$/.test(only) ? `\r\n\tfor <${only}>` : "";
  const date = new Date().toUTCString().replace("GMT", "+0000");
  return `Received: ${from}by ${by} (Mailweir) with ${protocol}${id ? ` id ${word(id)}` : ""}${recipient}; ${date}\r\n`;
}

function word(text: string | undefined): string {
  return text ? text.slice(0, MAX_WORD_LENGTH).replace(/[^\w.:[\]-]/g, "?") : "unknown";
}

/** Takes the unfolded value of a Received header. */
export function clientIn(received: string): Client | undefined {
  const { address = "", name, helo } = (FROM_NAMED.exec(received) ?? FROM_NAMELESS.exec(received))?.groups ?? {};
  if (!isIP(address) || !helo) return undefined;
  const greeting = /^[^)]*\shelo=([^\s)]+)/i.exec(received)?.[1] ?? helo;
  return { address, helo: greeting, ...(name && name !== "unknown" && { name }) };
}

/**
 * XFORWARD has no way to say that a client signed in, but the Received line that Postfix put on top does (RFC 3848).
 * It has the user's name only with smtpd_sasl_authenticated_header.
 */
export function signedInUser(raw: Buffer): string | undefined {
  const received = headerValue(headersOf(raw), "received") ?? "";
  return SIGNED_IN.test(received) ? (/\(Authenticated sender: ([^()]+)\)/.exec(received)?.[1] ?? "unknown") : undefined;
}
