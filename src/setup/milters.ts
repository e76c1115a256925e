// Tells milters apart by their address, which is all that Postfix knows of them.
import { type Endpoint, formatEndpoint } from "../values.js";
import { type Postfix, portIn } from "./postfix.js";
import type { Service } from "./postfix-files.js";

/** The usual ports of OpenDKIM, OpenDMARC and Rspamd. */
const VERIFIER_PORTS = [8891, 8893, 11332];

export function seals(milter: string): boolean {
  return /(?:\b|open)arc(?![a-z])/i.test(milter);
}

export function verifies(milter: string): boolean {
  return /dkim|dmarc|spam|amavis/i.test(milter) || VERIFIER_PORTS.includes(portIn(milter) ?? 0);
}

/** Postfix may know the host by another name, and a socket by a path inside its chroot. */
export function isAt(milter: string, endpoint: Endpoint): boolean {
  if (!("path" in endpoint)) return portIn(milter) === endpoint.port;
  const path = /(?:unix|local):\/?([^\s,}]+)/.exec(milter)?.[1];
  return path !== undefined && endpoint.path.endsWith(`/${path}`);
}

/** As Postfix writes it, without the options of an entry in braces. */
export function addressOf(milter: string | Endpoint): string {
  if (typeof milter === "string") return /[^\s,{}]+/.exec(milter)?.[0] ?? "";
  return `${"path" in milter ? "" : "inet:"}${formatEndpoint(milter)}`;
}

/** What Postfix does with mail while that milter is down. */
export function defaultActionOf(milter: string, postfix: Postfix, smtpd: Service): string {
  return /default_action\s*=\s*(\w+)/.exec(milter)?.[1] ?? postfix.value("milter_default_action", smtpd);
}
