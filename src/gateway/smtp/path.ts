// Reads the argument of MAIL and RCPT as the client wrote it (RFC 5321 4.1.2), so that the next hop gets the same.
// Whether such an address can exist is the next hop's to say.
import type { Path } from "../../delivery/destination.js";
import { envelopeText } from "../../delivery/envelope-text.js";
import { MailError } from "../../delivery/mail-error.js";

/** RFC 5321 4.5.3.1.3 asks for 256; forwarders that wrap one address in another need more. */
const MAX_ADDRESS_LENGTH = 900;
const MAILBOX = String.raw`(?:"(?:[^"\\]|\\.)*"|[^ "<>])*`;
/** A source route is accepted and ignored (RFC 5321 appendix C). Old devices leave out the brackets. */
const COMMAND = new RegExp(
  `^(?:MAIL FROM|RCPT TO): *(?:<(?:@[^ "<>:]+:)?(${MAILBOX})>|([^ "<>]+))((?: +[^ ]+)*) *$`,
  "i",
);
const CONTROL = /[^ -~\x80-\xff]/;

const PARAMETERS = { MAIL: /^(?:SIZE=|BODY=|SMTPUTF8$|RET=|ENVID=|AUTH=)/i, RCPT: /^(?:NOTIFY|ORCPT)=/i };

/** `command` has one character for each byte. */
export function parsePath(command: string): Path | undefined {
  const [, bracketed, bare, parameters = ""] = (!CONTROL.test(command) && COMMAND.exec(command)) || [];
  const address = bracketed ?? bare;
  if (address === undefined || address.length > MAX_ADDRESS_LENGTH) return undefined;
  return { address: envelopeText(address), parameters: parameters.split(" ").filter(Boolean).map(envelopeText) };
}

/** RFC 5321 4.1.1.11: a parameter may be a condition, such as REQUIRETLS, so none is passed over in silence. */
export function checkParameters(command: keyof typeof PARAMETERS, { parameters }: Path): void {
  if (parameters.every((parameter) => PARAMETERS[command].test(parameter))) return;
  throw new MailError(555, "5.5.4", `Unsupported ${command} parameter`);
}
