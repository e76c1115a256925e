// Reads the argument of MAIL and RCPT as the client wrote it (RFC 5321 4.1.2), so that the next hop gets the same.
// Whether such an address can exist is the next hop's to say.
import type { Path } from "../../delivery/destination.js";
import { MailError } from "../../delivery/mail-error.js";

/** RFC 5321 4.5.3.1.3 asks for 256; forwarders that wrap one address in another need more. */
const MAX_ADDRESS_LENGTH = 900;
const MAILBOX = String.raw`(?:"(?:[^"\\]|\\.)*"|[^\s"<>])*`;
/** A source route is accepted and ignored (RFC 5321 appendix C). Old devices leave out the brackets. */
const COMMAND = new RegExp(
  String.raw`^(?:MAIL FROM|RCPT TO): *(?:<(?:@[^\s"<>:]+:)?(${MAILBOX})>|([^\s"<>]+))((?: +\S+)*) *$`,
  "i",
);
/** Control characters, and what bytes that are not UTF-8 turn into. */
const UNSAFE = /[\p{Cc}\uFFFD]/u;

const PARAMETERS = { MAIL: /^(?:SIZE=|BODY=|SMTPUTF8$|RET=|ENVID=|AUTH=)/i, RCPT: /^(?:NOTIFY|ORCPT)=/i };

export function parsePath(command: string): Path | undefined {
  const [, bracketed, bare, parameters = ""] = (!UNSAFE.test(command) && COMMAND.exec(command)) || [];
  const address = bracketed ?? bare;
  if (address === undefined || address.length > MAX_ADDRESS_LENGTH) return undefined;
  return { address, parameters: parameters.split(" ").filter(Boolean) };
}

/** RFC 5321 4.1.1.11: a parameter may be a condition, such as REQUIRETLS, so none is passed over in silence. */
export function checkParameters(command: keyof typeof PARAMETERS, { parameters }: Path): void {
  if (parameters.every((parameter) => PARAMETERS[command].test(parameter))) return;
  throw new MailError(555, "5.5.4", `Unsupported ${command} parameter`);
}
